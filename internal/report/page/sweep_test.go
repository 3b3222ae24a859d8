package page

import (
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
)

func TestHeatMapSummaryGivesTheShareThatSuffers(t *testing.T) {
	got := summarise(evidence.HeatMap{Name: "c2", Cycles: []float64{100, 100, 105, 100, 500, 100, 120, 100}, Shared: 1})
	const want = "c2: the median is 100 cycles, and the slowest cell takes 5.00× that. 2 of 8 cells (25.0%) take over 1.1× the median. " +
		"Cells that may read too high, since the core was never free for them: 1."
	if got != want {
		t.Error(got)
	}
}
