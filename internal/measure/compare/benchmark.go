package compare

import (
	"context"
	"maps"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

const (
	// firstLook is the short pairs against which a long one can be held.
	firstLook = 5
	// fewestLong is the long pairs that a rare cost gets even past its time. Fewer could show it, but not prove it.
	fewestLong = 6
	// mostPairs keeps the saved samples within what a result file may hold.
	mostPairs = 9000
	// freeStart is the part of a process's start that counts against a benchmark's time. The rest is set-up.
	freeStart = 50 * time.Millisecond
)

// A benchmark is the measuring of one. Short pairs give a precise ratio soon. But they miss a cost that comes
// seldom or builds up, so a pair as long as go test's must bear them out. For as long as none does, only long pairs count.
type benchmark struct {
	job         *job
	name        compare.Name
	pace        *pacer
	short, long [][2]testbin.Result
	spent       time.Duration
	ripe        bool // the short pairs have had an answer
	done        bool
	failed      bool
}

func metrics(pairs [][2]testbin.Result) (all []compare.Pair) {
	for _, pair := range pairs {
		all = append(all, metricsOf(pair))
	}
	return all
}

// counted returns the pairs that give the time, and those that give the allocations.
func (b *benchmark) counted() (time, allocations [][2]testbin.Result) {
	switch {
	case len(b.short) == 0:
		return nil, nil
	case b.pace.allLong() && b.long == nil:
		return b.short, b.short
	case b.long == nil && compare.SameAllocations(metricsOf(b.short[0]), b.pace.two):
		return b.short, b.short
	case b.long == nil:
		return b.short, nil
	case b.doubted():
		return b.long, b.long
	case compare.SameAllocations(metricsOf(b.short[0]), metricsOf(b.long[0])):
		return b.short, b.short
	}
	return b.short, b.long
}

func (b *benchmark) doubted() bool { return compare.Contradict(metrics(b.long), metrics(b.short)) }

func (b *benchmark) pairs() compare.Pairs {
	time, allocations := b.counted()
	return compare.Pairs{
		Name: b.name, Layouts: b.job.Layouts, All: metrics(time), Allocations: metrics(allocations),
		Brief: b.long == nil && !b.pace.allLong(), Spent: b.spent,
	}
}

// step takes one pair, and returns each side's failure.
func (b *benchmark) step(ctx context.Context, limit time.Duration) [2]error {
	// Long pairs are dear, so they wait until the short ones have an answer. They may need half of the time.
	enough := b.ripe || len(b.short) > 0 && b.spent > limit/4
	long, list := enough && (b.long == nil && !b.pace.allLong() || b.doubted()), &b.short
	if long {
		list = &b.long
	}
	binaries, errs := b.job.layout(ctx, len(*list)%b.job.Layouts)
	if errs != [2]error{} {
		return errs
	}
	run := func(n int) ([2]testbin.Result, [2]error) {
		return testbin.RunPair(ctx, binaries, b.name.Benchmark, n, b.pace.turns())
	}
	n := b.pace.next(long)
	pair, errs := run(n)
	if errs != [2]error{} {
		return errs
	}
	keep := b.pace.learn(pair, long)
	for _, r := range pair {
		b.spent += max(0, r.Ran-max(0, b.pace.start-freeStart))
	}
	if keep && b.pace.timedSetUp > 0 && n > 2 { // measured anew for each pair, so that its noise is in the interval
		two, errs := run(2)
		if errs != [2]error{} {
			return errs
		}
		for side, r := range pair {
			r.Metrics[results.TimeUnit] = float64(max(r.Timed()-two[side].Timed(), r.Timed()/100)) / float64(n-2)
		}
	}
	if keep {
		*list = append(*list, pair)
	}
	late := len(b.short) > 0 && b.spent+(pair[0].Timed()+pair[1].Timed())/2 >= limit && b.spent > limit/2
	b.done = late && (len(b.long) >= fewestLong || !b.doubted()) || len(b.short) == mostPairs
	return errs
}

// samples returns what a side's file holds. Allocations that come from other pairs than the time have lines of their own.
func (b *benchmark) samples(side int) (all []results.Sample) {
	time, allocations := b.counted()
	apart := len(allocations) == 0 || &time[0] != &allocations[0]
	add := func(pairs [][2]testbin.Result, ofAllocations bool) {
		for _, pair := range pairs {
			s := pair[side].Sample
			s.Metrics = maps.Clone(s.Metrics)
			maps.DeleteFunc(s.Metrics, func(unit string, _ float64) bool { return apart && compare.OfAllocations(unit) != ofAllocations })
			all = append(all, s)
		}
	}
	if add(time, false); apart {
		add(allocations, true)
	}
	return all
}
