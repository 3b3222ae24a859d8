// Package arena places a pair of vectors at exact addresses.
//
// Go's allocator rounds sizes up, so two calls of make would hide the distances under study.
package arena

import (
	"fmt"
	"sync"
	"testing"
	"unsafe"

	"github.com/edsrzf/mmap-go"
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

// MaxSize is the most elements that a vector may have.
const MaxSize = 16 << 20

// memory is shared by all cases of a process, so that they run on the same pages. It lies outside
// Go's heap, where its size would change how often the collector runs in every later case.
var memory = sync.OnceValue(func() []float64 {
	region, err := mmap.MapRegion(nil, 2*MaxSize*elementBytes+4*pageBytes, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		panic(fmt.Errorf("mapping memory for the vectors: %w", err))
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&region[0])), len(region)/elementBytes)
})

// Vectors returns the placement's vectors, filled with ones. They are valid until the next call.
func (p Placement) Vectors() (x, y []float64) {
	x, y = memory()[p.X/elementBytes:][:p.Size:p.Size], memory()[p.Y/elementBytes:][:p.Size:p.Size]
	for i := range y {
		x[i], y[i] = 1, 1
	}
	return x, y
}

// Benchmark times passes, which makes n passes of y += Alpha*x, and checks that they were made.
func (p Placement) Benchmark(passes func(n int, x, y []float64)) func(*testing.B) {
	return func(b *testing.B) {
		x, y := p.Vectors()
		probes := []int{0, p.Size / 2, p.Size - 1}
		for n, i := range probes {
			x[i] = float64(1 + n)
		}
		p.Time(b, func() { passes(b.N, x, y) })
		for _, i := range probes {
			if want := 1 + float64(b.N)*Alpha*x[i]; y[i] != want {
				panic(fmt.Sprintf("y[%d] is %v after %d passes, want %v", i, y[i], b.N, want))
			}
		}
	}
}

// Time times b.N passes, and reports their traffic: two loads and a store for each element.
func (p Placement) Time(b *testing.B, passes func()) {
	b.ResetTimer()
	passes()
	b.StopTimer()
	b.ReportMetric(3*elementBytes*float64(p.Size)*float64(b.N)/float64(max(1, b.Elapsed().Nanoseconds())), "GB/s")
}
