// Package compare lays out what changed between two versions of a program's benchmarks.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results/compare"
)

// A failure's output is cut to this many lines, so that the whole fits a pull-request comment.
const outputLines = 30

// Document lays out the report but for its warnings.
func Document(r *compare.Report) document.Document {
	var d document.Document
	d.Heading(2, r.Before+" → "+r.After)
	var packages []string
	byPackage := map[string][]compare.Comparison{}
	for _, c := range r.Comparisons {
		if byPackage[c.Package] == nil {
			packages = append(packages, c.Package)
		}
		byPackage[c.Package] = append(byPackage[c.Package], c)
	}
	for _, pkg := range packages {
		if len(packages) > 1 {
			d.Heading(3, pkg)
		}
		d.Table(table("Time", byPackage[pkg], compare.Comparison.OfTime))
		d.Table(table("Allocations", byPackage[pkg], func(c compare.Comparison) bool { return compare.OfAllocations(c.Unit) && c.Verdict != compare.Same }))
		d.Table(table("Other metrics", byPackage[pkg], func(c compare.Comparison) bool { return !c.OfTime() && !compare.OfAllocations(c.Unit) }))
	}
	if len(r.Comparisons) > 0 {
		d.Paragraphf("%s", summary(r))
	}
	var notes []string
	for side, names := range [][]compare.Name{r.OnlyBefore, r.OnlyAfter} {
		for _, name := range names {
			notes = append(notes, fmt.Sprintf("Only %s: %s", compare.Sides[side], Name(name)))
		}
	}
	for _, p := range r.Skipped {
		notes = append(notes, strings.TrimSpace(fmt.Sprintf("Not compared: %s (%s): %s. %s", Name(p.Name), p.Side, p.Reason, strings.TrimSpace(p.Output))))
	}
	d.List(notes...)
	for _, p := range r.Failures {
		d.Paragraphf("%s (%s): %s", Name(p.Name), p.Side, p.Reason)
		if p.Output != "" {
			d.Code(shortened(p.Output))
		}
	}
	if r.FailAbove != nil {
		d.Paragraphf("%s.", Gate(r))
	}
	return d
}

// Name names a benchmark, a package, or a binary that failed before it named either.
func Name(n compare.Name) string {
	if n.Package != "" && n.Benchmark != "" {
		return n.Benchmark + " in " + n.Package
	}
	return cmp.Or(n.Benchmark, n.Package, "The test binary")
}

func shortened(output string) string {
	lines := strings.Split(output, "\n")
	if more := len(lines) - outputLines; more > 1 {
		lines = slices.Replace(lines, outputLines*2/3, outputLines*2/3+more, fmt.Sprintf("… %d lines, which --format json has", more))
	}
	return strings.Join(lines, "\n")
}

var (
	tones           = map[compare.Verdict]document.Tone{compare.Slower: document.Bad, compare.Faster: document.Good, compare.Inconclusive: document.Unsure}
	allocationWords = map[compare.Verdict]string{compare.Slower: "more", compare.Faster: "fewer"}
	metricWords     = map[compare.Verdict]string{compare.Slower: "worse", compare.Faster: "better"}
)

func table(title string, all []compare.Comparison, shown func(compare.Comparison) bool) document.Table {
	t := document.NewTable(title, "Before", "After", "Ratio", "95% interval")
	t.Columns = append(t.Columns, document.Column{Title: "Verdict"})
	for _, c := range all {
		if !shown(c) {
			continue
		}
		value, interval, verdict := "-", "-", string(c.Verdict)
		if c.Ratio != nil {
			value = ratio(c.Ratio.Value)
			if in := c.Ratio.Interval; in != nil {
				interval = ratio(in.Low) + "–" + ratio(in.High)
			}
		}
		before, after := amount(c.Before, c), amount(c.After, c)
		switch {
		case c.Unchanged:
			before, after, interval = "-", "-", "unchanged"
		case compare.OfAllocations(c.Unit):
			verdict = cmp.Or(allocationWords[c.Verdict], verdict)
		case !c.OfTime():
			verdict = cmp.Or(metricWords[c.Verdict], verdict)
		}
		t.Add(cmp.Or(strings.TrimPrefix(c.Benchmark, "Benchmark"), c.Benchmark), before, after, value, interval, verdict)
		t.Rows[len(t.Rows)-1][len(t.Columns)-1].Tone = tones[c.Verdict]
	}
	return t
}

