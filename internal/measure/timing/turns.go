package timing

import (
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

const (
	// turnLength is short enough that neighbouring turns meet the machine in the same state.
	turnLength = 3 * time.Millisecond
	// A step has at most growth times the operations of the one before, in case that one was unusually quick.
	growth = 8
	// mostOps bounds a step that takes no time.
	mostOps = 1 << 27
)

// inTurns lets the cases alternate, in a new order on each pass, until each has had about benchtime.
func inTurns(batch []lab.Case, workloads []lab.Workload, benchtime time.Duration) []Result {
	length := min(turnLength, benchtime)
	players := make([]*player, len(batch))
	for i, c := range batch {
		players[i] = &player{Workload: workloads[i], allocating: c.Timing == lab.Allocating}
		players[i].take(length) // warms the case up and finds its pace
		players[i].turns = nil
	}
	deadline := time.Now().Add(benchtime * time.Duration(len(batch)))
	for more := true; more; more = time.Now().Before(deadline) {
		for _, i := range rand.Perm(len(batch)) {
			players[i].take(max(length, batch[i].Turn))
		}
	}
	all := make([]Result, len(players))
	for i, p := range players {
		all[i] = p.result()
	}
	return all
}

// A player is an open case and the turns that it has taken.
type player struct {
	lab.Workload
	allocating bool
	pace       float64 // nanoseconds an operation, in the latest step
	largest    int     // operations in any one step
	ops        int     // in all turns, the warm-up included
	turns      []turn
}

type turn struct{ ops, nanos, bytes, allocs float64 }

func (p *player) take(length time.Duration) {
	var before, after runtime.MemStats
	p.Before()
	if p.allocating { // reading them stops the world, which would move the threads of other cases
		runtime.ReadMemStats(&before)
	}
	ops, took := 0, time.Duration(0)
	for took < length*2/3 && ops < mostOps {
		n := max(1, int(min(float64(length-took)/p.pace, growth*float64(p.largest), mostOps)))
		start := time.Now()
		p.Step(n)
		step := max(1, time.Since(start))
		ops, took = ops+n, took+step
		p.pace, p.largest = float64(step)/float64(n), max(p.largest, n)
	}
	if p.allocating {
		runtime.ReadMemStats(&after)
	}
	p.Check(ops)
	p.ops += ops
	p.turns = append(p.turns, turn{float64(ops), float64(took), float64(after.TotalAlloc - before.TotalAlloc), float64(after.Mallocs - before.Mallocs)})
}

func (p *player) result() Result {
	var sum turn
	paces := make([]float64, len(p.turns))
	for i, t := range p.turns {
		paces[i] = t.nanos / t.ops
		sum = turn{sum.ops + t.ops, sum.nanos + t.nanos, sum.bytes + t.bytes, sum.allocs + t.allocs}
	}
	if p.allocating {
		perOp := func(total float64) float64 { return float64(int64(total / sum.ops)) } // rounded down, as go test does
		return Result{p.ops, map[string]float64{timeUnit: sum.nanos / sum.ops, "B/op": perOp(sum.bytes), "allocs/op": perOp(sum.allocs)}}
	}
	return Result{p.ops, map[string]float64{timeUnit: results.Median(paces).Value}}
}
