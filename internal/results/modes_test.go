package results

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTwoModes(t *testing.T) {
	for _, c := range []struct {
		values    []float64
		low, high float64
	}{
		{[]float64{302, 467, 469, 303, 312, 302, 469, 470, 301, 471}, 302, 469},
		{[]float64{469, 301, 469, 469, 301, 469, 469, 470, 468, 469}, 301, 469},
		{[]float64{65, 67, 63, 360, 58, 64, 61, 61, 65, 63}, 0, 0}, // one outlier
		{[]float64{100, 100, 100, 110, 110, 110}, 0, 0},
		{[]float64{0, 0, 0, 1, 1, 1}, 0, 0},
		{[]float64{1, 1, 9, 9}, 0, 0},
	} {
		if low, high, ok := TwoModes(c.values); low != c.low || high != c.high || ok != (c.low > 0) {
			t.Errorf("%v gives %v and %v", c.values, low, high)
		}
	}
}

func TestNoiseSeldomPassesForTwoModes(t *testing.T) {
	rng, found := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		values := make([]float64, 10)
		for i := range values {
			values[i] = math.Exp(0.2 * rng.NormFloat64())
		}
		if _, _, ok := TwoModes(values); ok {
			found++
		}
	}
	if found > 50 { // as often as a 95% interval may miss
		t.Errorf("%d of 1000", found)
	}
}
