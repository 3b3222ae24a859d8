package protocols

import "sync/atomic"

// Ring is a queue of two slots, for one producer and one consumer.
type Ring[T any] struct {
	head, tail atomic.Uint64
	slots      [2]T
}

func (r *Ring[T]) Offer(v T) bool {
	tail := r.tail.Load()
	if tail-r.head.Load() == 2 {
		return false
	}
	r.slots[tail%2] = v
	r.tail.Store(tail + 1)
	return true
}

func (r *Ring[T]) Poll() (v T, ok bool) {
	head := r.head.Load()
	if head == r.tail.Load() {
		return v, false
	}
	v = r.slots[head%2]
	r.head.Store(head + 1)
	return v, true
}
