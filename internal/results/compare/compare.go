// Package compare decides whether benchmarks differ between two versions of a program.
//
// A comparison may look at its samples many times, and may hold a hundred benchmarks. Both would
// multiply false alarms, so the 5% chance of an error is divided among the benchmarks, and each
// benchmark's part among its looks (Bonferroni's rule). All intervals of time then hold together.
package compare

import (
	"math"
	"slices"

	"github.com/fencebench/fencebench/internal/results"
)

// A Report holds every comparison of two versions.
type Report struct {
	Before      string       `json:"before"`
	After       string       `json:"after"`
	FailAbove   *float64     `json:"fail_above_percent,omitempty"`
	Comparisons []Comparison `json:"comparisons"`
	OnlyBefore  []Name       `json:"only_before,omitempty"`
	OnlyAfter   []Name       `json:"only_after,omitempty"`
	Skipped     []Problem    `json:"skipped,omitempty"`
	Failures    []Problem    `json:"failures,omitempty"`
	Warnings    []string     `json:"warnings,omitempty"`
}

// A Name is a benchmark's, with "Benchmark" and without the GOMAXPROCS suffix.
type Name struct {
	Package   string `json:"package,omitempty"`
	Benchmark string `json:"name,omitempty"`
}

// A Side is one of the two versions.
type Side string

// The sides.
const (
	Before Side = "before"
	After  Side = "after"
)

// Sides gives the order of every array of two.
var Sides = [2]Side{Before, After}

// A Problem kept a benchmark, or a whole package, from being compared.
type Problem struct {
	Name
	Side   Side   `json:"side"`
	Reason string `json:"reason"`
	Output string `json:"output,omitempty"`
}

// A Verdict says how after stands to before. For allocations, Slower means more.
type Verdict string

// The verdicts.
const (
	Slower       Verdict = "slower"
	Faster       Verdict = "faster"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
)

// A Comparison is one benchmark in one unit.
type Comparison struct {
	Name
	Unit    string  `json:"unit"`
	Verdict Verdict `json:"verdict"`
	// Ratio is after ÷ before. It is nil if before is zero.
	Ratio   *results.Estimate `json:"ratio,omitempty"`
	Before  float64           `json:"before"` // the median
	After   float64           `json:"after"`
	Samples int               `json:"samples"` // of the side that has fewer
	// OneThread is set if the benchmark has one goroutine, and so was given GOMAXPROCS=1.
	OneThread bool `json:"one_thread,omitempty"`
}

// The units of allocation.
const (
	BytesUnit  = "B/op"
	AllocsUnit = "allocs/op"
)

var allocationUnits = []string{BytesUnit, AllocsUnit}

// OfAllocations reports whether the comparison counts allocations, and not time.
func (c Comparison) OfAllocations() bool { return slices.Contains(allocationUnits, c.Unit) }

// Regressions returns the comparisons that are shown to be slower by more than FailAbove.
func (r *Report) Regressions() []Comparison {
	return slices.DeleteFunc(slices.Clone(r.Comparisons), func(c Comparison) bool {
		return r.FailAbove == nil || c.OfAllocations() || c.Verdict != Slower || c.Ratio.Interval.Low <= 1+*r.FailAbove/100
	})
}

const falseAlarms = 0.05

// A resolution keeps verdicts from resting on differences that no measurement can be trusted with.
type resolution struct {
	// least is the smallest change that counts. Two copies of one binary can differ by nearly so much.
	least float64
	// same is how far from 1 an interval may reach for the verdict Same.
	same float64
}

func resolutionOf(unit string) resolution {
	if unit == results.CyclesUnit || unit == results.SharedCyclesUnit {
		return resolution{least: 0.0025, same: 0.0075}
	}
	return resolution{least: 0.005, same: 0.02}
}

func (r resolution) verdict(ratio *results.Interval) Verdict {
	switch {
	case ratio == nil:
		return Inconclusive
	case ratio.Low > 1+r.least:
		return Slower
	case ratio.High < 1-r.least:
		return Faster
	case ratio.Low >= 1-r.same && ratio.High <= 1+r.same:
		return Same
	}
	return Inconclusive
}

func describe(name Name, unit string, before, after []float64) Comparison {
	return Comparison{Name: name, Unit: unit, Before: results.Median(before).Value, After: results.Median(after).Value, Samples: min(len(before), len(after))}
}

// withLogRatio judges a time by the logarithm of its ratio.
func (c Comparison) withLogRatio(e results.Estimate) Comparison {
	const widest = 100 // keeps the bounds finite
	c.Ratio = new(e.Map(func(x float64) float64 { return math.Exp(max(-widest, min(widest, x))) }))
	c.Verdict = resolutionOf(c.Unit).verdict(c.Ratio.Interval)
	return c
}

// withDifference judges a count, which may be zero and so has no logarithm.
func (c Comparison) withDifference(e results.Estimate) Comparison {
	switch {
	case c.Before > 0:
		c.Ratio = new(e.Map(func(x float64) float64 { return max(0, 1+x/c.Before) }))
		c.Verdict = resolutionOf(c.Unit).verdict(c.Ratio.Interval)
	case e.Interval != nil && e.Interval.Low > 0:
		c.Verdict = Slower
	default:
		c.Verdict = Inconclusive
	}
	return c
}
