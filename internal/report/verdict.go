package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// A Verdict is what one run says of one claim.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	NotReproduced Verdict = "not reproduced"
	Inconclusive  Verdict = "inconclusive"
	Skipped       Verdict = "skipped"
	NoVerdict     Verdict = "no verdict" // too few samples
)

// A Finding is a claim with each run's verdict.
type Finding struct {
	Claim      string      `json:"claim"`
	AtMost     bool        `json:"at_most"` // whether Threshold is a ceiling or a floor
	Threshold  float64     `json:"threshold"`
	PerElement bool        `json:"per_element,omitempty"` // whether the ratio is of the costs of one element
	Runs       []Judgement `json:"runs"`

	claim lab.Claim
}

// A Judgement is a verdict with its grounds.
type Judgement struct {
	Run     string            `json:"run"`
	Verdict Verdict           `json:"verdict"`
	Ratio   *results.Estimate `json:"ratio,omitempty"`
	Unit    string            `json:"unit,omitempty"` // of the samples behind Ratio
	Reason  string            `json:"reason,omitempty"`

	cpu string
}

// NewFinding returns the claim as a finding that no run has judged.
func NewFinding(c lab.Claim) Finding {
	return Finding{
		Claim: c.Statement, AtMost: c.Bound.Ceiling(), Threshold: cmp.Or(c.Threshold, lab.DefaultThreshold),
		PerElement: c.PerElement, claim: c,
	}
}

func findings(e lab.Experiment, runs []*results.Run) []Finding {
	out := make([]Finding, len(e.Claims))
	for i, c := range e.Claims {
		out[i] = NewFinding(c)
		for _, run := range runs {
			if c.PerElement {
				run = divided(run, e.Elements)
			}
			out[i].Runs = append(out[i].Runs, judge(c, run))
		}
	}
	return out
}

func judge(c lab.Claim, run *results.Run) Judgement {
	names := slices.Concat(c.Slow, c.Fast)
	unit := cmp.Or(c.Unit, run.CostUnit(names...))
	if reason := missing(names, unit, run); reason != "" {
		return Judgement{Run: run.Label, Verdict: Skipped, Reason: reason}
	}
	fewest := results.MinSamples
	for _, name := range names {
		fewest = min(fewest, len(run.Values(name, unit)))
	}
	ratio := run.Compare(names, unit, func(samples [][]float64, paired bool) results.Estimate {
		switch slow, fast := samples[:len(c.Slow)], samples[len(c.Slow):]; c.Bound {
		case lab.Flat:
			return results.Spread(slow, paired)
		case lab.NearMedian:
			return results.Peak(slow, paired)
		case lab.AllAtLeast:
			return results.LowestRatio(slow, fast, paired)
		default:
			return results.Ratio(slow, fast, paired)
		}
	})
	j := Judgement{Run: run.Label, Ratio: &ratio, Unit: unit, cpu: run.Fact(results.KeyCPU)}
	switch {
	case fewest < results.MinSamples:
		ratio.Interval = nil
		j.Verdict, j.Reason = NoVerdict, fmt.Sprintf("too few samples (%d of the %d needed)", fewest, results.MinSamples)
	case disturbed(run, unit, names...):
		j.Verdict, j.Reason = Inconclusive, "other work held up its cases; measure again on an idle machine"
	default:
		j.Verdict = NewFinding(c).side(*ratio.Interval)
	}
	return j
}

// side is the verdict rule: only an interval wholly on one side of the threshold decides.
func (f Finding) side(i results.Interval) Verdict {
	above, below := Reproduced, NotReproduced
	if f.AtMost {
		above, below = below, above
	}
	switch {
	case i.Low > f.Threshold:
		return above
	case i.High < f.Threshold:
		return below
	}
	return Inconclusive
}

// missing says why the run cannot judge a claim on these cases, or "" if it can.
// A case that failed late counts with the samples that it had by then.
func missing(names []string, unit string, run *results.Run) string {
	var absent []string
	for _, name := range names {
		switch samples := len(run.Values(name, unit)); {
		case run.Note(results.Failed, name) != "" && samples < results.MinSamples:
			return name + " failed"
		case run.Note(results.Skipped, name) != "":
			return name + " is skipped: " + run.Note(results.Skipped, name)
		case samples == 0:
			absent = append(absent, name)
		}
	}
	if absent == nil {
		return ""
	}
	return "the run lacks " + abridge(absent)
}

// Explain says in words what a verdict on this claim means.
func (f Finding) Explain(j Judgement) string {
	switch {
	case j.Reason != "":
		return "The reason: " + j.Reason + "."
	case j.Verdict == Reproduced:
		return f.claim.Because
	case j.Verdict == NotReproduced:
		sentences := []string{f.shortfall(*j.Ratio), f.claim.Otherwise}
		for _, maker := range slices.Sorted(maps.Keys(f.claim.OtherwiseOn)) {
			if strings.Contains(j.cpu, maker) {
				sentences = append(sentences, f.claim.OtherwiseOn[maker])
			}
		}
		return strings.Join(sentences, " ")
	}
	return "The interval includes the threshold, so this run cannot tell. More rounds or a quieter machine may decide it."
}

// shortfall says what the run found in place of the claim.
func (f Finding) shortfall(ratio results.Estimate) string {
	percent := fmt.Sprintf("%.1f%%", 100*math.Abs(ratio.Value-1))
	switch {
	case f.AtMost:
		return "The difference here is " + percent + ", which is more than the claim allows."
	case ratio.Interval.Low > 1:
		return "It costs only " + percent + " more here."
	case ratio.Interval.High < 1:
		return "It costs " + percent + " less here, and not more."
	}
	return "The difference here is too small to tell from noise."
}

// UnitOf names the unit in which a judgement of the claim was made.
func (f Finding) UnitOf(j Judgement) string { return unitName(j.Unit, f.PerElement) }
