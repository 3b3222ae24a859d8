package compare

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

const (
	// fullLength is how long go test runs a benchmark: it aims a fifth above its second.
	fullLength = 1200 * time.Millisecond
	// A short run is ten times a process's start, and has a dozen turns. Many short pairs
	// beat a few long ones, because their median sheds a pause of the whole machine.
	shortLength, shortestLength = 50 * time.Millisecond, 10 * time.Millisecond
	// Runs that cannot take turns are shorter, so that both still meet the same neighbour.
	// This outlasts the first milliseconds, in which a core runs vector code slowly.
	wholeLength = 20 * time.Millisecond
	// A neighbour comes and goes within milliseconds, and stopping a process takes a tenth of one.
	turnLength = 3 * time.Millisecond
	// Threads take milliseconds to spread over the CPUs, so their turns and runs are this many times as long.
	threadStretch = 4
	// mostGrowth bounds a step of b.N as package testing does, since untimed work may grow with it.
	mostGrowth = 100
)

// A pacer chooses the iterations of each pair, and how its two runs share the machine.
// Both sides get the same count, so they spread any fixed cost alike.
type pacer struct {
	short, long time.Duration // of a run
	first       time.Duration // on the timer at one iteration

	warm          bool
	n             float64       // the next count, until it is warm
	fast, slow    float64       // nanoseconds for an iteration, on the two sides
	longN         float64       // as the latest long pair suggests
	start         time.Duration // of a process, with its set-up
	startCPU      [2]time.Duration
	timedSetUp    time.Duration // the part of that on the timer, if it matters
	two           compare.Pair  // the metrics at two iterations
	ownClock      bool          // it reports figures of its own, which a stop would spoil
	inTurns, wide bool          // wide: it keeps more than one CPU busy
}

// newPacer takes the time for the benchmark, its share of any budget, and its results at one iteration.
func newPacer(limit, share time.Duration, once [2]results.Sample) *pacer {
	// The limit must hold four long pairs.
	p := &pacer{long: min(fullLength, limit/8), n: 2}
	p.short = p.shortFor(limit, share)
	for _, s := range once {
		p.first = max(p.first, testbin.Result{Sample: s}.Timed())
		for unit := range s.Metrics {
			p.ownClock = p.ownClock || !compare.IsStandard(unit)
		}
	}
	if p.inTurns = testbin.CanTakeTurns && !p.ownClock; p.first > limit/8 {
		p.warm, p.fast, p.slow = true, float64(p.first), float64(p.first)
	}
	return p
}

// shortFor fits fifty pairs in the limit, and a first look, even with several threads, in a third of the share.
func (p *pacer) shortFor(limit, share time.Duration) time.Duration {
	return min(p.long, max(shortestLength, min(shortLength, limit/100, share/120)))
}

// length returns that of a short run. A slow start is paid in every run, and longer ones get more for it.
func (p *pacer) length() time.Duration {
	length := p.short
	if !p.inTurns {
		length = min(length, wholeLength)
	}
	if p.wide {
		length *= threadStretch
	}
	return max(min(max(length, p.start/3), p.long), p.timedSetUp, time.Duration(p.slow))
}

// allLong reports whether short runs are so long that others would add nothing.
func (p *pacer) allLong() bool { return p.length() >= p.long*3/4 }

// next varies a short run's count, so that no count's luck with a collection or a growing table is in every pair.
func (p *pacer) next(long bool) int {
	n := p.n
	if long {
		n = cmp.Or(p.longN, p.longCount(p.fast, p.slow))
	} else if p.warm {
		n = float64(p.length()) / p.slow * (0.75 + rand.Float64()/2)
	}
	return int(math.Round(max(1, min(testbin.MaxIterations, n))))
}

// longCount gives the faster side its full length, unless the slower would then take over twice that.
func (p *pacer) longCount(fast, slow float64) float64 {
	return min(float64(p.long)/fast, 2*float64(p.long)/slow)
}

func (p *pacer) turns() testbin.Turns {
	switch {
	case !p.inTurns:
		return testbin.Turns{}
	case p.wide:
		return testbin.Turns{Length: threadStretch * turnLength}
	}
	return testbin.Turns{Length: turnLength, OneCPU: true}
}

// learn adjusts the pace, and reports whether the pair is fit to keep.
func (p *pacer) learn(pair [2]testbin.Result, long bool) bool {
	n := float64(pair[0].Iters)
	if p.two[0] == nil {
		p.learnStart(pair)
	}
	var costs [2]float64
	suits, shown := true, false
	p.wide = false
	for side, r := range pair {
		timed, stopped := r.Timed(), r.Ran-r.Timed()-p.start
		// A benchmark that stops its timer in every iteration spends far longer than it reports.
		work := max(1, timed-p.timedSetUp, stopped/10)
		costs[side], shown = float64(work)/n, shown || work >= max(p.length()/5, p.timedSetUp/2)
		// Taking the stops out of a time is right only if the timer ran throughout, and the benchmark did not wait.
		p.ownClock = p.ownClock || r.Reported > r.Wall
		suits = suits && !p.ownClock && (!p.warm && !shown || stopped < timed && r.CPU-p.startCPU[side] > (timed-p.timedSetUp)*7/10)
		p.wide = p.wide || r.CPU > r.Ran*13/10
	}
	keep := p.warm && (suits || !p.inTurns)
	p.inTurns = suits && testbin.CanTakeTurns
	fast, slow := min(costs[0], costs[1]), max(costs[0], costs[1])
	switch {
	case long: // short runs may have been mostly warm-up, so the count grows until the run is long, as under go test
		p.longN = min(p.longCount(fast, slow), mostGrowth*n)
		keep = keep && (p.longN < 2*n || n >= testbin.MaxIterations)
	case p.warm: // one pair may have been held up, or its work lost in the noise of its set-up
		p.fast, p.slow = math.Sqrt(p.fast*max(fast, p.fast/2)), math.Sqrt(p.slow*max(slow, p.slow/2))
	case shown || n >= testbin.MaxIterations:
		if p.warm, p.fast, p.slow = true, fast, slow; !shown {
			p.timedSetUp = 0 // nothing grows with b.N
		}
	case p.timedSetUp > 0: // what has not shown yet is under the set-up's noise
		p.n = 10 * n
	default:
		p.n = math.Ceil(n * min(mostGrowth, float64(p.length())/(slow*n)))
	}
	return keep
}

// learnStart tells set-up from work: two iterations take twice the work of one, but the same set-up.
func (p *pacer) learnStart(pair [2]testbin.Result) {
	p.two = metricsOf(pair)
	timed := max(pair[0].Timed(), pair[1].Timed())
	if !p.warm && timed > p.short/20 && timed < p.first*3/2 {
		p.timedSetUp = timed
	}
	for side, r := range pair {
		p.startCPU[side] = max(0, r.CPU-max(0, r.Timed()-p.timedSetUp))
	}
	p.start = max(0, pair[0].Ran-pair[0].Timed(), pair[1].Ran-pair[1].Timed()) + p.timedSetUp
}

func metricsOf(pair [2]testbin.Result) compare.Pair {
	return compare.Pair{pair[0].Metrics, pair[1].Metrics}
}
