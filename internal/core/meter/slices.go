package meter

import (
	"math"
	"slices"
	"time"
)

const (
	// A slice doubles its operations until it takes this long, so it lasts up to twice that.
	shortestSlice = 14 * time.Microsecond
	// LongestSlice is the most for which two probes can vouch: a neighbour comes and goes within a millisecond.
	LongestSlice = 250 * time.Microsecond
	// mostOps stops the doubling for a step that takes no time.
	mostOps = 1 << 24
	// keptSlices bounds the memory of a long measurement, which then keeps its latest slices.
	keptSlices = 2048
	// fewestClean is the number of clean slices from which their median counts.
	fewestClean = 8
)

// The units in which a Reading is reported.
const (
	CyclesUnit       = "cycles/op"
	SharedCyclesUnit = "shared-cycles/op"
)

// A Reading is the cost of one operation. Cycles and Nanos come from the same slices.
type Reading struct {
	Cycles, Nanos float64
	// Shared is set if too few slices were clean, so that the figures come from all of them.
	Shared bool
	Ops    int // performed in all, timed or not
}

// Unit returns the unit of Cycles. There are two, so that benchstat never pools exact figures with shared ones.
func (r Reading) Unit() string {
	if r.Shared {
		return SharedCyclesUnit
	}
	return CyclesUnit
}

// A tally holds the cost of one operation in each of the latest slices.
type tally struct {
	cycles, nanos []float64
	count         int
}

func (t *tally) add(cycles, nanos float64) {
	if len(t.cycles) < keptSlices {
		t.cycles, t.nanos = append(t.cycles, cycles), append(t.nanos, nanos)
	} else {
		t.cycles[t.count%keptSlices], t.nanos[t.count%keptSlices] = cycles, nanos
	}
	t.count++
}

func (t *tally) reset() { *t = tally{t.cycles[:0], t.nanos[:0], 0} }

// A series is the slices of one step.
type series struct {
	step       func(n int)
	size       int // operations in a slice
	clean, all tally
	ops        int
	spent      float64 // nanoseconds in step
	shortest   float64 // nanoseconds of the shortest slice of this size
}

// newSeries reserves room for so many slices, so that measuring them allocates nothing.
func newSeries(step func(n int), room int) *series {
	reserved := func() tally { return tally{cycles: make([]float64, 0, room), nanos: make([]float64, 0, room)} }
	return &series{step: step, size: 1, clean: reserved(), all: reserved(), shortest: math.Inf(1)}
}

// slice times n operations after the probe before, and returns the probe that follows them.
func (s *series) slice(in *instrument, before probe, n int) probe {
	start := ticks()
	s.step(n)
	took := float64(max(1, ticks()-start-in.overhead))
	after := in.probe()
	s.record(before, after, n, took, took*in.nanosPerTick)
	return after
}

func (s *series) record(before, after probe, n int, ticks, nanos float64) {
	s.ops, s.spent = s.ops+n, s.spent+nanos
	if n < s.size {
		return // the remainder of a count
	}
	if nanos < float64(shortestSlice) && s.size < mostOps {
		s.size, s.shortest = 2*s.size, math.Inf(1)
		s.clean.reset()
		s.all.reset()
		return
	}
	if s.all.count > 0 && !after.sound() && !before.sound() {
		return // the thread is on an efficiency core, whose cycles are not the same
	}
	s.shortest = min(s.shortest, nanos)
	// An interruption can only make a probe slower.
	ticksPerCycle := min(before.ticksPerCycle, after.ticksPerCycle)
	steady := math.Abs(before.ticksPerCycle-after.ticksPerCycle) <= clockTolerance*ticksPerCycle
	if steady {
		ticksPerCycle = (before.ticksPerCycle + after.ticksPerCycle) / 2
	}
	cycles := ticks / ticksPerCycle / float64(n)
	s.all.add(cycles, nanos/float64(n))
	if steady && before.free() && after.free() && nanos <= float64(LongestSlice) {
		s.clean.add(cycles, nanos/float64(n))
	}
}

// tooLong reports whether a single operation has outlasted LongestSlice every time.
func (s *series) tooLong() bool { return s.all.count > 0 && s.shortest > float64(LongestSlice) }

// settled reports whether further slices would add nothing.
func (s *series) settled(wanted int) bool {
	return s.clean.count >= wanted || s.tooLong() && s.all.count >= fewestClean
}

// reading needs at least one slice of full size.
func (s *series) reading() Reading {
	t, shared := s.clean, s.clean.count < fewestClean
	if shared {
		t = s.all
	}
	return Reading{median(slices.Clone(t.cycles)), median(slices.Clone(t.nanos)), shared, s.ops}
}
