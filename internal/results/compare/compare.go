// Package compare decides whether benchmarks differ between two versions of a program.
//
// A comparison may look at its samples many times, and may hold a hundred benchmarks. Both would
// multiply false alarms, so the 5% chance of an error is divided among the benchmarks, and each
// benchmark's part among its looks (Bonferroni's rule). All intervals of time then hold together.
package compare

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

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
	Undecided   []Open       `json:"undecided,omitempty"`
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
	// New is set if the old side has no such benchmark, so that a gate misses nothing.
	New bool `json:"-"`
}

// covers reports whether the problem is that of the benchmark, or of what holds it.
func (p Problem) covers(name Name) bool {
	return p.Package == name.Package && (p.Benchmark == "" || strings.HasPrefix(name.Benchmark+"/", p.Benchmark+"/"))
}

// A Verdict says how after stands to before. For what is not a time, Slower means worse.
type Verdict string

// The verdicts.
const (
	Slower       Verdict = "slower"
	Faster       Verdict = "faster"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
	Changed      Verdict = "changed" // in a unit whose better direction is unknown
)

// A Comparison is one benchmark in one unit.
type Comparison struct {
	Name
	Unit    string  `json:"unit"`
	Verdict Verdict `json:"verdict"`
	// Ratio is after ÷ before. It is nil if before is zero.
	Ratio   *results.Estimate `json:"ratio,omitempty"`
	Before  float64           `json:"before"`  // the median
	After   float64           `json:"after"`   // that, times the ratio
	Samples int               `json:"samples"` // of the side that has fewer
	// Unchanged is set if the sides have the same code and data, and so were not measured.
	Unchanged bool `json:"unchanged,omitempty"`
	// Brief is set if it never ran for as long as under go test, so that a rare cost may be missing.
	Brief bool `json:"brief,omitempty"`

	spent time.Duration
}

// Unchanged returns the comparison of a benchmark with itself.
func Unchanged(name Name) Comparison {
	return Comparison{Name: name, Unit: results.TimeUnit, Verdict: Same, Unchanged: true, Ratio: &results.Estimate{Value: 1, Interval: &results.Interval{Low: 1, High: 1}}}
}

// The units of allocation.
const (
	BytesUnit  = "B/op"
	AllocsUnit = "allocs/op"
)

var (
	allocationUnits = []string{BytesUnit, AllocsUnit}
	timeUnits       = []string{results.CyclesUnit, results.SharedCyclesUnit, results.TimeUnit} // the most exact first
	// A cost is a time or a size, or is counted for each operation. A rate is counted for each second.
	costUnits, rateUnits = regexp.MustCompile(`(^|[-_])(ns|[uµ]s|ms|s|sec|B|bytes)(/\w+)?$|/op$`), regexp.MustCompile(`/s(ec)?$`)
)

// OfAllocations reports whether the unit counts allocations.
func OfAllocations(unit string) bool { return slices.Contains(allocationUnits, unit) }

// IsStandard reports whether package testing itself gives the unit.
func IsStandard(unit string) bool {
	return unit == results.TimeUnit || unit == "MB/s" || OfAllocations(unit)
}

// OfTime reports whether the comparison is the benchmark's time, which is what a gate judges.
func (c Comparison) OfTime() bool { return slices.Contains(timeUnits, c.Unit) }

// ownUnits returns those that a benchmark has added.
func ownUnits[V any](metrics map[string]V) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(metrics)), func(unit string) bool { return IsStandard(unit) || slices.Contains(timeUnits, unit) })
}

// directed turns a verdict on a unit's size into one on its merit.
func (c Comparison) directed() Comparison {
	switch {
	case c.Verdict != Slower && c.Verdict != Faster:
	case rateUnits.MatchString(c.Unit):
		c.Verdict = map[Verdict]Verdict{Slower: Faster, Faster: Slower}[c.Verdict]
	case !costUnits.MatchString(c.Unit):
		c.Verdict = Changed
	}
	return c
}

const falseAlarms = 0.05

// among estimates a log ratio for one of so many benchmarks. Any of them can show a change by chance, so they share alpha.
// But a regression passes only if its own interval misses, so an upper end that shows no gain need not allow for the others.
func among(benchmarks int, alpha float64, estimate func(alpha float64) results.Estimate) results.Estimate {
	e := estimate(alpha / float64(benchmarks))
	if e.Interval != nil && e.Interval.High > 0 {
		e.Interval.High = max(0, estimate(alpha).Interval.High)
	}
	return e
}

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
	c.Verdict, c.After = resolutionOf(c.Unit).verdict(c.Ratio.Interval), c.Before*c.Ratio.Value
	return c
}

// withDifference judges a count, which may be zero and so has no logarithm.
func (c Comparison) withDifference(e results.Estimate) Comparison {
	c.After = c.Before + e.Value
	if c.Before > 0 {
		c.Ratio = new(e.Map(func(x float64) float64 { return max(0, 1+x/c.Before) }))
	}
	switch in := e.Interval; {
	case in == nil && OfAllocations(c.Unit): // a count has so little noise that one pair tells
		c.Verdict = map[bool]Verdict{true: Slower, false: Faster}[e.Value > 0]
		if sameCount(c.Unit, c.Before, c.After) {
			c.Verdict = Same
		}
	case c.Before > 0:
		c.Verdict = resolutionOf(c.Unit).verdict(c.Ratio.Interval)
	case in != nil && in.Low > 0:
		c.Verdict = Slower
	case in != nil && in.High < 0:
		c.Verdict = Faster
	case in != nil && in.Low == 0 && in.High == 0:
		c.Verdict = Same
	default:
		c.Verdict = Inconclusive
	}
	return c.directed()
}

// sameCount allows for what the runtime allocates for itself, and for a pool's luck with collections.
func sameCount(unit string, a, b float64) bool {
	const share, bytes = 0.05, 4
	return math.Abs(a-b) <= share*max(a, b) || unit == BytesUnit && math.Abs(a-b) <= bytes
}
