package casetest

import (
	"runtime/debug"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

// InstructionsPerOp returns, by name, how many instructions one more operation adds to a step of
// each case. It fails the test if more operations take no more, which means that the compiler has
// removed the work. Cases with a reason to skip are left out. The rest must have one thread, and
// must not allocate.
func InstructionsPerOp(t *testing.T, cases []lab.Case) map[string]float64 {
	t.Helper()
	asmtest.SkipIfInstrumented(t)
	if testing.Short() {
		t.Skip("-short leaves out single-stepping, which emulators cannot do")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // write barriers would add to the count
	const few, more = 1, 9                           // one more turn of a loop that is unrolled eight times
	perOp := map[string]float64{}
	for _, c := range cases {
		if c.Skip != "" {
			continue
		}
		w := c.Start()
		w.Before()
		w.Step(more) // a step that panics does so here, with its message
		ofFew, ofMore := countInstructions(t, w.Step, few), countInstructions(t, w.Step, more)
		w.Check(more)
		w.Close()
		if ofMore <= ofFew {
			t.Errorf("%s takes %d instructions for %d operation, and %d for %d", c.Name, ofFew, few, ofMore, more)
		}
		perOp[c.Name] = float64(ofMore-ofFew) / (more - few)
	}
	return perOp
}
