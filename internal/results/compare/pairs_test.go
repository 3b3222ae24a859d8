package compare

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/fencebench/fencebench/internal/results"
)

// A machine makes up pairs. Its speed drifts, and one turn in five meets a neighbour.
type machine struct {
	*rand.Rand
	noise float64
}

func newMachine(noise float64) machine { return machine{rand.New(rand.NewPCG(1, 2)), noise} }

func (m machine) pair(ratio float64) (p Pair) {
	drift := 100 + 100*m.Float64()
	for side, nanos := range []float64{drift, drift * ratio} {
		if m.IntN(5) == 0 {
			nanos *= 1 + m.Float64()
		}
		p[side] = map[string]float64{results.TimeUnit: nanos * math.Exp(m.noise*m.NormFloat64())}
	}
	return p
}

// measure stops as a session does. Each layout has its own true ratio.
func (m machine) measure(ratios []float64, most, benchmarks int, failAbove *float64) Comparison {
	p := Pairs{Layouts: len(ratios)}
	for len(p.All) < most && !p.Decided(benchmarks, failAbove) {
		p.All = append(p.All, m.pair(ratios[len(p.All)%len(ratios)]))
	}
	return p.Compare(benchmarks)[0]
}

func holds(c Comparison, ratio float64) bool {
	return c.Ratio.Interval.Low <= ratio && ratio <= c.Ratio.Interval.High
}

func TestIntervalsHoldTogetherDespiteEarlyStops(t *testing.T) {
	for _, c := range []struct{ benchmarks, sessions, pairs int }{{1, 1000, 8}, {1, 600, 300}, {100, 40, 60}} {
		m, wrong := newMachine(0.1), 0
		for range c.sessions {
			for range c.benchmarks {
				if !holds(m.measure([]float64{1}, c.pairs, c.benchmarks, nil), 1) {
					wrong++
					break
				}
			}
		}
		if chance := 1 - (distuv.Binomial{N: float64(c.sessions), P: falseAlarms}).CDF(float64(wrong-1)); chance < 0.05 {
			t.Errorf("%+v: %d sessions had an interval that missed", c, wrong)
		}
	}
}

func TestManyBenchmarksMakeAGateNeitherLaxNorShy(t *testing.T) {
	const benchmarks, trials, pairs = 100, 400, 200
	limit := 5.0
	passes := func(ratio float64, benchmarks int) (n int) {
		m := newMachine(0.05)
		for range trials {
			if m.measure([]float64{ratio}, pairs, benchmarks, &limit).Ratio.Interval.High <= 1.05 {
				n++
			}
		}
		return n
	}
	if n := passes(1.051, benchmarks); n > trials*falseAlarms/2 {
		t.Errorf("a benchmark just over the limit passed %d times in %d", n, trials)
	}
	if among, alone := passes(1.02, benchmarks), passes(1.02, 1); among < alone-trials/20 {
		t.Errorf("one under the limit passed %d times among many, and %d times alone", among, alone)
	}
}

func TestTheLooksSpendNoMoreThanTheChanceOfAnError(t *testing.T) {
	spent := Pairs{All: make([]Pair, 21)}.alpha(4) // the last
	for _, n := range looks {
		spent += Pairs{All: make([]Pair, n)}.alpha(4)
	}
	if math.Abs(spent-0.05/4) > 1e-12 {
		t.Errorf("spent %v", spent)
	}
}

func TestALuckyLayoutDoesNotPassForAChange(t *testing.T) {
	m, alarms := newMachine(0.005), 0
	for range 200 {
		ratios := make([]float64, 10)
		for i := range ratios {
			ratios[i] = math.Exp(0.04 * m.NormFloat64())
		}
		if v := m.measure(ratios, 300, 1, nil).Verdict; v == Slower || v == Faster {
			alarms++
		}
	}
	if alarms > 10 {
		t.Errorf("%d false alarms in 200", alarms)
	}
}

func TestVerdictsAndTheGate(t *testing.T) {
	for _, c := range []struct {
		ratio, noise float64
		want         Verdict
		fails, early bool
	}{
		{1, 0.01, Same, false, true},
		{1.05, 0.01, Slower, true, true},
		{1.02, 0.01, Slower, false, true},
		{0.9, 0.01, Faster, false, true},
		{1.003, 0.0001, Same, false, true},
		{1.05, 2, Inconclusive, false, false},
	} {
		limit := 3.0
		got := newMachine(c.noise).measure([]float64{c.ratio}, 1001, 1, &limit)
		fails := len((&Report{FailAbove: &limit, Comparisons: []Comparison{got}}).Regressions()) > 0
		if got.Verdict != c.want || fails != c.fails || got.Samples < 1001 != c.early || !holds(got, c.ratio) {
			t.Errorf("%+v: got %s from %d pairs, %+v, fails %v", c, got.Verdict, got.Samples, *got.Ratio.Interval, fails)
		}
	}
}

func repeated(n int, before, after map[string]float64) (all []Pair) {
	for range n {
		all = append(all, Pair{before, after})
	}
	return all
}

func TestTheMostExactUnitOfBothSidesIsUsed(t *testing.T) {
	plain := map[string]float64{results.TimeUnit: 1}
	free := map[string]float64{results.TimeUnit: 1, results.CyclesUnit: 3}
	shared := map[string]float64{results.TimeUnit: 1, results.SharedCyclesUnit: 4}
	for _, c := range []struct {
		want string
		all  []Pair
	}{
		{results.CyclesUnit, append(repeated(5, free, free), repeated(10, shared, free)...)},
		{results.SharedCyclesUnit, append(repeated(2, free, free), repeated(10, shared, free)...)},
		{results.TimeUnit, repeated(10, plain, free)},
	} {
		if got := (Pairs{Layouts: 1, All: c.all}).Compare(1)[0].Unit; got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAllocationsAreComparedButFailNoGate(t *testing.T) {
	allocs := func(n float64) map[string]float64 { return map[string]float64{results.TimeUnit: 1, AllocsUnit: n} }
	for _, c := range []struct {
		before, after float64
		want          Verdict
	}{{0, 1, Slower}, {2, 3, Slower}, {1, 0, Faster}, {2, 2, Same}} {
		pairs := repeated(6, allocs(c.before), allocs(c.after))
		all := Pairs{Layouts: 1, All: pairs, Allocations: pairs}.Compare(1)
		if len(all) != 2 || all[1].Verdict != c.want || (all[1].Ratio == nil) != (c.before == 0) {
			t.Errorf("%+v: got %+v", c, all)
		}
		if r := (Report{FailAbove: new(0.0), Comparisons: all}); len(r.Regressions()) > 0 {
			t.Errorf("%+v fails the gate", c)
		}
	}
}
