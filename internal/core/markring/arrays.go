package markring

import (
	"sync/atomic"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// Arrays is a ring in the layout of Java's PerfMark, with an array for each field. It exists to
// be timed beside [Ring], so it has only Link, and of Java's six arrays the three that Link writes.
type Arrays struct {
	index          varhandle.Uint64
	generation     atomic.Uint64
	mask           uint64
	tagIDs, genOps []varhandle.Uint64
	markers        []varhandle.Pointer[byte]
}

// NewArrays returns an enabled ring. Its capacity must be a power of two.
func NewArrays(capacity int) *Arrays {
	a := &Arrays{
		mask:    uint64(capacity - 1),
		tagIDs:  make([]varhandle.Uint64, capacity),
		genOps:  make([]varhandle.Uint64, capacity),
		markers: make([]varhandle.Pointer[byte], capacity),
	}
	a.generation.Store(1<<generationShift | enabled)
	return a
}

// Link makes as many stores as [Ring.Record] does for a link, in Java's order.
func (a *Arrays) Link(fields, index access.Level, id int64, marker unsafe.Pointer) {
	inline(func() {
		if generation := a.generation.Load(); int64(generation) < 0 {
			n, mask := a.index.LoadPlain(), a.mask
			if i := n & mask; fields == access.VolatileLevel {
				a.tagIDs[i].Store(uint64(id))
				a.markers[i].Store((*byte)(marker))
				a.genOps[i].Store(generation + uint64(Link))
			} else {
				a.tagIDs[i].StoreRelease(uint64(id))
				a.markers[i].StoreRelease((*byte)(marker))
				a.genOps[i].StoreRelease(generation + uint64(Link))
			}
			if index == access.ReleaseLevel {
				a.index.StoreRelease(n + 1)
			} else {
				a.index.Store(n + 1)
			}
		}
	})
}

// Newest returns the last mark. Only the writer may call it.
func (a *Arrays) Newest() Entry {
	i := (a.index.Load() - 1) & a.mask
	genOp := a.genOps[i].Load()
	return Entry{
		Op:         Op(genOp),
		Generation: uint32(genOp >> generationShift),
		Marker:     unsafe.Pointer(a.markers[i].Load()),
		Value:      int64(a.tagIDs[i].Load()),
	}
}
