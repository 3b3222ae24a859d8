package protocols

import "sync/atomic"

// Deque is Chase and Lev's, of a fixed size. Its owner pushes and pops, and others steal.
type Deque struct {
	top, bottom atomic.Int64
	slots       [4]atomic.Int64
}

func (d *Deque) Push(v int64) {
	b := d.bottom.Load()
	d.slots[b%4].Store(v)
	d.bottom.Store(b + 1)
}

func (d *Deque) Pop() (int64, bool) {
	b := d.bottom.Load() - 1
	d.bottom.Store(b) // needs its fence
	t := d.top.Load()
	if t < b {
		return d.slots[b%4].Load(), true
	}
	won := t == b && d.top.CompareAndSwap(t, t+1)
	d.bottom.Store(b + 1)
	if !won {
		return 0, false
	}
	return d.slots[b%4].Load(), true
}

func (d *Deque) Steal() (int64, bool) {
	t := d.top.Load()
	if t >= d.bottom.Load() {
		return 0, false
	}
	v := d.slots[t%4].Load()
	return v, d.top.CompareAndSwap(t, t+1)
}
