// Package markring is the trace ring of package marks, written once over the mode of its stores.
//
// A mark's position is the number of bytes of slots written before it. The writer stamps a slot
// with the position, fills it, and publishes the next position as the index. The index tells a
// reader which slots are whole, except for the oldest, which the writer may or may not have begun
// to replace. The stamp settles that, so a quiet ring gives up every one of its marks.
//
// Recording is bound by the number of instructions, and each inlined call leaves a NOP. So Record
// is flat, and its mode is a constant argument instead of a type parameter.
package markring

import (
	"fmt"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/fencebench/fencebench/varhandle"
)

// MaxCapacity keeps a ring to a gigabyte, and a lap within the range of a stamp.
const MaxCapacity = 1 << generationShift / step / 2

// A Mode says which of the four stores that every mark makes are fences.
type Mode uint8

// Package marks uses Release. The others exist to be timed.
const (
	Release Mode = iota
	VolatileIndex
	Volatile
)

// An Op is a kind of mark, with flags for the fields that it writes.
type Op uint8

// The kinds of mark and their flags.
const (
	Start Op = iota + 1
	Stop
	Event
	Link

	Named  Op = 1 << 3 // the mark has a name in place of a marker
	Tagged Op = 1 << 4
)

// A slot's header is the sum of the ring's generation word, the mark's position and its op.
// Less the position, it holds from the top: the enabled bit, the generation, zeros, and the op.
// Less the position of a lap before, those zeros are not zero. That is the stamp.
const (
	step            = 32 // the size of a slot, and so the distance between positions
	opMask          = step - 1
	generationShift = 30
	stampMask       = 1<<generationShift - step
	enabled         = 1 << 63 // the sign, whose test fuses with its branch
)

// A slot holds a mark or its tag. Two fill a cache line.
type slot struct {
	header  varhandle.Uint64        // unused in a tag
	value   varhandle.Uint64        // the time, a link's id or a tag's id
	subject varhandle.Pointer[byte] // a marker, or the bytes of a name
	length  varhandle.Uint64        // of a name
}

// Record's pointer arithmetic needs this to compile on every architecture.
var _ [step]byte = [unsafe.Sizeof(slot{})]byte{}

// A Tag qualifies a mark.
type Tag struct {
	Name string
	ID   int64
}

// A Ring has one writer and any number of readers. It records nothing before [Ring.Init].
type Ring struct {
	_          cpu.CacheLinePad // keeps two writers' rings off one line
	index      varhandle.Uint64 // the position of the next mark
	generation atomic.Uint64
	mask       uint64 // turns a position into an offset in slots
	slots      []slot
	tags       []slot // apart, so that untagged marks do not carry them through the cache
	_          cpu.CacheLinePad
}

// Init readies an enabled ring for capacity marks.
func (r *Ring) Init(capacity int) error {
	if capacity < 1 || capacity > MaxCapacity {
		return fmt.Errorf("capacity %d is out of range; use a power of two from 1 to %d", capacity, MaxCapacity)
	}
	if capacity&(capacity-1) != 0 {
		return fmt.Errorf("capacity %d is not a power of two; the next is %d", capacity, 1<<bits.Len(uint(capacity)))
	}
	r.mask, r.slots, r.tags = uint64(capacity-1)*step, make([]slot, capacity), make([]slot, capacity)
	r.SetEnabled(true)
	return nil
}

// Cap returns the number of marks that the ring keeps.
func (r *Ring) Cap() int { return len(r.slots) }

// Enabled reports whether the ring is recording.
func (r *Ring) Enabled() bool { return r.generation.Load()&enabled != 0 }

// SetEnabled switches recording on or off. Switching it on begins a new generation.
func (r *Ring) SetEnabled(on bool) {
	on = on && r.Cap() > 0 // Record checks no bounds
	for {
		old := r.generation.Load()
		if on == (old&enabled != 0) {
			return
		}
		next := old &^ enabled
		if on {
			next = enabled | uint64(uint32(old>>generationShift)+1)<<generationShift
		}
		if r.generation.CompareAndSwap(old, next) {
			return
		}
	}
}

// Record writes a mark. Inlined with a constant mode and op, it is only the stores that they need.
func (r *Ring) Record(mode Mode, op Op, name string, marker unsafe.Pointer, tag Tag, value int64) {
	inline(func() {
		if generation := r.generation.Load(); int64(generation) < 0 {
			n, mask, subject := r.index.LoadPlain(), r.mask, (*byte)(marker)
			if op&Named != 0 {
				subject = unsafe.StringData(name)
			}
			s := (*slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.slots)), n&mask))
			if mode == Volatile {
				s.header.Store(generation + n + uint64(op))
				s.value.Store(uint64(value))
				s.subject.Store(subject)
			} else {
				s.header.StoreRelease(generation + n + uint64(op))
				s.value.StoreRelease(uint64(value))
				s.subject.StoreRelease(subject)
			}
			if op&Named != 0 {
				s.length.StoreRelease(uint64(len(name)))
			}
			if op&Tagged != 0 {
				t := (*slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.tags)), n&mask))
				t.value.StoreRelease(uint64(tag.ID))
				t.subject.StoreRelease(unsafe.StringData(tag.Name))
				t.length.StoreRelease(uint64(len(tag.Name)))
			}
			if mode == Release {
				r.index.StoreRelease(n + step)
			} else {
				r.index.Store(n + step)
			}
		}
	})
}

// inline calls body, and so lets a function that is over the inliner's budget be inlined all the
// same. A function literal's body does not count against the function around it, and a literal
// that is called once has ten times the budget. A compiler that does otherwise just makes a call.
func inline(body func()) { body() }
