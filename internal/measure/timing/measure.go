// Package timing measures cases in this process: in cycles where it can, and otherwise in alternating turns.
package timing

import (
	"maps"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

// A Result is one sample of one case.
type Result struct {
	Ops     int
	Metrics map[string]float64 // by unit
}

const timeUnit = "ns/op"

// A Round measures batches one after another. They share one allowance for
// waiting until the core is free, so that a round's time is bounded even if it never is.
type Round struct {
	benchtime, allowance time.Duration
}

// NewRound takes the time for one case.
func NewRound(benchtime time.Duration) *Round { return &Round{benchtime, 30 * benchtime} }

// Measure takes one sample of each case of a batch.
// It calls enter before it runs any of a case's code, so that a crash or a hang can be traced to its case.
func (r *Round) Measure(batch []lab.Case, enter func(name string)) []Result {
	workloads := make([]lab.Workload, len(batch))
	for i, c := range batch {
		enter(c.Name)
		workloads[i] = c.Start()
		before := workloads[i].Before
		workloads[i].Before = func() { enter(c.Name); before() }
	}
	runtime.GC() // so that no collection begun by the set-up runs on into the timing
	var results []Result
	if counted(batch[0]) {
		results = r.inCycles(batch, workloads)
	} else {
		results = inTurns(batch, workloads, r.benchtime)
	}
	for i, w := range workloads {
		enter(batch[i].Name)
		maps.Copy(results[i].Metrics, w.Metrics(results[i].Ops, results[i].Metrics[timeUnit]))
		w.Close()
	}
	return results
}

func (r *Round) inCycles(batch []lab.Case, workloads []lab.Workload) []Result {
	subjects := make([]meter.Subject, len(workloads))
	for i, w := range workloads {
		subjects[i] = meter.Subject{Before: w.Before, Step: w.Step, After: w.Check}
		if !batch[i].Alike {
			subjects[i].Alone = min(r.benchtime, meter.Settling)
		}
		r.allowance += max(subjects[i].Alone, r.benchtime/3)
	}
	start := time.Now()
	var results []Result
	for _, m := range meter.Measure(subjects, meter.Slices, r.allowance) {
		results = append(results, Result{m.Ops, map[string]float64{timeUnit: m.Nanos, m.Unit(): m.Cycles}})
	}
	r.allowance = max(0, r.allowance-time.Since(start))
	return results
}
