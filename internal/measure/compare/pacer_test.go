package compare

import (
	"errors"
	"flag"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// busyRun is what a benchmark gives that works on one CPU throughout, with its set-up off the timer.
func busyRun(n int, nanos float64, setUp time.Duration) testbin.Result {
	timed := time.Duration(float64(n) * nanos)
	whole := setUp + timed
	return testbin.Result{
		Sample:   results.Sample{Iters: n, Metrics: map[string]float64{results.TimeUnit: nanos}},
		Reported: timed, Wall: whole, Ran: whole, CPU: whole,
	}
}

func TestThePacerSoonFindsShortAndLongRunsForAnySpeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nanos := math.Pow(10, rapid.Float64Range(0.5, 6).Draw(t, "log of ns/op"))
		ratio := rapid.Float64Range(0.5, 2).Draw(t, "ratio")
		setUp := rapid.SampledFrom([]time.Duration{2 * time.Millisecond, 1500 * time.Millisecond}).Draw(t, "set-up")
		run := func(n int) [2]testbin.Result {
			return [2]testbin.Result{busyRun(n, nanos, setUp), busyRun(n, nanos*ratio, setUp)}
		}
		once := run(1)
		p := newPacer(20*time.Second, 20*time.Second, [2]results.Sample{once[0].Sample, once[1].Sample})
		firstKept := func(long bool) (faster, slower time.Duration) {
			for range 8 {
				if pair := run(p.next(long)); p.learn(pair, long) {
					return min(pair[0].Timed(), pair[1].Timed()), max(pair[0].Timed(), pair[1].Timed())
				}
			}
			t.Fatalf("none of 8 pairs was kept: %+v", p)
			return 0, 0
		}
		want := max(shortLength, setUp/3)
		if _, slower := firstKept(false); slower < want*7/10 || slower > want*13/10 {
			t.Errorf("a short run takes %v, want about %v", slower, want)
		}
		if faster, _ := firstKept(true); faster < time.Second {
			t.Errorf("a long run takes %v, which is less than under go test", faster)
		}
		if p.inTurns != testbin.CanTakeTurns || p.wide {
			t.Errorf("a benchmark of one busy thread gets the turns %+v", p.turns())
		}
	})
}

func TestABudgetGoesToTheUnseenThenTheSuspiciousThenTheLeastMeasured(t *testing.T) {
	limit := 3.0
	s := Session{Report: &compare.Report{FailAbove: &limit}, Deadline: time.Now().Add(time.Hour)}
	add := func(name string, pairs int, ratio float64, spent time.Duration) {
		b := &benchmark{job: &job{Package: Package{Layouts: 1}}, name: compare.Name{Benchmark: name}, pace: &pacer{}, spent: spent}
		for i := range pairs {
			b.short = append(b.short, [2]testbin.Result{busyRun(1000, 100, 0), busyRun(1000, 100*ratio+float64(i), 0)})
		}
		s.all = append(s.all, b)
	}
	add("much measured", 3, 1, 2*time.Second)
	add("little measured", 3, 1, time.Second)
	add("a little over", 3, 1.05, 4*time.Second)
	add("far over", 3, 1.2, 5*time.Second)
	add("unseen", 0, 1, 0)
	for _, want := range []string{"unseen", "far over", "a little over", "little measured", "much measured"} {
		b, _ := s.next()
		if b.done = true; b.name.Benchmark != want {
			t.Fatalf("%q goes before %q", b.name.Benchmark, want)
		}
	}
}
