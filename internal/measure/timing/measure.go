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

// waitedBenchtimes is the least that a batch may wait for a free core, in multiples of the time for one case.
const waitedBenchtimes = 30

// Measure takes one sample of each case of a batch, in about benchtime for each.
// It calls enter before it runs any of a case's code, so that a crash or a hang can be traced to its case.
func Measure(batch []lab.Case, benchtime time.Duration, enter func(name string)) []Result {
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
		results = inCycles(workloads, benchtime*time.Duration(max(waitedBenchtimes, len(batch))))
	} else {
		results = inTurns(batch, workloads, benchtime)
	}
	for i, w := range workloads {
		enter(batch[i].Name)
		maps.Copy(results[i].Metrics, w.Metrics(results[i].Ops, results[i].Metrics[timeUnit]))
		w.Close()
	}
	return results
}

func inCycles(workloads []lab.Workload, wait time.Duration) []Result {
	subjects := make([]meter.Subject, len(workloads))
	for i, w := range workloads {
		subjects[i] = meter.Subject{Before: w.Before, Step: w.Step, After: w.Check}
	}
	var results []Result
	for _, r := range meter.Measure(subjects, meter.Slices, wait) {
		results = append(results, Result{r.Ops, map[string]float64{timeUnit: r.Nanos, r.Unit(): r.Cycles}})
	}
	return results
}
