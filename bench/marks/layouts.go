package marks

import (
	"sync/atomic"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
	"github.com/fencebench/fencebench/varhandle/marks"
)

// These rings exist to be timed beside the library's, so they record only links. They take their
// modes as constant arguments, because a generic method's function literal is not inlined.

const (
	firstGeneration = 1<<63 | 1<<30 // as package marks writes it: the sign says that the ring is enabled
	opLink          = uint64(marks.OpLink)
	slotSize        = 32
)

// slots is a ring in the layout of package marks.
type slots struct {
	index      varhandle.Uint64 // in bytes
	generation atomic.Uint64
	mask       uint64
	slots      []slot
}

type slot struct {
	header, id varhandle.Uint64
	marker     varhandle.Pointer[marks.Marker]
	_          varhandle.Uint64 // a name's length
}

func newSlots(capacity int) *slots {
	r := &slots{mask: uint64(capacity-1) * slotSize, slots: make([]slot, capacity)}
	r.generation.Store(firstGeneration)
	return r
}

// link is the library's Link, with a choice of mode for the three fields and for the index.
func (r *slots) link(fields, index access.Level, id int64, marker *marks.Marker) {
	inline(func() {
		if generation := r.generation.Load(); int64(generation) < 0 {
			n := r.index.LoadPlain()
			s := (*slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.slots)), n&r.mask))
			if fields == access.VolatileLevel {
				s.header.Store(generation + n + opLink)
				s.id.Store(uint64(id))
				s.marker.Store(marker)
			} else {
				s.header.StoreRelease(generation + n + opLink)
				s.id.StoreRelease(uint64(id))
				s.marker.StoreRelease(marker)
			}
			if index == access.ReleaseLevel {
				r.index.StoreRelease(n + slotSize)
			} else {
				r.index.Store(n + slotSize)
			}
		}
	})
}

func (r *slots) checkNewest() {
	n := r.index.Load() - slotSize
	s := &r.slots[n&r.mask/slotSize]
	check(s.header.Load(), firstGeneration+n+opLink)
	check(s.id.Load(), linkID)
	check(s.marker.Load(), marker)
}

// arrays is a ring in the layout of Java's PerfMark, with an array for each field. Of Java's six, it has the three that a link writes.
type arrays struct {
	index          varhandle.Uint64
	generation     atomic.Uint64
	mask           uint64
	tagIDs, genOps []varhandle.Uint64
	markers        []varhandle.Pointer[marks.Marker]
}

func newArrays(capacity int) *arrays {
	a := &arrays{
		mask:    uint64(capacity - 1),
		tagIDs:  make([]varhandle.Uint64, capacity),
		genOps:  make([]varhandle.Uint64, capacity),
		markers: make([]varhandle.Pointer[marks.Marker], capacity),
	}
	a.generation.Store(firstGeneration)
	return a
}

// link makes as many stores as the library does, in Java's order.
func (a *arrays) link(fields, index access.Level, id int64, marker *marks.Marker) {
	inline(func() {
		if generation := a.generation.Load(); int64(generation) < 0 {
			n, mask := a.index.LoadPlain(), a.mask
			if i := n & mask; fields == access.VolatileLevel {
				a.tagIDs[i].Store(uint64(id))
				a.markers[i].Store(marker)
				a.genOps[i].Store(generation + opLink)
			} else {
				a.tagIDs[i].StoreRelease(uint64(id))
				a.markers[i].StoreRelease(marker)
				a.genOps[i].StoreRelease(generation + opLink)
			}
			if index == access.ReleaseLevel {
				a.index.StoreRelease(n + 1)
			} else {
				a.index.Store(n + 1)
			}
		}
	})
}

func (a *arrays) checkNewest() {
	i := (a.index.Load() - 1) & a.mask
	check(a.genOps[i].Load(), firstGeneration+opLink)
	check(a.tagIDs[i].Load(), linkID)
	check(a.markers[i].Load(), marker)
}

// inline calls body. A function literal that is called once has ten times the compiler's usual
// budget, so this puts a long method into its caller's loop.
func inline(body func()) { body() }
