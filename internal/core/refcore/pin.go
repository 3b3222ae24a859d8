package refcore

import (
	"math"
	"sync/atomic"
)

// A Pin is the strong half of a soft reference. Its Keeper lets go of the value; a use takes hold again.
type Pin[V any] struct {
	used  atomic.Uint64 // the Keeper's clock at the last use, or released, or retired
	value atomic.Pointer[V]
	next  *Pin[V] // among the Keeper's arrivals
}

const (
	released = 0
	retired  = math.MaxUint64
)

// Touch records a use of v, which p then holds. It takes no lock and does not
// allocate, and it writes to a pin at most once for each step of the clock.
func (k *Keeper[V]) Touch(p *Pin[V], v *V) {
	for now := k.clock.Load(); ; {
		used := p.used.Load()
		if used >= now {
			return
		}
		if p.used.CompareAndSwap(used, now) {
			if used == released {
				k.enlist(p, v)
			}
			return
		}
	}
}

func (k *Keeper[V]) enlist(p *Pin[V], v *V) {
	k.held.Add(1)
	p.hold(v)
	for {
		p.next = k.arrivals.Load()
		if k.arrivals.CompareAndSwap(p.next, p) {
			return
		}
	}
}

// hold looks for retirement after the store, because Retire may run at any point before it.
func (p *Pin[V]) hold(v *V) {
	p.value.Store(v)
	if p.used.Load() == retired {
		p.value.Store(nil)
	}
}

// Retire lets go of p's value for good. It must be called at most once for a pin.
func (k *Keeper[V]) Retire(p *Pin[V]) {
	if p.used.Swap(retired) != released {
		k.held.Add(-1)
	}
	p.value.Store(nil)
}

// release lets go of p's value unless p has changed since its last use was read.
// The value goes first: once p is marked released, a reader may take hold again.
func (k *Keeper[V]) release(p *Pin[V], used uint64) bool {
	v := p.value.Swap(nil)
	if !p.used.CompareAndSwap(used, released) {
		p.hold(v)
		return false
	}
	k.held.Add(-1)
	return true
}
