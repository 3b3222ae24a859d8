package meter

import (
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	free   = probe{ticksPerCycle: 2, chain: 2, chainCycles: 1, level: 6, top: 6, free: true}
	shared = probe{ticksPerCycle: 2, chain: 2, chainCycles: 1, level: 4, top: 6}
	idle   = new(instrument)
)

// feed records slices of one operation, on a counter that ticks once a nanosecond.
func feed(s *series, count int, before, after probe, nanos float64) {
	for range count {
		s.record(before, after, nanos, 1)
	}
}

func TestOnlyCleanSlicesCount(t *testing.T) {
	for name, dirty := range map[string]struct {
		before, after probe
		nanos         float64
	}{
		"shared before":   {shared, free, 40000},
		"shared after":    {free, shared, 40000},
		"the clock moved": {free, probe{ticksPerCycle: 2.03, chain: 2.03, chainCycles: 1, free: true}, 40000},
		"too long":        {free, free, 300000},
	} {
		s := newSeries(nil, 0)
		feed(s, 100, dirty.before, dirty.after, dirty.nanos)
		feed(s, fewestClean-1, free, free, 20000)
		if r := s.reading(idle); r.Unit() != SharedCyclesUnit || r.Why == "" || r.Nanos != dirty.nanos || r.Cycles != dirty.nanos/2 {
			t.Errorf("%s: too few clean slices give %+v", name, r)
		}
		feed(s, 1, free, free, 20000)
		if r := s.reading(idle); r != (Reading{Cycles: 10000, Nanos: 20000, Ops: 100 + fewestClean}) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAShortSliceGrowsAndVoidsTheEarlierOnes(t *testing.T) {
	s := newSeries(nil, 0)
	feed(s, 20, free, free, 50000) // cold
	feed(s, 1, free, free, 10000)
	feed(s, 3*keptSlices, free, free, 20000)
	if r := s.reading(idle); s.size != 2 || r.Nanos != 10000 || s.clean.count != 3*keptSlices || len(s.all.cycles) != keptSlices {
		t.Errorf("slices of %d give %+v from %d", s.size, r, s.clean.count)
	}
}

func TestSlicesAreVoidOnceTheCoreTurnsOutWider(t *testing.T) {
	s, wider := newSeries(nil, 0), free
	wider.level, wider.top = 12, 12
	feed(s, 100, free, free, 40000)
	feed(s, fewestClean, wider, wider, 20000)
	if r := s.reading(idle); r.Shared || r.Cycles != 10000 {
		t.Errorf("got %+v", r)
	}
}

func TestAnOverheadThatChangesDoesNotMoveTheFigure(t *testing.T) {
	for _, overhead := range []float64{30, 300} {
		s, p := newSeries(nil, 0), free
		p.overhead = overhead
		if feed(s, fewestClean, p, p, 20000+overhead); s.reading(idle).Cycles != 10000 {
			t.Errorf("an overhead of %v gives %+v", overhead, s.reading(idle))
		}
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
				if multiplyLoop(n); !visiting {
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
		{Step: multiplyLoop, Alone: alone},
		{Step: multiplyLoop, Before: sync.OnceFunc(func() { interrupted = time.Now() })},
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
