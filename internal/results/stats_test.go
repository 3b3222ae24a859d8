package results

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

func TestMedianNeedsSixSamplesForAnInterval(t *testing.T) {
	values := []float64{5, 1, 4, 2, 3, 6}
	if e := Median(values[:MinSamples-1]); e.Value != 3 || e.Interval != nil {
		t.Errorf("five samples give %+v", e)
	}
	if e := Median(values); !near(e.Value, 3.5) || *e.Interval != (Interval{1, 6}) {
		t.Errorf("six samples give %v, %v", e.Value, e.Interval)
	}
	if values[0] != 5 {
		t.Error("the samples lost the order of their rounds")
	}
}

// Samples have drift that a round shares, noise of their own and the odd outlier, all alike for every case.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials = 400
	if testing.Short() {
		t.Skip("-short leaves out the simulation")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		truth     float64
		statistic func(cases [][]float64, paired bool) Estimate
	}{
		"Ratio":          {0.5, func(c [][]float64, paired bool) Estimate { return Ratio(c[:1], c[2:3], paired) }},
		"Ratio of means": {0.5, func(c [][]float64, paired bool) Estimate { return Ratio(c[:2], c[2:], paired) }},
		"LowestRatio":    {2, func(c [][]float64, paired bool) Estimate { return LowestRatio(c[2:], c[:1], paired) }},
		"Difference":     {0, func(c [][]float64, paired bool) Estimate { return Difference(c[0], c[1], paired) }},
		"Spread":         {2, Spread},
	} {
		for _, paired := range []bool{true, false} {
			all := 0
			for rounds := 6; rounds <= 30; rounds++ {
				covered := 0
				for range trials {
					if i := c.statistic(simulate(rng, rounds, paired), paired).Interval; i.Low <= c.truth && c.truth <= i.High {
						covered++
					}
				}
				// 92% is three standard errors below 95%.
				if all += covered; covered < trials*92/100 {
					t.Errorf("%s, paired %v, %d rounds: covers %d of %d", name, paired, rounds, covered, trials)
				}
			}
			if all < 25*trials*95/100 {
				t.Errorf("%s, paired %v: covers %d of %d", name, paired, all, 25*trials)
			}
		}
	}
}

// simulate returns samples of four cases, which cost 1, 1, 2 and 2.
func simulate(rng *rand.Rand, rounds int, paired bool) [][]float64 {
	cases := make([][]float64, 4)
	for range rounds {
		drift := 0.2 * rng.NormFloat64()
		for i := range cases {
			if !paired {
				drift = 0.2 * rng.NormFloat64()
			}
			outlier := float64(1 + rng.IntN(20)/19)
			cases[i] = append(cases[i], float64(1+i/2)*outlier*math.Exp(drift+0.1*rng.NormFloat64()))
		}
	}
	return cases
}

func TestRatioScalesAndInverts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SliceOfN(rapid.Float64Range(1, 100), 7, 7)
		a, b, paired := samples.Draw(t, "a"), samples.Draw(t, "b"), rapid.Bool().Draw(t, "paired")
		tripled := slices.Clone(b)
		floats.Scale(3, tripled)
		e, back := Ratio([][]float64{a}, [][]float64{b}, paired), Ratio([][]float64{tripled}, [][]float64{a}, paired)
		if !near(e.Value*back.Value, 3) || !near(e.Interval.Low*back.Interval.High, 3) {
			t.Fatalf("%v in %v, and back %v in %v", e.Value, e.Interval, back.Value, back.Interval)
		}
	})
}

func TestPairingCancelsDrift(t *testing.T) {
	fast, slow := []float64{1, 9, 2, 8, 3, 7, 4, 6}, []float64{2, 18, 4, 16, 6, 14, 8, 12}
	paired, apart := Ratio([][]float64{slow}, [][]float64{fast}, true), Ratio([][]float64{slow}, [][]float64{fast}, false)
	if !near(paired.Value, 2) || !near(paired.Interval.Low, 2) || !near(paired.Interval.High, 2) {
		t.Errorf("paired: %v in %v, want exactly 2", paired.Value, paired.Interval)
	}
	if apart.Interval.Low > 1.2 || apart.Interval.High < 3 {
		t.Errorf("unpaired: %v is too narrow", apart.Interval)
	}
}

func TestStatistics(t *testing.T) {
	of := func(values ...float64) (cases [][]float64) {
		for _, v := range values {
			cases = append(cases, slices.Repeat([]float64{v}, 6))
		}
		return cases
	}
	for name, c := range map[string]struct {
		got  Estimate
		want float64
	}{
		"Ratio":       {Ratio(of(2, 8), of(1, 4), true), 2},
		"LowestRatio": {LowestRatio(of(3, 8), of(2), true), 1.5},
		"Difference":  {Difference(of(2)[0], of(5)[0], true), -3},
		"Spread":      {Spread(of(4, 2, 5), true), 2.5},
		"Peak":        {Peak(of(4, 2, 5), true), 1.25},
	} {
		if !near(c.got.Value, c.want) || !near(c.got.Interval.Low, c.want) || !near(c.got.Interval.High, c.want) {
			t.Errorf("%s is %v in %v, want %v", name, c.got.Value, c.got.Interval, c.want)
		}
	}
}
