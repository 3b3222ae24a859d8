package change

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/fencebench/fencebench/internal/results"
)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// around returns Student's interval, which misses the truth with probability alpha.
func around(value, standardError, freedom, alpha float64) results.Estimate {
	margin := 0.0
	if standardError > 0 {
		margin = standardError * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-alpha/2)
	}
	return results.Estimate{Value: value, Interval: &results.Interval{Low: value - margin, High: value + margin}}
}

// ofPairs estimates the typical contrast of a pair, from the contrasts of each layout.
func ofPairs(layouts [][]float64, alpha float64) results.Estimate {
	const fewRanks = 20 // ranks of fewer values give a wide interval, or none
	switch {
	case len(layouts) > 1:
		return meanOfMedians(layouts, alpha)
	case len(layouts[0]) < fewRanks:
		return meanOfMedians(slices.Collect(slices.Chunk(layouts[0], 1)), alpha)
	}
	return rankedMedian(layouts[0], alpha)
}

// rankedMedian has the sign test's interval, which asks nothing of the noise but that each side was as likely to meet it.
func rankedMedian(values []float64, alpha float64) results.Estimate {
	sorted, e := slices.Sorted(slices.Values(values)), results.Estimate{Value: median(values)}
	coins := distuv.Binomial{N: float64(len(sorted)), P: 0.5}
	if rank := sort.Search(len(sorted)/2, func(k int) bool { return coins.CDF(float64(k)) > alpha/2 }); rank > 0 {
		e.Interval = &results.Interval{Low: sorted[rank-1], High: sorted[len(sorted)-rank]}
	}
	return e
}

// meanOfMedians estimates from groups, whose members may share an error such as a lucky layout.
// The medians shed interruptions, and their spread holds both the noise and the luck.
func meanOfMedians(groups [][]float64, alpha float64) results.Estimate {
	var medians []float64
	for _, g := range groups {
		if len(g) > 0 {
			medians = append(medians, median(g))
		}
	}
	n := float64(len(medians))
	if n < MinSamples {
		return results.Estimate{Value: median(medians)}
	}
	mean, deviation := stat.MeanStdDev(medians, nil)
	return around(mean, stat.StdErr(deviation, n), n-1, alpha)
}

// trimmedDifference estimates after less before from unpaired samples. It is Yuen's method:
// Welch's interval, for means that leave out the highest and the lowest fifth.
func trimmedDifference(before, after []float64, alpha float64) results.Estimate {
	if min(len(before), len(after)) < MinSamples {
		return results.Estimate{Value: median(after) - median(before)}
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
