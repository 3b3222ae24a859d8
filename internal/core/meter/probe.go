// Package meter counts the core cycles of short operations on a machine that other people use too.
// It needs no performance counters and no privileges.
//
// Two things spoil a timing there. The clock's speed moves, and the core's other hardware thread
// may run someone else's program. So the work is timed in slices, with a probe between them:
//
//	probe | slice of about 20 µs | probe | slice | probe | …
//
// A probe runs two loops. A chain of multiplications takes three cycles for each, whatever the
// other thread does, so its time gives the clock's speed. A loop of NOPs runs as fast as the core
// is wide, unless the core is shared. On Zen 3 a loop of stores follows, since stores can be slow
// there while NOPs are not. A slice is clean if the probes on both sides of it saw a free core and the
// same speed. The result is the median of the clean slices.
package meter

import (
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	latencyTurns, cyclesPerTurn     = 150, 16 * 3
	widthTurns, instructionsPerTurn = 500, 96 + 1 // the count fuses with its branch
	storeTurns, storesPerTurn       = 600, 8

	// A probe's level is that of a free core from leastFree to mostFree times the core's known level.
	leastFree, mostFree = 0.97, 1.08
	// Below leastShared times that level, the probe was interrupted or emulated.
	leastShared = 0.3
	// A free core's stores take at most this many times their known cycles.
	slowestFreeStores = 1.08
	// The probes around a clean slice agree on the clock's speed within this share.
	clockTolerance = 0.01
)

// A probe is the state of the core at one moment.
type probe struct {
	ticksPerCycle float64
	level         float64 // instructions a cycle, as a share of a free core's
	storeCost     float64 // as a multiple of a free core's; 0 if stores were not timed
}

func (p probe) free() bool {
	return leastFree <= p.level && p.level <= mostFree && p.storeCost <= slowestFreeStores
}

// sound is false if the probe was interrupted, or ran on an emulator or an efficiency core.
func (p probe) sound() bool { return leastShared <= p.level && p.level <= mostFree }

// An instrument is the time-stamp counter and the probe, calibrated for this CPU.
type instrument struct {
	freeLevel    float64
	storeCycles  float64
	overhead     int64 // ticks between two readings with nothing between them
	nanosPerTick float64
	unavailable  string
}

var calibrated = sync.OnceValue(calibrate)

func calibrate() *instrument {
	if withoutProbe != "" {
		return &instrument{unavailable: withoutProbe}
	}
	if os.Getenv("FENCEBENCH_CYCLES") == "0" {
		return &instrument{unavailable: "FENCEBENCH_CYCLES=0 turns them off"}
	}
	m := thisModel()
	in := &instrument{freeLevel: m.freeLevel(), storeCycles: m.storeCycles()}
	if in.freeLevel == 0 {
		in.unavailable = fmt.Sprintf("the width of this core (family %d model %d) is not known", m.family, m.number)
		return in
	}
	startTicks, start := readBothClocks()
	in.overhead = int64(typical(1000, func() float64 { before := ticks(); return float64(ticks() - before) }))
	if !(probe{level: typical(200, func() float64 { return in.probe().level })}).sound() {
		in.unavailable = "this core does not behave as its model should, so it may be emulated or an efficiency core"
	}
	endTicks, end := readBothClocks()
	in.nanosPerTick = float64(end.Sub(start)) / float64(endTicks-startTicks)
	return in
}

// Unavailable says why cycles cannot be counted here, or returns "" if they can.
func Unavailable() string { return calibrated().unavailable }

func (in *instrument) probe() probe {
	start := ticks()
	latencyLoop(latencyTurns)
	middle := ticks()
	widthLoop(widthTurns)
	end := ticks()
	ticksPerCycle := float64(middle-start-in.overhead) / (latencyTurns * cyclesPerTurn)
	cycles := float64(end-middle-in.overhead) / ticksPerCycle
	p := probe{ticksPerCycle: ticksPerCycle, level: widthTurns * instructionsPerTurn / cycles / in.freeLevel}
	if in.storeCycles > 0 {
		storeLoop(storeTurns)
		p.storeCost = float64(ticks()-end-in.overhead) / ticksPerCycle / (storeTurns * storesPerTurn * in.storeCycles)
	}
	return p
}

// readBothClocks reads the counter at a moment when the system's clock moves, since that clock may be coarse.
// Of several tries it keeps the least interrupted.
func readBothClocks() (counter int64, clock time.Time) {
	shortest := int64(math.MaxInt64)
	for range 5 {
		last := time.Now()
		before, now := ticks(), time.Now()
		for now.Equal(last) {
			before, now = ticks(), time.Now()
		}
		if gap := ticks() - before; gap < shortest {
			shortest, counter, clock = gap, before+gap/2, now
		}
	}
	return counter, clock
}

// typical returns the mean of the lowest nine tenths of n samples. That leaves out interruptions.
// A median would be up to a step off, and some counters move in steps of tens of ticks.
func typical(n int, sample func() float64) float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = sample()
	}
	slices.Sort(values)
	kept, sum := values[:n*9/10], 0.0
	for _, v := range kept {
		sum += v
	}
	return sum / float64(len(kept))
}

// median reorders the values.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
