package refmap

import (
	"iter"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// A slot is free until its ref is first set. From then on its hash never changes.
type slot struct {
	hash uint64
	ref  unsafe.Pointer
}

// A boxedSlot also points to a copy of its key, which never changes.
type boxedSlot struct {
	slot
	box unsafe.Pointer
}

func (s *slot) loadRef() ref      { return ref{atomic.LoadPointer(&s.ref)} }
func (s *slot) swapRef(r ref) ref { return ref{atomic.SwapPointer(&s.ref, r.word)} }

// box and loadBox are only for a slot that is part of a boxedSlot.
func (s *slot) box() *unsafe.Pointer    { return &(*boxedSlot)(unsafe.Pointer(s)).box }
func (s *slot) loadBox() unsafe.Pointer { return atomic.LoadPointer(s.box()) }

// slots is an array of slot or of boxedSlot. It always has a free one, which ends every probe.
type slots struct {
	first      unsafe.Pointer
	n, stride  uintptr
	multiplier uint64
}

const (
	inlineStride = unsafe.Sizeof(slot{})
	boxedStride  = unsafe.Sizeof(boxedSlot{})
)

func newSlots(n int, boxed bool, multiplier uint64) slots {
	if boxed {
		return slots{unsafe.Pointer(&make([]boxedSlot, n)[0]), uintptr(n), boxedStride, multiplier}
	}
	return slots{unsafe.Pointer(&make([]slot, n)[0]), uintptr(n), inlineStride, multiplier}
}

func (a *slots) at(i uintptr) *slot { return (*slot)(unsafe.Add(a.first, i*a.stride)) }

// home returns the index at which a probe starts. It reads hash × multiplier
// as a fraction of the array, whose length need not be a power of two.
func (a *slots) home(hash uint64) uintptr {
	i, _ := bits.Mul64(hash*a.multiplier, uint64(a.n))
	return uintptr(i)
}

func (a *slots) after(i uintptr) uintptr {
	if i+1 == a.n {
		return 0
	}
	return i + 1
}

// matching visits the slots that hold hash, in the order of a probe.
func (a *slots) matching(hash uint64) iter.Seq[*slot] {
	return func(yield func(*slot) bool) {
		for i := a.home(hash); a.at(i).loadRef() != free; i = a.after(i) {
			if s := a.at(i); s.hash == hash && !yield(s) {
				return
			}
		}
	}
}

// vacancy returns the slot for a new entry, and its distance from home.
// That is a tombstone with the same hash, or else a free slot.
func (a *slots) vacancy(hash uint64) (s *slot, distance int) {
	for i := a.home(hash); ; i = a.after(i) {
		if s = a.at(i); s.loadRef() == free || s.hash == hash && s.loadRef() == tombstone {
			return s, distance
		}
		distance++
	}
}

// fill copies the entries of old, and gives up if their distances from home add up to more than limit.
// No reader can see a yet, so plain stores serve.
func (a *slots) fill(old *slots, limit int) bool {
	for from := range old.entries {
		to, distance := a.vacancy(from.hash)
		if limit -= distance; limit < 0 {
			return false
		}
		if *to = *from; a.stride == boxedStride {
			*to.box() = *from.box()
		}
	}
	return true
}

// entries visits the slots that are neither free nor tombstones.
func (a *slots) entries(yield func(*slot) bool) {
	for i := range a.n {
		if r := a.at(i).loadRef(); r != free && r != tombstone && !yield(a.at(i)) {
			return
		}
	}
}
