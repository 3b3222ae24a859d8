// Package arena places a pair of vectors at exact addresses.
//
// Go's allocator rounds sizes up, so two calls of make would hide the distances under study.
package arena

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"gonum.org/v1/gonum/floats"
)

const (
	pageBytes    = 4096
	elementBytes = 8
)

// Alpha is the factor for benchmarks. Elements start at 1 and only grow, so none becomes subnormal.
const Alpha = 0.5

// A Placement says where two vectors of Size elements lie, in bytes from a page boundary. X follows Y.
type Placement struct {
	Size int
	Y, X int
}

// Far is the distance modulo 4096 at which a load is furthest from any store that it could be taken for.
const Far = pageBytes / 2

// Listing returns a placement of the published benchmark. There, offset is the length of an array
// allocated between the two vectors, and headers and other objects add 88 bytes more.
func Listing(size, offset int) Placement {
	return Placement{Size: size, X: elementBytes*(size+offset) + 88}
}

// ListingRows calls f with the size and offset of each of the listing's ten rows.
func ListingRows(f func(size, offset int)) {
	for _, size := range []int{1000, 1024} {
		for offset := 0; offset <= 24; offset += 6 {
			f(size, offset)
		}
	}
}

// Apart starts y and x so many bytes after a page boundary each.
func Apart(size, y, x int) Placement {
	pages := (y + size*elementBytes + pageBytes - 1) / pageBytes
	return Placement{Size: size, Y: y, X: pages*pageBytes + x}
}

// moved returns the placement so many bytes further on.
func (p Placement) moved(bytes int) Placement { return Placement{p.Size, p.Y + bytes, p.X + bytes} }

// MaxSize is the most elements that a vector may have.
const MaxSize = 16 << 20

// boundary aligns the arena. The first cache predicts a line's way from high bits of its virtual
// address, so that an arena placed by chance made one case 1.85 times as slow in some processes.
const boundary = 2 << 20

// memory is shared by all cases of a process, so that they run on the same pages. It lies outside
// Go's heap, where its size would change how often the collector runs in every later case.
var memory = sync.OnceValue(func() []float64 {
	region, err := mmap.MapRegion(nil, 2*MaxSize*elementBytes+2*boundary, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		panic(fmt.Errorf("mapping memory for the vectors: %w", err))
	}
	region = region[-uintptr(unsafe.Pointer(&region[0]))%boundary:]
	return unsafe.Slice((*float64)(unsafe.Pointer(&region[0])), len(region)/elementBytes)
})

// filled counts the elements of memory that have been written. A page that has
// only been read is the system's one page of zeros, and would always be in cache.
var filled int

// Vectors returns the placement's vectors. They hold positive numbers, and overlap those of other placements.
func (p Placement) Vectors() (x, y []float64) {
	all := memory()
	if end := p.X/elementBytes + p.Size; filled < end {
		floats.AddConst(1, all[filled:end])
		filled = end
	}
	return all[p.X/elementBytes:][:p.Size:p.Size], all[p.Y/elementBytes:][:p.Size:p.Size]
}
