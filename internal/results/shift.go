package results

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A shift is a difference, or on logarithms a ratio, at any confidence. From enough pairs it is the median
// that [Ratio] takes. But ranks cannot give a few samples the confidence that a hundred comparisons need
// to hold together, so there it is a mean, with Student's interval.

// MinShiftSamples is the fewest samples of each side that give a shift an interval.
const MinShiftSamples = 5

// around returns Student's interval, which misses the truth with probability alpha.
func around(value, standardError, freedom, alpha float64) Estimate {
	margin := 0.0
	if standardError > 0 {
		margin = standardError * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-alpha/2)
	}
	return Estimate{Value: value, Interval: &Interval{Low: value - margin, High: value + margin}}
}

// PairedShift estimates the typical contrast of a pair, from the contrasts of each layout.
func PairedShift(layouts [][]float64, alpha float64) Estimate {
	const fewRanks = 20 // ranks of fewer values give a wide interval, or none
	switch {
	case len(layouts) > 1:
		return meanOfMedians(layouts, alpha)
	case len(layouts[0]) < fewRanks:
		return meanOfMedians(slices.Collect(slices.Chunk(layouts[0], 1)), alpha)
	}
	return medianAt(layouts[0], 1-alpha)
}

// meanOfMedians estimates from groups, whose members may share an error such as a lucky layout.
// The medians shed interruptions, and their spread holds both the noise and the luck.
func meanOfMedians(groups [][]float64, alpha float64) Estimate {
	var medians []float64
	for _, g := range groups {
		if len(g) > 0 {
			medians = append(medians, Median(g).Value)
		}
	}
	n := float64(len(medians))
	const fewestPairs = 3 // a pair's contrast has no drift in it, so fewer will do than of unpaired samples
	if n < fewestPairs {
		return Estimate{Value: Median(medians).Value}
	}
	mean, deviation := stat.MeanStdDev(medians, nil)
	return around(mean, stat.StdErr(deviation, n), n-1, alpha)
}

// UnpairedShift estimates after less before from unpaired samples. It is Yuen's method:
// Welch's interval, for means that leave out the highest and the lowest fifth.
func UnpairedShift(before, after []float64, alpha float64) Estimate {
	if min(len(before), len(after)) < MinShiftSamples {
		return Estimate{Value: Median(after).Value - Median(before).Value}
	}
	b, a := trim(before), trim(after)
	variance := a.variance + b.variance
	freedom := variance * variance / (a.variance*a.variance/a.freedom + b.variance*b.variance/b.freedom)
	return around(a.mean-b.mean, math.Sqrt(variance), freedom, alpha)
}

type trimmed struct{ mean, variance, freedom float64 } // the variance is the mean's

func trim(values []float64) trimmed {
	sorted := slices.Sorted(slices.Values(values))
	cut := len(sorted) / 5
	kept := sorted[cut : len(sorted)-cut]
	for i, v := range sorted {
		sorted[i] = min(max(v, kept[0]), kept[len(kept)-1])
	}
	n, h := float64(len(sorted)), float64(len(kept))
	return trimmed{stat.Mean(kept, nil), stat.Variance(sorted, nil) * (n - 1) / (h * (h - 1)), h - 1}
}