func ratio(v float64) string {
	if v < 0.1 || v >= 10 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return strconv.FormatFloat(v, 'f', 3, 64)
}

// amount gives a time to four digits, which shows a change of 1%.
func amount(v float64, c compare.Comparison) string {
	unit, decimals := strings.TrimSuffix(c.Unit, "/op"), 0
	if unit == "ns" {
		for _, larger := range []string{"µs", "ms", "s"} {
			if c.Before >= 1000 {
				unit, v, c.Before = larger, v/1000, c.Before/1000
			}
		}
	}
	if v > 0 && !compare.OfAllocations(c.Unit) {
		decimals = max(0, 3-int(math.Floor(math.Log10(v*1.00005)))) // counted after 9.9996 is rounded up to 10
	}
	return strconv.FormatFloat(v, 'f', decimals, 64) + " " + unit
}

func summary(r *compare.Report) string {
	counts, unchanged, allocating, changed := map[compare.Verdict]int{}, 0, false, false
	for _, c := range r.Comparisons {
		if c.Unchanged {
			unchanged++
		}
		if compare.OfAllocations(c.Unit) {
			allocating, changed = true, changed || c.Verdict != compare.Same
		} else if c.OfTime() {
			counts[c.Verdict]++
		}
	}
	var parts []string
	for _, v := range []compare.Verdict{compare.Slower, compare.Faster, compare.Same, compare.Inconclusive} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprint(counts[v], " ", v))
		}
	}
	s := strings.Join(parts, ", ") + ". A ratio is after ÷ before."
	switch {
	case changed:
		s += " Allocations that are not listed are the same."
	case allocating:
		s += " Allocations are the same."
	}
	if unchanged > 0 {
		s += fmt.Sprintf(" For %d, both sides have the same code and data, so there was nothing to measure.", unchanged)
	}
	if counts[compare.Inconclusive] > 0 && r.FailAbove == nil {
		s += " More time for fewer benchmarks narrows an interval."
	}
	return s
}

// Gate says which benchmarks are over the limit that the report was given, and for how many that is undecided.
func Gate(r *compare.Report) string {
	var parts, names []string
	for _, c := range r.Regressions() {
		names = append(names, c.Benchmark)
	}
	if names != nil {
		parts = append(parts, fmt.Sprintf("Slower by more than %g%%: %s", *r.FailAbove, strings.Join(names, ", ")))
	}
	if r.Undecided != nil {
		parts = append(parts, undecided(r))
	}
	switch {
	case r.Failed():
		parts = append(parts, "The new side has failures, so it does not pass")
	case parts == nil && len(r.Comparisons) == 0:
		return "The old side has no benchmark to hold against the limit"
	case parts == nil:
		return fmt.Sprintf("A slow-down of more than %g%% is ruled out for every benchmark", *r.FailAbove)
	}
	return strings.Join(parts, ". ")
}

func undecided(r *compare.Report) string {
	var causes []compare.Cause
	var each, all float64
	counts := map[compare.Cause]int{}
	for _, open := range r.Undecided {
		if counts[open.Cause]++; counts[open.Cause] == 1 {
			causes = append(causes, open.Cause)
		}
		each, all = max(each, open.Seconds), all+open.Seconds
	}
	var parts []string
	for _, cause := range causes {
		parts = append(parts, fmt.Sprint(counts[cause], " ", cause))
	}
	s := fmt.Sprintf("A slow-down of more than %g%% is not ruled out for %d: %s", *r.FailAbove, len(r.Undecided), strings.Join(parts, ", "))
	whole := func(seconds float64) time.Duration { return time.Duration(math.Ceil(seconds)) * time.Second }
	if each > 0 {
		s += fmt.Sprintf(". To settle those that were measured should take up to `--time %v` for one, and %v for all", whole(each), whole(all))
	}
	return s
}
