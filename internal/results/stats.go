package results

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"
)

const (
	confidence = 0.95
	// MinSamples is the fewest samples that give a median a 95% interval.
	MinSamples = 6
	// minUnpaired is enough where two cases' intervals are combined, so that JMH's default of five iterations gets one.
	minUnpaired = 5
)

// An Estimate is a value with its 95% interval, if there were samples enough for one.
type Estimate struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval,omitempty"`
}

// An Interval holds the true value with 95% confidence.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Map carries the estimate to another scale. f must not change direction.
func (e Estimate) Map(f func(float64) float64) Estimate {
	out := Estimate{Value: f(e.Value)}
	if e.Interval != nil {
		a, b := f(e.Interval.Low), f(e.Interval.High)
		out.Interval = &Interval{min(a, b), max(a, b)}
	}
	return out
}

// Median returns the median and its distribution-free interval, as benchstat does.
func Median(values []float64) Estimate {
	e := medianAt(values, confidence)
	if len(values) < MinSamples {
		e.Interval = nil
	}
	return e
}

// medianAt falls back on the range of the values where they are too few for the confidence.
func medianAt(values []float64, confidence float64) Estimate {
	s := benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds), confidence)
	if len(s.Warnings) > 0 && len(values) > 0 {
		s.Lo, s.Hi = slices.Min(values), slices.Max(values)
	}
	return Estimate{s.Center, &Interval{s.Lo, s.Hi}}
}

// MeanMedian returns the geometric mean of the cases' medians.
func MeanMedian(cases [][]float64) float64 {
	medians := make([]float64, len(cases))
	for i, values := range cases {
		medians[i] = Median(values).Value
	}
	return stat.GeometricMean(medians, nil)
}

// Ratio divides the geometric mean of one side by the other's. If paired, the n-th samples of all
// cases were taken together, and the result is the median of the rounds' ratios. Otherwise it is a ratio of medians.
func Ratio(over, under [][]float64, paired bool) Estimate {
	return ratioAt(over, under, paired, confidence)
}

func ratioAt(over, under [][]float64, paired bool, confidence float64) Estimate {
	weights := slices.Concat(
		slices.Repeat([]float64{1 / float64(len(over))}, len(over)),
		slices.Repeat([]float64{-1 / float64(len(under))}, len(under)))
	return weightedSum(slices.Concat(over, under), weights, paired, confidence, logarithmic)
}

// Difference subtracts b from a, round by round if they are paired.
func Difference(a, b []float64, paired bool) Estimate {
	return weightedSum([][]float64{a, b}, []float64{1, -1}, paired, confidence, linear)
}

// LowestRatio is the least of the ratios of each case of over to under.
func LowestRatio(over, under [][]float64, paired bool) Estimate {
	ratios := make([][2][][]float64, len(over))
	for i := range over {
		ratios[i] = [2][][]float64{under, over[i : i+1]}
	}
	return highestRatio(ratios, paired).Map(func(v float64) float64 { return 1 / v })
}

// Spread divides the highest of the cases by the lowest.
func Spread(cases [][]float64, paired bool) Estimate {
	var ratios [][2][][]float64
	for _, i := range extremes(cases, 1) {
		for _, j := range extremes(cases, -1) {
			ratios = append(ratios, [2][][]float64{cases[i : i+1], cases[j : j+1]})
		}
	}
	return highestRatio(ratios, paired)
}

// Peak divides the highest of the cases by the median one.
func Peak(cases [][]float64, paired bool) Estimate {
	middle := ranked(cases, 1)[len(cases)/2]
	var ratios [][2][][]float64
	for _, i := range extremes(cases, 1) {
		ratios = append(ratios, [2][][]float64{cases[i : i+1], cases[middle : middle+1]})
	}
	return highestRatio(ratios, paired)
}

// extremes returns the indices of the cases that could be the highest, or with a sign of -1 the lowest.
// It keeps a few dozen at most, so that the time for a spread grows linearly.
func extremes(cases [][]float64, sign float64) []int {
	const most = 32
	return ranked(cases, sign)[:min(most, len(cases))]
}

// ranked returns the cases' indices from the highest median down, or with a sign of -1 from the lowest up.
func ranked(cases [][]float64, sign float64) []int {
	indices, medians := make([]int, len(cases)), make([]float64, len(cases))
	for i, values := range cases {
		indices[i], medians[i] = i, sign*Median(values).Value
	}
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(medians[j], medians[i]) })
	return indices
}

// highestRatio returns the greatest of several ratios. Noise alone lifts the greatest of many,
// so the lower end takes each ratio at a confidence that holds for all of them at once.
func highestRatio(ratios [][2][][]float64, paired bool) Estimate {
	highest := Estimate{Interval: &Interval{}}
	for _, sides := range ratios {
		e := Ratio(sides[0], sides[1], paired)
		if highest.Value = max(highest.Value, e.Value); e.Interval == nil || highest.Interval == nil {
			highest.Interval = nil
			continue
		}
		strict := ratioAt(sides[0], sides[1], paired, 1-(1-confidence)/float64(len(ratios)))
		highest.Interval = &Interval{max(highest.Interval.Low, strict.Interval.Low), max(highest.Interval.High, e.Interval.High)}
	}
	return highest
}

// A scale is the one on which values are added.
type scale struct{ to, from func(float64) float64 }

var (
	linear      = scale{func(v float64) float64 { return v }, func(v float64) float64 { return v }}
	logarithmic = scale{func(v float64) float64 { return math.Log(max(v, tiny)) }, math.Exp}
)

// tiny stands for zero in a ratio, so that the result stays finite.
const tiny = 1e-30

func weightedSum(cases [][]float64, weights []float64, paired bool, confidence float64, s scale) Estimate {
	rounds := math.MaxInt // a case that failed has only the first rounds
	for _, values := range cases {
		rounds = min(rounds, len(values))
	}
	if paired {
		sums := make([]float64, rounds)
		for round := range sums {
			for i, values := range cases {
				sums[round] += weights[i] * s.to(values[round])
			}
			sums[round] = s.from(sums[round])
		}
		e := medianAt(sums, confidence)
		if rounds < MinSamples {
			e.Interval = nil
		}
		return e
	}
	// Independent errors add as squares. This is Zou and Donner's method of variance estimates recovery.
	var sum, below, above float64
	for i, values := range cases {
		m := medianAt(values, confidence)
		term, a, b := weights[i]*s.to(m.Value), weights[i]*s.to(m.Interval.Low), weights[i]*s.to(m.Interval.High)
		sum, below, above = sum+term, math.Hypot(below, term-min(a, b)), math.Hypot(above, max(a, b)-term)
	}
	if rounds < minUnpaired {
		return Estimate{Value: sum}.Map(s.from)
	}
	return Estimate{sum, &Interval{sum - below, sum + above}}.Map(s.from)
}
