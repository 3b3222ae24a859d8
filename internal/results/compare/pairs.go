package compare

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/results"
)

// A Pair is the metrics of two runs that met the same machine: before's, then after's.
type Pair [2]map[string]float64

// Pairs are all the pairs of one benchmark.
type Pairs struct {
	Name Name
	// Layouts is the number of code layouts, at least 1. Pair i ran in layout i % Layouts.
	Layouts     int
	All         []Pair
	Allocations []Pair // the same, or longer ones if allocations depend on the length
	Brief       bool   // as in [Comparison]
	Spent       time.Duration
}

// looks are the numbers of pairs at which measuring may stop early. They share looksShare of a
// benchmark's chance of an error. The rest is for the one look that follows when its time is up.
var looks = []int{3, 5, 10, 16, 32, 48, 80, 128, 256, 1024}

const looksShare = 0.4

// AtLook reports whether measuring may stop at this number of pairs.
func (p Pairs) AtLook() bool { return slices.Contains(looks, len(p.All)) }

func (p Pairs) alpha(benchmarks int) float64 {
	alpha := falseAlarms / float64(benchmarks)
	if p.AtLook() {
		return alpha * looksShare / float64(len(looks))
	}
	return alpha * (1 - looksShare)
}

// Compare judges the time, then any allocations, and then the benchmark's own units, as one of so many benchmarks. There must be a pair.
func (p Pairs) Compare(benchmarks int) []Comparison {
	all := []Comparison{p.compareTime(benchmarks)}
	if all[0].Brief, all[0].spent = p.Brief, p.Spent; p.Brief && all[0].Verdict != Slower {
		all[0].Verdict = Inconclusive
	}
	for _, unit := range append(slices.Clone(allocationUnits), ownUnits(p.All[0][1])...) {
		from := p
		if OfAllocations(unit) {
			from.All = p.Allocations
		}
		if sides, layouts := from.collect(unit, func(before, after float64) float64 { return after - before }); isUsed(sides[0], sides[1]) {
			all = append(all, describe(p.Name, unit, sides[0], sides[1]).withDifference(results.PairedShift(layouts, p.alpha(benchmarks))))
		}
	}
	return all
}

// SameAllocations reports whether two pairs of different lengths allocated alike.
func SameAllocations(a, b Pair) bool {
	return !slices.ContainsFunc(allocationUnits, func(unit string) bool {
		return !sameCount(unit, a[0][unit], b[0][unit]) || !sameCount(unit, a[1][unit], b[1][unit])
	})
}

// Contradict reports whether every long pair lies clearly on one side of the short ones.
// Noise soon puts one on the other side, and a cost that only long runs have does not.
func Contradict(long, short []Pair) bool {
	const clearly = 0.02 // the reach of the verdict Same
	if len(long) == 0 {
		return false
	}
	logRatios := func(pairs []Pair) (all []float64) {
		for _, pair := range pairs {
			all = append(all, math.Log(Pairs{Layouts: 1, All: []Pair{pair}}.compareTime(1).Ratio.Value))
		}
		return all
	}
	longs, shorts := logRatios(long), logRatios(short)
	usual := cmp.Or(results.Median(shorts).Interval, &results.Interval{Low: slices.Min(shorts), High: slices.Max(shorts)})
	return slices.Min(longs) > usual.High+clearly || slices.Max(longs) < usual.Low-clearly
}

// Excess returns by how much the ratio seems to be over any limit, in half-widths of its interval.
func (p Pairs) Excess(failAbove *float64) float64 {
	c, allowed := p.compareTime(1), 1+resolutionOf(results.TimeUnit).same
	if failAbove != nil {
		allowed = limit(*failAbove, c.Unit)
	}
	halfWidth := 1.0 // for want of an interval
	if in := c.Ratio.Interval; in != nil {
		halfWidth = max(math.Log(in.High/c.Ratio.Value), resolutionOf(c.Unit).least)
	}
	return math.Log(c.Ratio.Value/allowed) / halfWidth
}

func isUsed(before, after []float64) bool {
	return len(before) > 0 && len(after) > 0 && (results.Median(before).Value != 0 || results.Median(after).Value != 0)
}

// compareTime takes the most exact unit that a third of the pairs, or plenty of them, have on both sides.
func (p Pairs) compareTime(benchmarks int) Comparison {
	const plenty = 20
	for _, unit := range timeUnits {
		sides, layouts := p.collect(unit, func(before, after float64) float64 { return math.Log(after / before) })
		if n := len(sides[0]); 3*n >= len(p.All) || n >= plenty {
			shift := func(alpha float64) results.Estimate { return results.PairedShift(layouts, alpha) }
			return describe(p.Name, unit, sides[0], sides[1]).withLogRatio(among(benchmarks, p.alpha(1), shift))
		}
	}
	panic("compare: pairs without a time")
}

// collect returns each side's values from the pairs that have the unit, and those pairs' contrasts by layout.
func (p Pairs) collect(unit string, contrast func(before, after float64) float64) (sides [2][]float64, layouts [][]float64) {
	layouts = make([][]float64, p.Layouts)
	for i, pair := range p.All {
		before, inBefore := metric(pair[0], unit)
		after, inAfter := metric(pair[1], unit)
		if x := contrast(before, after); inBefore && inAfter && !math.IsNaN(x) && !math.IsInf(x, 0) {
			sides[0], sides[1] = append(sides[0], before), append(sides[1], after)
			layouts[i%p.Layouts] = append(layouts[i%p.Layouts], x)
		}
	}
	return sides, layouts
}

// metric lets cycles on a free core stand among those on a shared one, where they are the best case.
func metric(metrics map[string]float64, unit string) (float64, bool) {
	value, ok := metrics[unit]
	if !ok && unit == results.SharedCyclesUnit {
		value, ok = metrics[results.CyclesUnit]
	}
	return value, ok
}

// RulesOut reports whether there is a limit, and a gate needs no more pairs to pass the benchmark.
func (p Pairs) RulesOut(benchmarks int, failAbove *float64) bool {
	if failAbove == nil || p.Brief || !p.AtLook() {
		return false
	}
	c := p.compareTime(benchmarks)
	return c.Ratio.Interval != nil && c.Ratio.Interval.High <= limit(*failAbove, c.Unit)
}

// Decided reports whether measuring may stop, for one of so many benchmarks.
// With a limit in percent, it must also be known on which side of that the benchmark lies.
func (p Pairs) Decided(benchmarks int, failAbove *float64) bool {
	if !p.AtLook() {
		return false
	}
	c := p.compareTime(benchmarks)
	if c.Verdict == Inconclusive {
		return false
	}
	value, low, high, least := c.Ratio.Value, c.Ratio.Interval.Low, c.Ratio.Interval.High, resolutionOf(c.Unit).least
	if failAbove != nil && low <= limit(*failAbove, c.Unit) && limit(*failAbove, c.Unit) < high {
		return false
	}
	// Short runs can hide a cost, or magnify a small one. They do not make up a slow-down of this size.
	const glaring = 1.5
	if p.Brief && (low < glaring || p.Allocations == nil) {
		return false
	}
	if c.Verdict == Same { // unless a small change is about to show
		return failAbove != nil || math.Abs(value-1) <= least
	}
	// The size of a change is wanted too: to within a half of itself, or a quarter of a large one.
	size := math.Abs(math.Log(value))
	return math.Log(high/value) <= min(size/2, max(0.1, size/4))
}
