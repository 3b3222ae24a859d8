package meter

import (
	"math"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	free   = probe{ticksPerCycle: 2, level: 1}
	shared = probe{ticksPerCycle: 2, level: 0.6}
)

// feed records slices of one operation, on a counter that ticks once a nanosecond.
func feed(s *series, count int, before, after probe, nanos float64) {
	for range count {
		s.record(before, after, s.size, nanos, nanos)
	}
}

func TestOnlyCleanSlicesCount(t *testing.T) {
	for name, dirty := range map[string]struct {
		before, after probe
		nanos         float64
	}{
		"shared before":        {shared, free, 40000},
		"shared after":         {free, shared, 40000},
		"the clock moved":      {free, probe{2.03, 1, 0}, 40000},
		"wider than it can be": {free, probe{2, 1.4, 0}, 40000},
		"stores held up":       {free, probe{2, 0.99, 1.5}, 40000},
		"too long":             {free, free, 300000},
	} {
		s := newSeries(nil, 0)
		feed(s, 100, dirty.before, dirty.after, dirty.nanos)
		feed(s, fewestClean-1, free, free, 20000)
		if r := s.reading(); r.Unit() != SharedCyclesUnit || r.Nanos != dirty.nanos || r.Cycles != dirty.nanos/2 {
			t.Errorf("%s: too few clean slices give %+v", name, r)
		}
		feed(s, 1, free, free, 20000)
		if r := s.reading(); r != (Reading{Cycles: 10000, Nanos: 20000, Ops: 100 + fewestClean}) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAShortSliceGrowsAndVoidsTheEarlierOnes(t *testing.T) {
	s := newSeries(nil, 0)
	feed(s, 20, free, free, 50000) // cold
	feed(s, 1, free, free, 10000)
	feed(s, 3*keptSlices, free, free, 20000)
	if r := s.reading(); s.size != 2 || r.Nanos != 10000 || s.clean.count != 3*keptSlices || len(s.all.cycles) != keptSlices {
		t.Errorf("slices of %d give %+v from %d", s.size, r, s.clean.count)
	}
}

func TestKnownCores(t *testing.T) {
	for m, width := range map[model]float64{
		{intel, 6, 0x55}: 4, {intel, 6, 0x6a}: 5, {intel, 6, 0x8f}: 6, {amd, 0x19, 0x01}: 6, {amd, 0x19, 0x21}: 6,
		{amd, 0x19, 0x11}: 12, {amd, 0x19, 0x61}: 12, {amd, 0x1a, 0x02}: 8,
		{intel, 6, 0xaf}: 0, {amd, 0x15, 1}: 0, {0, 0x19, 1}: 0,
	} {
		if level := m.freeLevel(); math.Ceil(level) != width || level*mostFree < width {
			t.Errorf("%+v has the level %v, want just under %v", m, level, width)
		}
	}
}

func TestZen5IsFreeAtBothMeasuredLevels(t *testing.T) {
	for perCycle, want := range map[float64]bool{6.5: false, 7.35: true, 7.46: true, 7.7: true, 9: false} {
		if got := (probe{level: perCycle / model{amd, 0x1a, 0x02}.freeLevel()}).free(); got != want {
			t.Errorf("at %v instructions a cycle, free is %v", perCycle, got)
		}
	}
}

func TestTypicalSeesBetweenACountersSteps(t *testing.T) {
	readings, next := []float64{52, 78, 52, 78, 52, 78, 52, 78, 52, 9000}, 0
	if got := typical(10, func() float64 { next++; return readings[next-1] }); math.Abs(got-63.56) > 0.01 {
		t.Errorf("got %v", got)
	}
}

func TestMeasureAccountsForEveryOperation(t *testing.T) {
	if why := Unavailable(); why != "" {
		t.Skip(why)
	}
	subjects, totals := make([]Subject, 3), make([]int, 3)
	for i := range subjects {
		visiting, done := false, 0
		subjects[i] = Subject{
			Before: func() { visiting, done = true, 0 },
			Step: func(n int) {
				if latencyLoop(n); !visiting {
					t.Error("a step outside a visit")
				}
				done += n
			},
			After: func(ops int) {
				if visiting, totals[i] = false, totals[i]+ops; ops != done {
					t.Errorf("a visit of %d operations is said to have %d", done, ops)
				}
			},
		}
	}
	for _, wait := range []time.Duration{0, 10 * time.Millisecond} {
		clear(totals)
		for i, r := range Measure(subjects, Slices, wait) {
			if r.Ops != totals[i] || !(r.Cycles > 0) || !(r.Nanos > 0) {
				t.Errorf("%d operations give %+v", totals[i], r)
			}
		}
	}
}

func TestASubjectHasItsTimeAloneEvenWithNoWait(t *testing.T) {
	if why := Unavailable(); why != "" {
		t.Skip(why)
	}
	const alone = 5 * time.Millisecond
	var interrupted time.Time
	start := time.Now()
	Measure([]Subject{
		{Step: latencyLoop, Alone: alone},
		{Step: latencyLoop, Before: sync.OnceFunc(func() { interrupted = time.Now() })},
	}, Slices, 0)
	if had := interrupted.Sub(start); had < alone {
		t.Errorf("the second subject began after %v, want at least %v", had, alone)
	}
}

func TestCyclesCanBeTurnedOff(t *testing.T) {
	if withoutProbe != "" {
		t.Skip(withoutProbe)
	}
	t.Setenv("FENCEBENCH_CYCLES", "0")
	if why := calibrate().unavailable; !strings.Contains(why, "FENCEBENCH_CYCLES") {
		t.Errorf("the reason is %q", why)
	}
}
