package compare

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

const (
	// A turn is from one part in mostTurns to one in fewestTurns of the time for a benchmark.
	mostTurns, fewestTurns = 10000, 40
	shortestTurn           = 2 * time.Millisecond
	// cyclesTurn outlasts the first milliseconds, in which a core runs vector code slowly.
	cyclesTurn = 20 * time.Millisecond
	// A turn of a benchmark that allocates is stretched towards collectedBytes, which take
	// several collections. Otherwise its time would depend on whether it had one.
	collectedBytes = 16 << 20
	mostStretch    = 5
	// Threads can take milliseconds to spread over the CPUs, so several goroutines get turns this many times as long.
	threadStretch = 20
	// Set-up inside the timer shrinks every change, so a turn is stretched to this many times its length.
	setUpsInTurn = 20
)

// A pacer chooses the iterations of each pair. Both sides get the same, so they spread any fixed cost alike.
//
// It starts with 1, 2 and 4 iterations, which tell set-up from work, and then grows the count
// until a turn is long enough. From then on it is warm.
type pacer struct {
	shortest, longest time.Duration // of a turn
	iterations        float64
	warm, threads     bool
	overhead          time.Duration // the least that a process has spent outside its timer
	two               time.Duration // the least on the timer, from two iterations up
	setUpShare        float64       // of the last turn
}

func newPacer(limit time.Duration) *pacer {
	shortest := max(shortestTurn, limit/mostTurns)
	return &pacer{shortest: shortest, longest: max(shortest, limit/fewestTurns), iterations: 1}
}

// next varies the count, so that no count's luck with a collection or a growing table is repeated in every pair.
func (p *pacer) next() int {
	n := p.iterations
	if p.warm {
		n *= 0.75 + rand.Float64()/2
	}
	return int(math.Round(max(1, min(testbin.MaxIterations, n))))
}

// learn adjusts the count to the slower side, and reports whether the pair was long enough to keep.
func (p *pacer) learn(pair [2]testbin.Turn) bool {
	n := float64(max(1, pair[0].Iters))
	timed := max(1, pair[0].Timed(), pair[1].Timed())
	untimed := max(1, pair[0].Wall-pair[0].Timed(), pair[1].Wall-pair[1].Timed())
	if p.overhead == 0 || untimed < p.overhead {
		p.overhead = untimed
	}
	// A single iteration also pays for whatever is done only once in a process.
	if n > 1 && (p.two == 0 || timed < p.two) {
		p.two = timed
	}
	if !p.warm && n <= 2 && timed < 2*p.longest {
		p.iterations = 2 * n
		return false
	}
	var setUp time.Duration
	if n > 2 { // where the line through both timings meets zero iterations
		setUp = max(0, p.two-time.Duration(2*float64(timed-p.two)/(n-2)))
	}
	p.setUpShare = float64(setUp) / float64(timed)
	turn := max(p.turnFor(pair, n, timed), min(setUpsInTurn*setUp, max(p.longest, 2*setUp)))
	// A benchmark that stops its timer in every iteration spends far longer than it reports.
	spent := max(timed, (untimed-p.overhead)/10)
	countFor := func(d time.Duration) float64 { return n * min(10, float64(d)/float64(spent)) }
	switch {
	case p.warm:
		p.iterations = math.Pow(p.iterations, 0.9) * math.Pow(countFor(turn), 0.1)
		return true
	case p.setUpShare > 2.0/3 && spent == timed && n < testbin.MaxIterations:
		p.iterations = 10 * n
	case spent < turn*2/3 && n < testbin.MaxIterations:
		p.iterations = math.Ceil(countFor(turn))
	default:
		p.iterations, p.warm = countFor(turn), true
		return p.iterations < 2 // one iteration fills a turn, so pairs will be few
	}
	return false
}

// turnFor returns the length of turn that suits this kind of benchmark.
func (p *pacer) turnFor(pair [2]testbin.Turn, n float64, timed time.Duration) time.Duration {
	most := func(unit string) float64 { return max(pair[0].Metrics[unit], pair[1].Metrics[unit]) }
	// A slow start is paid in every turn, and longer turns get more for it.
	turn := max(p.shortest, p.overhead/4)
	if p.threads {
		return max(turn, threadStretch*p.shortest)
	}
	if most(results.CyclesUnit)+most(results.SharedCyclesUnit) > 0 {
		return max(turn, cyclesTurn)
	}
	if needed := float64(timed) * collectedBytes / (n * most(compare.BytesUnit)); needed < 10*mostStretch*float64(p.shortest) {
		return max(turn, min(time.Duration(needed), mostStretch*p.shortest))
	}
	return turn
}
