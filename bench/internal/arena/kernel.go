package arena

import (
	"fmt"
	"math/bits"

	"github.com/fencebench/fencebench/internal/lab"
)

// Sizes, in elements of each vector. They are the same on every CPU, so that a case has one unit everywhere.
const (
	coreCacheSize = 16 << 10 // 256 KiB for the pair, the smallest second cache of a CPU with AVX2
	lastCacheSize = 2 << 20  // 32 MiB for the pair
)

// A Kernel is one way to compute y += Alpha*x.
type Kernel struct {
	Name string
	Skip string // why it cannot run here
	// Passes makes n passes. Each kernel has its own loop, so that none is timed behind an indirect call.
	Passes func(n int, x, y []float64)
	// movesOnly marks a kernel that loads and stores the vectors, and leaves y as it was.
	movesOnly bool
}

// Case times the kernel at a placement. One operation is one pass.
func (k Kernel) Case(name string, p Placement) lab.Case {
	c := lab.Case{Name: name, Skip: k.Skip, Alike: true, Open: func() lab.Workload { return k.Workload(p.Copies()...) }}
	if p.Size > coreCacheSize {
		c.Timing = lab.Turns
	}
	return c
}

// Copies repeats a small placement on other pages. A few pairs of physical pages are slow on AMD's
// CPUs, and a case that kept one pair would be fast in one process and slow in the next.
func (p Placement) Copies() []Placement {
	const count = 15
	if p.Size > coreCacheSize {
		return []Placement{p}
	}
	// A power of two leaves unchanged which bits of the two addresses differ.
	span := 1 << bits.Len(uint(p.X+p.Size*elementBytes))
	copies := make([]Placement, count)
	for i := range copies {
		copies[i] = p.moved(i * span)
	}
	return copies
}

// Workload sets the kernel up at placements of one size, and uses the next for each turn. Other open cases
// write to the same memory, so each turn begins by setting three elements, and ends by checking their sums.
func (k Kernel) Workload(placements ...Placement) lab.Workload {
	turn, p := 0, placements[len(placements)-1]
	x, y := p.Vectors()
	probes := [...]int{0, p.Size / 2, p.Size - 1}
	alpha := Alpha
	if k.movesOnly {
		alpha = 0
	}
	return lab.Workload{
		Before: func() {
			x, y = placements[turn%len(placements)].Vectors()
			turn++
			if p.Size > coreCacheSize && p.Size <= lastCacheSize {
				k.Passes(1, x, y) // fetches what the last case pushed out of the caches
			}
			for n, i := range probes {
				x[i], y[i] = float64(1+n), 1
			}
		},
		Step: func(n int) { k.Passes(n, x, y) },
		Check: func(passes int) {
			for _, i := range probes {
				if want := 1 + float64(passes)*alpha*x[i]; y[i] != want {
					panic(fmt.Sprintf("y[%d] is %v after %d passes, want %v", i, y[i], passes, want))
				}
			}
		},
		Metrics: func(_ int, nanosPerPass float64) map[string]float64 {
			if nanosPerPass <= 0 {
				return nil // a clock too coarse for the run
			}
			// An element takes two loads and a store.
			return map[string]float64{"GB/s": 3 * elementBytes * float64(p.Size) / nanosPerPass}
		},
	}
}
