package timing

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

func TestBatchesFollowTheClaims(t *testing.T) {
	e := lab.Experiment{Claims: []lab.Claim{
		{Slow: []string{"a"}, Fast: []string{"b", "skipped"}}, {Slow: []string{"c"}, Fast: []string{"b"}},
	}, Cases: []lab.Case{{Name: "exact"}, {Name: "skipped", Skip: "no", Timing: lab.Turns}}}
	for _, name := range []string{"a", "b", "c", "alone"} {
		e.Cases = append(e.Cases, lab.Case{Name: name, Timing: lab.Turns})
	}
	got := Batches([]lab.Experiment{e})
	for _, batch := range got {
		slices.Sort(batch)
	}
	slices.SortFunc(got, slices.Compare)
	if want := [][]string{{"a", "b", "c"}, {"alone"}, {"exact"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var kept *[64]byte

func TestEveryTimingKeepsTheOrderOfAWorkload(t *testing.T) {
	for _, timing := range []lab.Timing{lab.Cycles, lab.Turns, lab.Allocating} {
		var entered, inTurn string
		turns, closed := map[string]int{}, 0
		var batch []lab.Case
		for _, name := range []string{"a", "b"} {
			done, total := 0, 0
			batch = append(batch, lab.Case{Name: name, Timing: timing, Open: func() lab.Workload {
				return lab.Workload{
					Before: func() { inTurn, done = name, 0; turns[name]++ },
					Step: func(n int) {
						if done += n; n < 1 || inTurn != name || entered != name {
							t.Errorf("%s steps %d in the turn of %q, after %q was entered", name, n, inTurn, entered)
						}
						for range n {
							kept = new([64]byte)
						}
					},
					Check: func(ops int) {
						if inTurn, total = "", total+done; ops != done {
							t.Errorf("a turn of %d operations is said to have %d", done, ops)
						}
					},
					Metrics: func(ops int, _ float64) map[string]float64 { return map[string]float64{"lost": float64(total - ops)} },
					Close:   func() { closed++ },
				}
			}})
		}
		for _, r := range NewRound(time.Millisecond).Measure(batch, func(name string) { entered = name }) {
			inCycles := r.Metrics[meter.CyclesUnit]+r.Metrics[meter.SharedCyclesUnit] > 0
			lost, reported := r.Metrics["lost"]
			if lost != 0 || !reported || r.Metrics[timeUnit] <= 0 || inCycles != counted(batch[0]) || (r.Metrics["allocs/op"] == 1) != (timing == lab.Allocating) {
				t.Errorf("timing %d gives %+v", timing, r)
			}
		}
		if closed != 2 || kept == nil || timing != lab.Cycles && turns["a"] != turns["b"] {
			t.Errorf("timing %d: %d closed after the turns %v", timing, closed, turns)
		}
	}
}

func TestOnlyAnAllocatingCaseCountsItsRareCosts(t *testing.T) {
	p := player{turns: []turn{{ops: 10, nanos: 10}, {ops: 10, nanos: 280}, {ops: 10, nanos: 10}}}
	median := p.result().Metrics[timeUnit]
	if p.allocating = true; median != 1 || p.result().Metrics[timeUnit] != 10 {
		t.Errorf("got %v and %v, want 1 and 10", median, p.result())
	}
}
