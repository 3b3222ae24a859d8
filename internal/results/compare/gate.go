package compare

import (
	"math"
	"slices"
	"time"
)

// limit returns the ratio that a gate allows. No measurement can rule out less than the resolution.
func limit(failAbove float64, unit string) float64 {
	return 1 + max(failAbove/100, resolutionOf(unit).least)
}

// Regressions returns the comparisons that are shown to be slower by more than FailAbove.
func (r *Report) Regressions() []Comparison {
	return slices.DeleteFunc(slices.Clone(r.Comparisons), func(c Comparison) bool { return !r.isOver(c) })
}

func (r *Report) isOver(c Comparison) bool {
	return r.FailAbove != nil && c.OfTime() && c.Verdict == Slower && c.Ratio.Interval.Low > limit(*r.FailAbove, c.Unit)
}

// Failed reports whether the new side has a failure.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Failures, func(p Problem) bool { return p.Side == After })
}

// A Cause is why the limit is not ruled out for a benchmark.
type Cause string

// The causes.
const (
	Wide      Cause = "inconclusive"
	TooBrief  Cause = "measured too briefly"
	Gone      Cause = "renamed or removed"
	NewSkip   Cause = "not measured on the new side"
	NoBase    Cause = "without a result on the old side"
	Unreached Cause = "not reached"
)

// NotReached is the reason of a benchmark, or a package, for which no time was left.
const NotReached = "the time ran out first"

// An Open is a benchmark of the old side for which the limit is neither passed nor ruled out.
type Open struct {
	Name
	Cause Cause `json:"cause"`
	// Seconds is about the time for this benchmark that would settle it, or 0 if that is unknown.
	Seconds float64 `json:"seconds,omitempty"`
}

// Settle lists what is undecided, once the report has all else.
func (r *Report) Settle() {
	if r.Undecided = nil; r.FailAbove == nil {
		return
	}
	add := func(name Name, cause Cause, needs time.Duration) {
		r.Undecided = append(r.Undecided, Open{name, cause, needs.Seconds()})
	}
	for _, c := range r.Comparisons {
		switch bound := limit(*r.FailAbove, c.Unit); {
		case !c.OfTime() || r.isOver(c):
		case c.Ratio.Interval == nil:
			add(c.Name, Wide, 4*c.spent)
		case c.Brief:
			add(c.Name, TooBrief, c.spent+longPair)
		case c.Ratio.Interval.High > bound:
			// An interval narrows with the root of the time, and half as much again allows for chance.
			const chance, most = 1.5, 1000
			times := math.Log(c.Ratio.Interval.High/c.Ratio.Value) / math.Log(bound/c.Ratio.Value)
			add(c.Name, Wide, time.Duration(float64(c.spent)*min(most, chance*times*times)))
		}
	}
	for _, name := range r.OnlyBefore {
		add(name, Gone, 0)
	}
	has := func(problems []Problem, side Side, name Name) bool {
		return slices.ContainsFunc(problems, func(p Problem) bool { return p.Side == side && p.covers(name) })
	}
	for _, p := range r.Skipped {
		if p.Reason == NotReached {
			add(p.Name, Unreached, 0)
		} else if p.Side == After && !has(r.Skipped, Before, p.Name) && !p.New {
			add(p.Name, NewSkip, 0)
		}
	}
	for _, p := range r.Failures {
		if p.Side == Before && !has(r.Failures, After, p.Name) {
			add(p.Name, NoBase, 0)
		}
	}
}

// longPair is about what a run of each side takes at go test's length.
const longPair = 3 * time.Second
