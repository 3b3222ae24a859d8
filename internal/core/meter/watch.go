package meter

import (
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

const (
	// screeningSlices are enough for their size to settle.
	screeningSlices = 200
	// A step can begin to wait at any time. Looking for that takes some microseconds.
	lookEvery = 100 * time.Millisecond
	// The runtime preempts a goroutine after 10 ms, which would look like a wait of the step's own.
	yieldEvery = 5 * time.Millisecond
	// The median may miss this share of the work, so that it is within 2% of the mean in spite of chance.
	mostMissed = 0.012
)

// A watch is a series of somebody else's step. It checks what the median of slices takes for granted:
// that the step works on this thread, at an even pace, and in proportion to n.
type watch struct {
	*series
	waiter
	b       *testing.B
	in      *instrument
	probe   probe
	yielded time.Time

	slices, sliceOps, waits      int
	cycles                       float64 // in all slices
	waited                       float64 // nanoseconds in slices that waited
	own, chains                  spikes  // of the slices, and of the probes' chains
	cpu, switches                int64   // the latest from threadUsage
	allocatedFirst, wakingsFirst uint64
	othersFirst                  int64
	sorted                       []float64 // room for a median, so that it allocates nothing
}

func newWatch(b *testing.B, in *instrument, step func(n int)) *watch {
	w := &watch{series: newSeries(step, keptSlices), b: b, in: in, sorted: make([]float64, keptSlices)}
	w.wakingsFirst, w.othersFirst = wakings(), othersUsage()
	w.allocatedFirst = allocated()
	return w
}

// wakings estimates how often a goroutine has gone from waiting to running. Unlike threadUsage, it works on every system.
func wakings() (n uint64) {
	const oneIn = 8 // the runtime records no more of them
	latencies := []metrics.Sample{{Name: "/sched/latencies:seconds"}}
	metrics.Read(latencies)
	for _, count := range latencies[0].Value.Float64Histogram().Counts {
		n += oneIn * count
	}
	return n
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// slice returns the time of one operation, without any in which another program had the CPU.
func (w *watch) slice() float64 {
	if time.Since(w.yielded) > yieldEvery {
		runtime.Gosched()
		w.yielded, w.probe = time.Now(), w.in.probe()
		w.cpu, w.switches = threadUsage()
	}
	n := w.size
	w.probe = w.series.slice(w.in, w.probe)
	nanos, waited := w.ownTime(w.latest)
	if waited {
		w.waits, w.waited = w.waits+1, w.waited+nanos
	}
	w.count(n, nanos, w.probe.chain*w.in.nanosPerTick)
	if w.note(w.probe) {
		w.yielded = time.Time{} // the thread waited while it moved
	}
	return nanos / float64(n)
}

// count adds a slice of n operations, and the chain of the probe after it.
func (w *watch) count(n int, nanos, chain float64) {
	w.slices, w.sliceOps, w.cycles = w.slices+1, w.sliceOps+n, w.cycles+nanos/w.nanosPerCycle
	w.own.add(nanos, 4*w.shortest)
	if chain < float64(LongestSlice) { // a longer one lost the CPU
		w.chains.add(chain, math.Inf(1))
	}
}

// ownTime cuts a call's time by the clock to the thread's CPU time, unless the call chose to wait.
func (w *watch) ownTime(nanos float64) (_ float64, waited bool) {
	cpu, switches := w.cpu, w.switches
	if w.cpu, w.switches = threadUsage(); w.cpu > cpu && w.switches == switches {
		nanos = min(nanos, float64(w.cpu-cpu))
	}
	return nanos, w.switches > switches
}

// unsuitable says why slices cannot measure the step, or returns "".
func (w *watch) unsuitable() string {
	w.b.Helper()
	// A byte for each operation shows in B/op. The floor leaves out what the runtime allocates for itself.
	if allocated()-w.allocatedFirst >= uint64(max(w.ops, 16<<10)) {
		return "the step allocates, and a median of slices would hide its collections, so ns/op is the mean"
	}
	if why := w.elsewhere(); why != "" {
		return why
	}
	w.yielded = time.Time{} // reading the allocations stopped the world
	const fewSlices = 20    // of a step so slow that the long calls would take many times as long
	if w.slices < fewSlices {
		return ""
	}
	return w.disproportion()
}

// elsewhere says why the work does not seem to be this thread's alone, or returns "".
func (w *watch) elsewhere() string {
	const fewWaits = 8 // the runtime makes some
	// The watch's own yields are wakings too, but far fewer than its short slices.
	woken := w.slices >= screeningSlices && !w.tooLong() && int(wakings()-w.wakingsFirst) > w.slices/2
	switch {
	case woken, 2*w.waits > w.slices, w.waits > fewWaits && w.waited > mostMissed*w.own.total:
		return "the step sleeps or waits for another goroutine, and cycles are those of one busy thread, so ns/op is the mean"
	case float64(othersUsage()-w.othersFirst) > max(w.own.total, float64(Settling))/2: // the runtime's threads use far less
		return "another goroutine is busy beside the step, and cycles are those of one thread, so ns/op is the mean"
	}
	return ""
}

// disproportion compares slices with longer calls, between them. It takes nearly all tries to agree,
// because the neighbour comes and goes.
func (w *watch) disproportion() string {
	w.b.Helper()
	const tries, dissent = 12, 2
	const longCall, fewTimes = 1500 * time.Microsecond, 4
	times := int(min(64, max(fewTimes, float64(longCall)/w.shortest)))
	// Only a long call is sure to have its share of interruptions, and of the step's rare work.
	slack := 1.1 / (1 - w.own.share())
	var flat, quicker, slower int
	for try := range tries {
		first, second := w.slice(), w.slice()
		long := w.call(times)
		best := long
		if times > 4*fewTimes { // interruptions can hide what the long call saves, and shorter ones often escape them
			best = min(long, w.call(fewTimes), w.call(fewTimes), w.call(fewTimes))
		}
		third := w.slice()
		if long*float64(times) < 2*max(first, second, third) {
			flat++
		}
		if long > slack*max(first, second, third) {
			slower++
		}
		if best < 0.98*min(first, second, third) {
			quicker++
		}
		if try-max(quicker, slower) >= dissent {
			return ""
		}
	}
	if flat >= tries-dissent {
		w.b.Fatal("the step takes the same time whatever n is; it must do n operations, and set-up belongs before cycles.Benchmark")
	}
	if quicker > slower {
		return "each call of the step has a cost of its own, so ns/op is from one long call; do the set-up before cycles.Benchmark"
	}
	return "an operation costs more in a long call than in a short one, so ns/op is from one long call; " +
		"if the step walks through data, let each call go on where the last one ended"
}

// call returns the time of one operation in a call that is so many times a slice.
func (w *watch) call(times int) float64 {
	n := times * w.size
	nanos, _ := w.ownTime(timed(w.step, n) * w.in.nanosPerTick)
	w.ops, w.yielded = w.ops+n, time.Time{}
	return nanos / float64(n)
}

// missed returns the share of the step's work that the median leaves out, or 0 if it is too small to matter.
// Interruptions lengthen slices too, but they hit the probes' chains as often, which tells the two apart.
func (w *watch) missed() float64 {
	beyondChance := func(share, nanos float64) float64 {
		// An interruption of some tens of microseconds comes about once a millisecond.
		if chance := 0.06 / math.Sqrt(nanos/float64(time.Millisecond)); !(share > mostMissed+chance) {
			return 0
		}
		return share
	}
	missed := beyondChance(w.own.share()-w.chains.share(), w.own.total)
	// Work that slows many slices in a row makes no spike.
	if c := w.clean; c.count >= fewestClean {
		w.sorted = append(w.sorted[:0], c.cycles...)
		ratio := c.sum / float64(c.count) / median(w.sorted)
		missed = max(missed, beyondChance(max(ratio-1-w.chains.share(), 1-ratio), float64(c.count)*w.shortest))
	}
	return missed
}

// finished reports whether further slices would add nothing. Chance can make a short run look uneven.
func (w *watch) finished() bool {
	const every = 64 // slices, since the test sorts them
	return w.settled(Slices) && (w.tooLong() || w.slices%every == 0 && w.own.total > float64(Settling/2) && w.missed() == 0)
}

func (w *watch) result() Reading {
	for w.all.count == 0 { // the latest slice may have doubled the size, and so voided the others
		w.slice()
	}
	r := w.reading(w.in)
	if missed := w.missed(); missed > 0 {
		perOp := (1 - w.chains.share()) / float64(w.sliceOps)
		r.Cycles, r.Nanos, r.Shared = w.cycles*perOp, w.own.total*perOp, true
		r.Why = fmt.Sprintf("the step's pace is uneven, and a median would miss %.0f%% of its work, so this is the mean; "+
			"for exact cycles, measure the common and the rare work apart", 100*missed)
	}
	return r
}

// spikes sums by how much times stand out from those on both sides. A neighbour slows many in a row.
type spikes struct{ earlier, latest, excess, total float64 }

// add takes the next time. Whatever its sides are, a time stands out above ceiling.
func (s *spikes) add(next, ceiling float64) {
	if base := min(max(s.earlier, next), ceiling); s.earlier > 0 && s.latest > 1.25*base {
		s.excess += s.latest - base
	}
	s.earlier, s.latest, s.total = s.latest, next, s.total+next
}

func (s *spikes) share() float64 { return s.excess / max(1, s.total) }
