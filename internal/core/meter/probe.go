// Package meter counts the core cycles of short operations on a machine that other people use too.
// It needs no performance counters and no privileges.
//
// Two things spoil a timing there. The clock's speed moves, and the core's other hardware thread
// may run someone else's program. So the work is timed in slices, with a probe between them:
//
//	probe | slice of about 20 µs | probe | slice | probe | …
//
// In a probe, a chain of multiplications takes the same cycles whatever the other thread does, so its
// time gives the clock's speed. A loop of NOPs runs as fast as the core is wide, unless the core is
// shared. A slice is clean if the probes on both sides of it saw a free core and the same speed.
// The result is the median of the clean slices.
package meter

import (
	"math"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	shortTurns, longTurns, linksPerTurn = 16, 216, 16
	widthTurns, instructionsPerTurn     = 500, 96 + 1 // the count fuses with its branch
	storeTurns, storesPerTurn           = 600, 8
	branchTurns                         = 4000

	// No core's level lies outside these, shared or not. An emulator drops the NOPs, or interprets them.
	lowestLevel, highestLevel = 1, 24
	// The probes around a clean slice agree on the clock's speed within this share.
	clockTolerance = 0.01
)

// A probe is the state of the core at one moment.
type probe struct {
	ticksPerCycle      float64
	overhead           float64 // the ticks that a timing adds
	chain, chainCycles float64 // the ticks and the cycles of the long chain
	// The instructions, stores and taken branches of one cycle. The last two are 0 if they were not timed.
	level, stores, branches float64

	efficiency bool    // it ran on a hybrid CPU's efficiency core
	free       bool    // as the gate judged it
	top        float64 // the gate's, at that moment
}

// An instrument is the time-stamp counter and the probe, calibrated for this CPU.
type instrument struct {
	model        model
	nanosPerTick float64
	unavailable  string

	mu      sync.Mutex
	gate    gate
	latency map[bool]float64 // of a multiplication, by whether the core is an efficiency core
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
	in := &instrument{model: m, gate: newGate(m), latency: map[bool]float64{}}
	startTicks, start := readBothClocks()
	if level := medianOf(200, func() float64 { return in.probe().level }); !(lowestLevel < level && level < highestLevel) {
		in.unavailable = "this CPU does not behave as a real core does, so it is probably emulated"
	}
	endTicks, end := readBothClocks()
	in.nanosPerTick = float64(end.Sub(start)) / float64(endTicks-startTicks)
	return in
}

// Unavailable says why cycles cannot be counted here, or returns "" if they can.
func Unavailable() string { return calibrated().unavailable }

// timed returns the ticks that a loop takes, with the overhead of timing it.
func timed(loop func(turns int), turns int) float64 {
	start := ticks()
	loop(turns)
	return float64(ticks() - start)
}

// multiplyLatency is 3 cycles on every big core, and more on efficiency cores. An addition takes 1 on all.
// A neighbour can only slow the additions, and so lower the ratio.
func multiplyLatency() float64 {
	return max(3, math.Round(medianOf(15, func() float64 { return timed(multiplyLoop, 4*longTurns) / timed(addLoop, 4*longTurns) })))
}

func (in *instrument) probe() probe {
	in.mu.Lock()
	defer in.mu.Unlock()
	p := probe{efficiency: in.model.onEfficiencyCore()}
	if in.latency[p.efficiency] == 0 {
		in.latency[p.efficiency] = multiplyLatency()
	}
	// The overhead cancels between two chains. Measured once and subtracted, it would be wrong whenever
	// the clock or the neighbour had changed since, and every figure of the process with it.
	turn := linksPerTurn * in.latency[p.efficiency]
	short, long := timed(multiplyLoop, shortTurns), timed(multiplyLoop, longTurns)
	p.ticksPerCycle = (long - short) / ((longTurns - shortTurns) * turn)
	p.chain, p.chainCycles = long, longTurns*turn
	p.overhead = short - p.ticksPerCycle*shortTurns*turn
	perCycle := func(loop func(int), turns, each int) float64 {
		return float64(turns*each) * p.ticksPerCycle / (timed(loop, turns) - p.overhead)
	}
	p.level = perCycle(widthLoop, widthTurns, instructionsPerTurn)
	if in.gate.known == 0 || in.gate.known == zen3Level {
		p.stores = perCycle(storeLoop, storeTurns, storesPerTurn)
	}
	if in.gate.known == 0 {
		p.branches = perCycle(branchLoop, branchTurns, 1)
	}
	p.free = in.gate.judge(p)
	p.top = in.gate.top
	return p
}

// doubt says why the core was seldom found free.
func (in *instrument) doubt() string {
	if in.model.onEfficiencyCore() {
		return "the thread ran on an efficiency core; confine the process to performance cores, for example with taskset"
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.gate.doubt()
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

func medianOf(n int, sample func() float64) float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = sample()
	}
	return median(values)
}

// median reorders the values.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
