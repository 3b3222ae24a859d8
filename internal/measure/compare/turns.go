package compare

import (
	"context"
	"math/rand/v2"
	"os"
	"time"

	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

// maxPairs keeps the saved samples within what a result file may hold.
const maxPairs = 9999

// turns takes the pairs of one benchmark.
type turns struct {
	layouts     [][2]*testbin.Binary
	pairs       compare.Pairs
	samples     [2][]results.Sample
	setUpShares []float64 // of each pair's timer
}

// take measures until the pairs are decided or the time is up. With an error it returns the side at fault.
func (t *turns) take(ctx context.Context, limit time.Duration, decided func(compare.Pairs) bool) (side int, err error) {
	deadline, pace, traced := child.Awake()+limit-limit/50, newPacer(limit), false
	for {
		pair, side, err := t.run(ctx, pace.next())
		if err != nil {
			return side, err
		}
		wall, left := pair[0].Wall+pair[1].Wall, deadline-child.Awake()
		keep, last := pace.learn(pair), left < wall*3/2
		if pace.warm && !traced && len(t.pairs.All) == 0 && wall < left/10 {
			solo := t.solo(ctx, pace.next())
			// Idle threads hand a lone goroutine from CPU to CPU, each with its own neighbours, which doubles the noise.
			traced, t.pairs.OneThread = true, solo && os.Getenv("GOMAXPROCS") == ""
			pace.threads, pace.warm = !solo, false
		} else if keep || last {
			t.pairs.All = append(t.pairs.All, compare.Pair{pair[0].Metrics, pair[1].Metrics})
			t.samples[0], t.samples[1] = append(t.samples[0], pair[0].Sample), append(t.samples[1], pair[1].Sample)
			t.setUpShares = append(t.setUpShares, pace.setUpShare)
			if last || len(t.pairs.All) == maxPairs || decided(t.pairs) {
				return 0, nil
			}
		}
	}
}

func (t *turns) solo(ctx context.Context, n int) bool {
	return t.layouts[0][0].Solo(ctx, t.pairs.Name.Benchmark, n) && t.layouts[0][1].Solo(ctx, t.pairs.Name.Benchmark, n)
}

// run takes one pair of n iterations a side.
func (t *turns) run(ctx context.Context, n int) (pair [2]testbin.Turn, side int, err error) {
	for _, side = range rand.Perm(2) {
		binary := *t.layouts[len(t.pairs.All)%len(t.layouts)][side]
		binary.OneThread = t.pairs.OneThread
		if pair[side], err = binary.Run(ctx, t.pairs.Name.Benchmark, n); err != nil {
			break
		}
	}
	return pair, side, err
}
