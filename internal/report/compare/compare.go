// Package compare lays out what changed between two versions of a program's benchmarks.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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
		d.Table(table("Time", byPackage[pkg], func(c compare.Comparison) bool { return !c.OfAllocations() }))
		d.Table(table("Allocations", byPackage[pkg], func(c compare.Comparison) bool { return c.OfAllocations() && c.Verdict != compare.Same }))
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
		notes = append(notes, strings.TrimSpace(fmt.Sprintf("Not compared: %s (%s): %s. %s", Name(p.Name), p.Side, p.Reason, p.Output)))
	}
	d.List(notes...)
	for _, p := range r.Failures {
		d.Paragraphf("%s (%s): %s", Name(p.Name), p.Side, p.Reason)
		if p.Output != "" {
			d.Code(shortened(p.Output))
		}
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
		if c.OfAllocations() {
			verdict = cmp.Or(allocationWords[c.Verdict], verdict)
		}
		t.Add(strings.TrimPrefix(c.Benchmark, "Benchmark"), amount(c.Before, c), amount(c.After, c), value, interval, verdict)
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
	if v > 0 && !c.OfAllocations() {
		decimals = max(0, 3-int(math.Floor(math.Log10(v))))
	}
	return strconv.FormatFloat(v, 'f', decimals, 64) + " " + unit
}

func summary(r *compare.Report) string {
	counts, solo, allocating, changed := map[compare.Verdict]int{}, 0, false, false
	for _, c := range r.Comparisons {
		if c.OneThread {
			solo++
		}
		if c.OfAllocations() {
			allocating, changed = true, changed || c.Verdict != compare.Same
		} else {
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
	if solo > 0 {
		s += fmt.Sprintf(" %d had one goroutine, and ran with GOMAXPROCS=1.", solo)
	}
	if counts[compare.Inconclusive] > 0 {
		s += " More time for fewer benchmarks narrows an interval."
	}
	if r.FailAbove != nil {
		s += " " + Gate(r) + "."
	}
	return s
}

// Gate says which benchmarks are over the limit that the report was given.
func Gate(r *compare.Report) string {
	var names []string
	for _, c := range r.Regressions() {
		names = append(names, c.Benchmark)
	}
	if names == nil {
		return fmt.Sprintf("None is shown to be slower by more than %g%%", *r.FailAbove)
	}
	return fmt.Sprintf("Slower by more than %g%%: %s", *r.FailAbove, strings.Join(names, ", "))
}
