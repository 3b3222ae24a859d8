package arena

import (
	"fmt"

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
	// MovesOnly marks a kernel that loads and stores the vectors, and leaves y as it was.
	MovesOnly bool
}

// Case times the kernel at a placement. One operation is one pass.
func (k Kernel) Case(name string, p Placement) lab.Case {
	c := lab.Case{Name: name, Skip: k.Skip, Open: func() lab.Workload { return k.Workload(p) }}
	if p.Size > coreCacheSize {
		c.Timing = lab.Turns
	}
	return c
}

// Workload sets the kernel up at a placement. Other open cases write to the same memory,
// so each turn begins by setting three elements, and ends by checking their sums.
func (k Kernel) Workload(p Placement) lab.Workload {
	x, y := p.Vectors()
	probes := [...]int{0, p.Size / 2, p.Size - 1}
	alpha := Alpha
	if k.MovesOnly {
		alpha = 0
	}
	return lab.Workload{
		Before: func() {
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
