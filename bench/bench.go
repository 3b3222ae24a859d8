// Package bench lists fencebench's experiments. Each lives in a folder of its own beside this file.
//
// Any module can run the cases as its own benchmarks, and this loop keeps working in later releases:
//
//	for _, e := range bench.Experiments() {
//		for _, c := range e.Cases {
//			b.Run(c.Name, c.Run)
//		}
//	}
package bench

import (
	"github.com/fencebench/fencebench/bench/daxpy"
	"github.com/fencebench/fencebench/bench/fences"
	"github.com/fencebench/fencebench/bench/locks"
	"github.com/fencebench/fencebench/bench/marks"
	"github.com/fencebench/fencebench/bench/queue"
	"github.com/fencebench/fencebench/bench/refmap"
	"github.com/fencebench/fencebench/bench/store"
	"github.com/fencebench/fencebench/internal/lab"
)

// Experiments returns every experiment, in teaching order. It allocates no workload:
// a case sets up its memory when it runs.
func Experiments() []lab.Experiment {
	return []lab.Experiment{
		store.Experiment(),
		locks.Experiment(),
		marks.Experiment(),
		queue.Experiment(),
		refmap.Experiment(),
		daxpy.Experiment(),
		fences.Experiment(),
	}
}
