package compare

import (
	"context"
	"os"
	"sync"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
)

// A Package is the two sides of one test binary.
type Package struct {
	Name string // if empty, the binaries give it
	// Layouts is the number of code layouts that Build can give, at least 1.
	Layouts int
	// Build returns a side's binary in one layout, or nil if that side lacks the package.
	Build func(ctx context.Context, side, layout int) (*testbin.Binary, error)

	same      func([2]*testbin.Binary) bool // whether the sides cannot differ; may be nil
	temporary bool                          // the binaries may be removed
}

// Binaries returns the package of two binaries that are built already.
func Binaries(sides [2]testbin.Binary) Package {
	return Package{Layouts: 1, Build: func(_ context.Context, side, _ int) (*testbin.Binary, error) { return &sides[side], nil }}
}

// A job is the work on one package.
type job struct {
	Package
	linked     [][2]*testbin.Binary
	facts      []results.Fact
	benchmarks []*benchmark
	notes      [2][]results.Note
}

// layout links both sides in a layout when it is first wanted.
func (j *job) layout(ctx context.Context, layout int) (both [2]*testbin.Binary, errs [2]error) {
	if layout < len(j.linked) {
		return j.linked[layout], errs
	}
	var wg sync.WaitGroup
	for side := range both {
		wg.Go(func() { both[side], errs[side] = j.Build(ctx, side, layout) })
	}
	if wg.Wait(); errs == [2]error{} {
		j.linked = append(j.linked, both)
	}
	return both, errs
}

// tidy frees the disk once the binaries have done their work.
func (j *job) tidy() {
	for _, b := range j.benchmarks {
		if !b.done {
			return
		}
	}
	for _, both := range j.linked {
		for _, binary := range both {
			if binary != nil && j.temporary {
				_ = os.Remove(binary.Path) // the whole directory goes at the end
			}
		}
	}
}
