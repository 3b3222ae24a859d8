package refmap

import (
	"math"
	"sync/atomic"
	"weak"
)

// A pin is a soft reference. Its keeper lets go of the value, which leaves the weak pointer; a use takes hold again.
type pin struct {
	used  atomic.Uint64 // the keeper's clock at the last use, or one of the constants below
	value atomic.Pointer[byte]
	weak  weak.Pointer[byte]
	next  *pin // among the keeper's arrivals
}

const (
	released  = 0
	permanent = math.MaxUint64 - 1 // later than any use, so that touch leaves the pin alone
	retired   = math.MaxUint64
)

// permanentPin holds a value that is outside the heap. No keeper lists it, and it has no weak pointer.
func permanentPin(v *byte) *pin {
	p := new(pin)
	p.used.Store(permanent)
	p.value.Store(v)
	return p
}

// pin returns a pin that holds v.
func (k *keeper) pin(v *byte) *pin {
	p := &pin{weak: weak.Make(v)}
	k.touch(p, v)
	return p
}

// touch records a use of v, which p then holds. It takes no lock and does not
// allocate, and it writes to a pin at most once for each step of the clock.
func (k *keeper) touch(p *pin, v *byte) {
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

func (k *keeper) enlist(p *pin, v *byte) {
	k.held.Add(1)
	p.hold(v)
	for {
		p.next = k.arrivals.Load()
		if k.arrivals.CompareAndSwap(p.next, p) {
			return
		}
	}
}

// hold looks for retirement after the store, because retire may run at any point before it.
func (p *pin) hold(v *byte) {
	p.value.Store(v)
	if p.used.Load() == retired {
		p.value.Store(nil)
	}
}

// retire lets go of p's value for good. It must be called at most once for a pin.
func (k *keeper) retire(p *pin) {
	if p.used.Load() == permanent {
		return
	}
	if p.used.Swap(retired) != released {
		k.held.Add(-1)
		k.stale.Add(1)
	}
	p.value.Store(nil)
}

// release lets go of p's value unless p has changed since its last use was read.
// The value goes first: once p is marked released, a reader may take hold again.
func (k *keeper) release(p *pin, used uint64) bool {
	v := p.value.Swap(nil)
	if !p.used.CompareAndSwap(used, released) {
		p.hold(v)
		return false
	}
	k.held.Add(-1)
	return true
}
