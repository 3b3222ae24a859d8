// Package checkdoc puts the verdicts of check and weaken into words.
package checkdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/report/document"
)

var tones = map[wire.Verdict]document.Tone{
	wire.Passed: document.Good, wire.Failed: document.Bad, wire.Incomplete: document.Unsure, wire.Unsupported: document.Unsure,
}

// Report explains each test that did not simply pass, and ends with a table of all.
func Report(r check.Report) (d document.Document) {
	table := document.Table{Columns: []document.Column{{Title: "Test"}, {Title: "Verdict"}, {Title: "Runs", Numeric: true}, {Title: "Time", Numeric: true}}}
	several := slices.ContainsFunc(r.Tests, func(t check.Test) bool { return t.Package != r.Tests[0].Package })
	var notes []string
	fixed := map[wire.Fixed]bool{}
	for _, t := range r.Tests {
		name := title(t, several)
		table.Rows = append(table.Rows, []document.Cell{
			{Text: name}, {Text: string(t.Verdict), Tone: tones[t.Verdict]}, {Text: fmt.Sprint(t.Runs)}, {Text: fmt.Sprintf("%.2f s", t.Seconds)},
		})
		if t.Failure != nil {
			d.Append(failure(name, t))
		} else if note := Note(t); note != "" {
			notes = append(notes, name+" "+note)
		}
		for _, input := range t.Fixed {
			fixed[input] = fixed[input] || t.Verdict == wire.Passed
		}
	}
	d.Table(table)
	d.List(notes...)
	if r.Count(wire.Passed) > 0 {
		d.Paragraphf("A test that passed did so under every schedule, and every order of x86's store buffers.%s", heldFixed(fixed))
	}
	return d
}

func title(t check.Test, withPackage bool) string {
	if withPackage || t.Name == "" {
		return strings.TrimSpace(t.Package + " " + t.Name)
	}
	return t.Name
}

var inputs = []struct {
	wire.Fixed
	words string
}{
	{wire.Random, "random numbers, hash seeds and the order of maps, which come from one seed"},
	{wire.Clock, "the clock, which moves only by sleeps and timers"},
	{wire.LongTimer, "timers of " + wire.LongTimeout.String() + " or more, which fire only when nothing else can happen"},
	{wire.Pool, "sync.Pool, which returns the value that was put last"},
	{wire.CPUs, "the number of CPUs, which is 2"},
	{wire.Collector, "the garbage collector, which never runs"},
}

func heldFixed(fixed map[wire.Fixed]bool) string {
	var held []string
	for _, input := range inputs {
		if fixed[input.Fixed] {
			held = append(held, input.words)
		}
	}
	if held == nil {
		return " What init and TestMain made, random seeds included, was held fixed."
	}
	return " These were held fixed: what init and TestMain made; " + strings.Join(held, "; ") + "."
}

const shrink = "Shrink it to two or three goroutines with one to three operations each, and the smallest capacity"

// Note says what a verdict other than failed leaves open, in words that follow the test's name.
func Note(t check.Test) string {
	switch t.Verdict {
	case wire.Skipped:
		return "skipped itself: " + cmp.Or(strings.TrimSpace(t.Cause), "it gave no reason")
	case wire.Unsupported:
		return fmt.Sprintf("was not checked, since %s%s. Test the concurrent part without that.", t.Cause, place(t.At))
	case wire.Incomplete:
		return incomplete(t)
	}
	if left := slices.Compact(slices.DeleteFunc(slices.Clone(t.Left), func(at string) bool { return at == "" })); len(left) > 0 {
		return fmt.Sprintf("can end while a goroutine still waits, at %s. That is no failure.", strings.Join(left, ", "))
	}
	return ""
}

func place(at string) string {
	if at == "" {
		return ""
	}
	return " (at " + at + ")"
}

func incomplete(t check.Test) string {
	covered := fmt.Sprintf("No failure was found in %d runs, of up to %d steps and %d goroutines.", t.Runs, t.Steps, t.Goroutines)
	if t.Detours >= 0 {
		covered += fmt.Sprintf(" They include random schedules, and all whose switches and early stores beyond the usual order number at most %d.", t.Detours)
	}
	switch t.Limit {
	case wire.Replayed:
		return "does not fail under that schedule. No other was tried: check it again without `--replay`."
	case wire.Diverged:
		return "no longer follows that schedule, since its code has changed. Check it again without `--replay`."
	case wire.OutOfSteps:
		return fmt.Sprintf("has a run of more than %d steps. %s A loop that counts its tries, or a ticker, may have no end. %s.", wire.MaxSteps, covered, shrink)
	case wire.OutOfMemory:
		return fmt.Sprintf("uses too much memory%s: a run may allocate %d MB and touch %d MB. %s.", place(t.At), wire.MaxBytes>>20, wire.MaxTouched>>20, shrink)
	case wire.TooWide:
		return fmt.Sprintf("starts more than %d goroutines%s. %s.", wire.MaxGoroutines, place(t.At), shrink)
	case wire.Stuck:
		return fmt.Sprintf("has a run that did not end in time. %s %s.", covered, shrink)
	}
	return fmt.Sprintf("has more schedules than fit in the time. %s %s, or give it more `--time`. "+
		"The schedules of subtests multiply, so choose one at a time with `--run`.", covered, shrink)
}
