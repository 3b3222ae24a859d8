package compare

import (
	"math"
	"slices"

	"github.com/fencebench/fencebench/internal/results"
)

// A Pair is the metrics of two turns that ran one after the other: before's, then after's, whichever ran first.
type Pair [2]map[string]float64

// Pairs are all the pairs of one benchmark.
type Pairs struct {
	Name Name
	// Layouts is the number of code layouts, at least 1. Pair i ran in layout i % Layouts.
	Layouts   int
	OneThread bool
	All       []Pair
}

// looks are the numbers of pairs at which measuring may stop early. They share looksShare of a
// benchmark's chance of an error. The rest is for the one look that follows when its time is up.
var looks = []int{20, 50, 100, 170, 270, 420, 650, 1000, 1500, 2300}

const looksShare = 0.4

func (p Pairs) atLook() bool { return slices.Contains(looks, len(p.All)) }

func (p Pairs) alpha(benchmarks int) float64 {
	alpha := falseAlarms / float64(benchmarks)
	if p.atLook() {
		return alpha * looksShare / float64(len(looks))
	}
	return alpha * (1 - looksShare)
}

// Compare judges the time, and then any allocations, as one of so many benchmarks. There must be a pair.
func (p Pairs) Compare(benchmarks int) []Comparison {
	all := []Comparison{p.compareTime(benchmarks)}
	all[0].OneThread = p.OneThread
	for _, unit := range allocationUnits {
		if sides, layouts := p.collect(unit, func(before, after float64) float64 { return after - before }); allocates(sides[0], sides[1]) {
			all = append(all, describe(p.Name, unit, sides[0], sides[1]).withDifference(results.PairedShift(layouts, p.alpha(benchmarks))))
		}
	}
	return all
}

func allocates(before, after []float64) bool {
	return len(before) > 0 && len(after) > 0 && max(results.Median(before).Value, results.Median(after).Value) > 0
}

// compareTime takes the most exact unit that a third of the pairs, or plenty of them, have on both sides.
func (p Pairs) compareTime(benchmarks int) Comparison {
	const plenty = 20
	for _, unit := range []string{results.CyclesUnit, results.SharedCyclesUnit, results.TimeUnit} {
		sides, layouts := p.collect(unit, func(before, after float64) float64 { return math.Log(after / before) })
		if n := len(sides[0]); 3*n >= len(p.All) || n >= plenty {
			return describe(p.Name, unit, sides[0], sides[1]).withLogRatio(results.PairedShift(layouts, p.alpha(benchmarks)))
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

// Decided reports whether measuring may stop, for one of so many benchmarks.
// With a limit in percent, it must also be known on which side of that the benchmark lies.
func (p Pairs) Decided(benchmarks int, failAbove *float64) bool {
	if !p.atLook() {
		return false
	}
	c := p.compareTime(benchmarks)
	if c.Verdict == Inconclusive {
		return false
	}
	value, low, high, least := c.Ratio.Value, c.Ratio.Interval.Low, c.Ratio.Interval.High, resolutionOf(c.Unit).least
	if failAbove != nil {
		if limit := 1 + max(*failAbove/100, least); low <= limit && limit <= high {
			return false
		}
	}
	if c.Verdict == Same { // unless a small change is about to show
		return math.Abs(value-1) <= least
	}
	// The size of a change is wanted too: to within a half of itself, and a tenth of the time.
	return math.Log(high/value) <= min(math.Abs(math.Log(value))/2, 0.1)
}
