package meter

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// watched feeds a watch a second of slices of 300 cycles an operation, with the machine's interruptions.
// The step adds extra(i) nanoseconds to slice i.
func watched(extra func(i int) float64) Reading {
	const ops, slice, chain = 32, 19200, 3000
	w := &watch{series: newSeries(nil, 0), in: idle}
	random := rand.New(rand.NewPCG(1, 2))
	interrupted := func(nanos float64) float64 { return nanos + 20000*math.Floor(nanos/1e6+random.Float64()) }
	w.size = ops
	for i := range 50_000 {
		nanos := interrupted(slice + extra(i))
		w.record(free, free, nanos, 1)
		w.count(ops, nanos, interrupted(chain))
	}
	return w.result()
}

func TestRareWorkIsCountedAndInterruptionsAreNot(t *testing.T) {
	every := func(period, run int, share float64) func(int) float64 {
		return func(i int) float64 {
			if i%period >= run {
				return 0
			}
			return share * 19200 * float64(period) / float64(run)
		}
	}
	for name, tc := range map[string]struct {
		extra func(int) float64
		want  float64
	}{
		"even":               {every(1, 0, 0), 300},
		"a small flush":      {every(150, 1, 0.025), 307.5},
		"a large flush":      {every(150, 1, 2.6), 1080},
		"a few huge ones":    {every(10_000, 1, 0.5), 450},
		"slow for a stretch": {every(100, 20, 0.1), 330},
	} {
		if r := watched(tc.extra); !near(r.Cycles, tc.want, 0.01) || r.Shared != (tc.want > 300) || r.Shared != strings.Contains(r.Why, "uneven") {
			t.Errorf("%s: got %+v, want %v cycles", name, r, tc.want)
		}
	}
}
