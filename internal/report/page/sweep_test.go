package page

import (
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
)

func TestHeatMapSummaries(t *testing.T) {
	maps := []evidence.HeatMap{{Name: "c2", Cycles: []float64{300, 300, 305}}, {Name: "auto", Cycles: []float64{100, 130, 500}, Shared: 1}}
	for n, want := range []string{
		"takes from 300 to 305 cycles, with a median of 300. The map is one colour, since no cell takes 1.05× as long as the fastest.",
		"takes from 100 to 500 cycles, with a median of 130. It is faster than c2 in 2 of the 3 cells. " +
			"Cells that may read too high, since the core was never free for them: 1.",
	} {
		if got := summarise(maps, n); got != want {
			t.Error(got)
		}
	}
}
