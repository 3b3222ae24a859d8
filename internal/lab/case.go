package lab

import (
	"os"
	"time"
)

// A Case is one benchmark, written once for go test, run, asm and the peers.
type Case struct {
	Name   string // without "Benchmark": Store/mode=release/linger=0
	Full   bool   // measured only by run --full or with FENCEBENCH_FULL=1
	Skip   string // why it cannot run here, with the remedy if there is one
	Timing Timing
	// Turn is the least length of one turn, for a case that needs longer than a few milliseconds.
	Turn time.Duration
	// Alike marks one of many cases in cycles that do the same kind of work.
	// The core need not settle between them, so they get no time alone.
	Alike bool
	// Open is the set-up. Several cases are open at once, and take turns.
	Open func() Workload
}

// A Timing says how a case can be measured exactly.
type Timing int

const (
	// Cycles is for one thread that neither allocates nor leaves its core's caches.
	// It is timed in slices of microseconds, while no other thread shares the core.
	Cycles Timing = iota
	// Turns is for several threads or a large working set. The case takes turns of
	// a few milliseconds with the other cases of its claims, and its median turn counts.
	Turns
	// Allocating is Turns with the mean in place of the median, which would hide collections.
	Allocating
)

// A Workload is a case that is set up. One turn is Before, one or more calls of Step, and Check.
// Only Step is timed, and only Step is required. A wrong result is reported by a panic.
type Workload struct {
	// Before readies a turn: it refills memory that cases share, or starts a second thread.
	Before func()
	// Step performs n operations, where n is at least 1.
	Step func(n int)
	// Check ends a turn of so many operations. It leaves nothing running.
	Check func(ops int)
	// Metrics returns further figures by their unit. It is given the operations of
	// all turns, and the measured time of one.
	Metrics func(ops int, nanosPerOp float64) map[string]float64
	// Close is the tear-down. A check too slow for every turn goes here.
	Close func()
}

// Start opens the case, and fills in the functions that its workload leaves out.
func (c Case) Start() Workload {
	w := c.Open()
	if w.Before == nil {
		w.Before = func() {}
	}
	if w.Check == nil {
		w.Check = func(int) {}
	}
	if w.Metrics == nil {
		w.Metrics = func(int, float64) map[string]float64 { return nil }
	}
	if w.Close == nil {
		w.Close = func() {}
	}
	return w
}

// AllCases returns the cases of all the experiments, in order.
func AllCases(experiments []Experiment) []Case {
	var cases []Case
	for _, e := range experiments {
		cases = append(cases, e.Cases...)
	}
	return cases
}

// FullFromEnv reports whether the environment asks for the Full cases too.
func FullFromEnv() bool { return os.Getenv("FENCEBENCH_FULL") == "1" }
