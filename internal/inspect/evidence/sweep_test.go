package evidence

import (
	"strings"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

var sink uint64

// Each cell's cost is far from every other's, so that only a mix-up of cells can fail this.
func TestSweepKeepsEachCostInItsCell(t *testing.T) {
	if why := meter.Unavailable(); why != "" {
		t.Skip(why)
	}
	chain := func(name string, length func(lab.Cell) int) lab.SweepSubject {
		return lab.SweepSubject{Name: name, Open: func(c lab.Cell) lab.Workload {
			return lab.Workload{Step: func(n int) {
				v := sink | 3
				for range n * length(c) {
					v *= v
				}
				sink = v
			}}
		}}
	}
	s := lab.Sweep{
		Grid: lab.Grid{X: lab.Axis{Count: 2, Step: 2}, Y: lab.Axis{Count: 2, Step: 4}},
		Subjects: []lab.SweepSubject{
			chain("rising", func(c lab.Cell) int { return 10 << (c.X + c.Y) }),
			chain("falling", func(c lab.Cell) int { return 640 >> (c.X + c.Y) }),
		},
	}
	// A busy machine can spoil a cell, but a mix-up spoils every sweep.
	for range 3 {
		got, err := sweep(t.Context(), s, 200*time.Millisecond)
		if err != nil || !got.whole() {
			t.Fatal(got, err)
		}
		rising, falling, inOrder := got.Maps[0].Cycles, got.Maps[1].Cycles, true
		for i := 1; i < 4; i++ {
			inOrder = inOrder && rising[i] >= 2*rising[i-1] && falling[i-1] >= 2*falling[i]
		}
		if inOrder {
			return
		}
		t.Logf("%+v", got.Maps)
	}
	t.Error("the costs are not in their cells")
}

func TestReadRefusesAHeatMapThatMissesCells(t *testing.T) {
	const file = `{"version":1,"lessons":[{"sweeps":[{"x":{"count":2,"step":1},"y":{"count":2,"step":1},"maps":[{"cycles":[1,2,3,4]}]}]}]}`
	if _, err := Read(strings.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	for _, cells := range []string{"", "1,2,3", "1,2,3,0"} {
		if _, err := Read(strings.NewReader(strings.Replace(file, "1,2,3,4", cells, 1))); err == nil {
			t.Errorf("the cells [%s] were accepted", cells)
		}
	}
}
