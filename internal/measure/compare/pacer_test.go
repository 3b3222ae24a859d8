package compare

import (
	"maps"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

func TestATurnSuitsItsBenchmark(t *testing.T) {
	const us, ms = time.Microsecond, time.Millisecond
	for _, c := range []struct {
		name               string
		op, setUp, stopped time.Duration
		metrics            map[string]float64
		threads            bool
		want               time.Duration // on the timer
	}{
		{name: "plain", op: 10, want: 2 * ms},
		{name: "threads", op: 10, threads: true, want: 40 * ms},
		{name: "cycles", op: 10, metrics: map[string]float64{results.CyclesUnit: 30}, want: 20 * ms},
		{name: "allocating", op: us, metrics: map[string]float64{compare.BytesUnit: 1000}, want: 10 * ms},
		{name: "set-up inside the timer", op: 10, setUp: 5 * ms, want: 100 * ms},
		{name: "a timer that is mostly stopped", op: 10, stopped: 100 * us, want: 2 * us},
		{name: "slow", op: time.Second, want: time.Second},
	} {
		p, kept := newPacer(20*time.Second), 0
		p.threads = c.threads
		for range 60 {
			n := p.next()
			timed := c.setUp + time.Duration(n)*c.op
			metrics := map[string]float64{results.TimeUnit: float64(timed) / float64(n)}
			maps.Copy(metrics, c.metrics)
			turn := testbin.Turn{Sample: results.Sample{Iters: n, Metrics: metrics}, Wall: 3*ms + timed + time.Duration(n)*c.stopped}
			if !p.learn([2]testbin.Turn{turn, turn}) {
				continue
			}
			if kept++; timed < c.want/2 || timed > 2*c.want {
				t.Fatalf("%s: kept a turn of %v, want about %v", c.name, timed, c.want)
			}
		}
		if kept < 45 {
			t.Errorf("%s: kept %d pairs of 60", c.name, kept)
		}
	}
}
