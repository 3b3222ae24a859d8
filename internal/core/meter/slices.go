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
	Why    string // the reason why there are no exact cycles, with its remedy
	Ops    int    // performed in all, timed or not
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
	sum           float64 // of the cycles in all of them, the earlier ones too
}

func (t *tally) add(cycles, nanos float64) {
	if len(t.cycles) < keptSlices {
		t.cycles, t.nanos = append(t.cycles, cycles), append(t.nanos, nanos)
	} else {
		t.cycles[t.count%keptSlices], t.nanos[t.count%keptSlices] = cycles, nanos
	}
	t.count, t.sum = t.count+1, t.sum+cycles
}

func (t *tally) reset() { *t = tally{cycles: t.cycles[:0], nanos: t.nanos[:0]} }

// A series is the slices of one step.
type series struct {
	step       func(n int)
	size       int // operations in a slice
	clean, all tally
	ops        int
	level      float64 // the lowest beside a clean slice
	shortest   float64 // nanoseconds of the shortest slice of this size

	latest, nanosPerCycle float64 // the nanoseconds of the latest slice, and of its cycles
}

// newSeries reserves room for so many slices, so that measuring them allocates nothing.
func newSeries(step func(n int), room int) *series {
	reserved := func() tally { return tally{cycles: make([]float64, 0, room), nanos: make([]float64, 0, room)} }
	return &series{step: step, size: 1, clean: reserved(), all: reserved(), level: math.Inf(1), shortest: math.Inf(1)}
}

// slice times one slice after the probe before, and returns the probe that follows it.
func (s *series) slice(in *instrument, before probe) probe {
	took := timed(s.step, s.size)
	after := in.probe()
	s.record(before, after, took, in.nanosPerTick)
	return after
}

func (s *series) record(before, after probe, ticks, nanosPerTick float64) {
	s.ops += s.size
	// An interrupted probe has any overhead, even one below zero.
	ticks = max(1, ticks-max(0, min(before.overhead, after.overhead)))
	nanos, n := ticks*nanosPerTick, float64(s.size)
	steady := near(before.ticksPerCycle, after.ticksPerCycle, clockTolerance)
	ticksPerCycle := (before.ticksPerCycle + after.ticksPerCycle) / 2
	if !steady { // an interruption can only make a chain slower
		ticksPerCycle = min(before.chain/before.chainCycles, after.chain/after.chainCycles)
	}
	s.latest, s.nanosPerCycle = nanos, ticksPerCycle*nanosPerTick
	if nanos < float64(shortestSlice) && s.size < mostOps {
		s.size, s.shortest = 2*s.size, math.Inf(1)
		s.clean.reset()
		s.all.reset()
		return
	}
	s.shortest = min(s.shortest, nanos)
	cycles := ticks / ticksPerCycle
	s.all.add(cycles/n, nanos/n)
	if s.level < leastOfTop*after.top { // the core has turned out to be wider than it seemed
		s.clean.reset()
		s.level = math.Inf(1)
	}
	if steady && before.free && after.free && nanos <= float64(LongestSlice) {
		s.clean.add(cycles/n, nanos/n)
		s.level = min(s.level, after.level)
	}
}

// tooLong reports whether a single operation has outlasted LongestSlice every time.
func (s *series) tooLong() bool { return s.all.count > 0 && s.shortest > float64(LongestSlice) }

// settled reports whether further slices would add nothing.
func (s *series) settled(wanted int) bool {
	return s.clean.count >= wanted || s.tooLong() && s.all.count >= fewestClean
}

// reading needs at least one slice of full size.
func (s *series) reading(in *instrument) Reading {
	t, why := s.clean, ""
	if s.tooLong() {
		t, why = s.all, "one operation takes over "+LongestSlice.String()+", too long to tell that the core stayed free"
	} else if s.clean.count < fewestClean {
		t, why = s.all, in.doubt()
	}
	return Reading{median(slices.Clone(t.cycles)), median(slices.Clone(t.nanos)), why != "", why, s.ops}
}
