package page

import (
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
)

func TestHeatMapSummaryGivesTheShareThatSuffers(t *testing.T) {
	got := summarise(evidence.HeatMap{Name: "c2", Cycles: []float64{100, 100, 105, 100, 500, 100, 130, 100}, Shared: 1})
	const want = "c2 takes from 100 to 500 cycles, with a median of 100. 2 of 8 cells (25.0%) take over 1.2× as long as the fastest. " +
		"Cells that may read too high, since the core was never free for them: 1."
	if got != want {
		t.Error(got)
	}
}
