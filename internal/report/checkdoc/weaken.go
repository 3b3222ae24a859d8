package checkdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/weaken"
	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/report/document"
)

var storeTones = map[weaken.Verdict]document.Tone{weaken.Release: document.Good, weaken.Unknown: document.Unsure}

// Stores gives the advice for each store, or the failures that stand in its way.
func Stores(r weaken.Report) (d document.Document) {
	if r.Count(wire.Failed) > 0 {
		for _, t := range r.Tests {
			if t.Failure != nil {
				d.Append(failure(t.Name, t))
			}
		}
		return d
	}
	if len(r.Stores) == 0 {
		d.Paragraphf("There is no Store of sync/atomic or varhandle to weaken.")
		return d
	}
	table := document.Table{Columns: []document.Column{{Title: "Store"}, {Title: "Cell"}, {Title: "Verdict"}, {Title: "Warning"}}}
	several := slices.ContainsFunc(r.Stores, func(s *weaken.Store) bool { return s.Package != r.Stores[0].Package })
	var notes []string
	for _, s := range r.Stores {
		at := s.At
		if several {
			at = s.Package + "/" + at
		}
		table.Rows = append(table.Rows, []document.Cell{{Text: at}, {Text: s.Cell}, {Text: verdict(s), Tone: storeTones[s.Verdict]}, {Text: warning(s)}})
		if note := StoreNote(s); note != "" {
			notes = append(notes, at+" "+note)
		}
	}
	d.Table(table)
	d.List(append(notes, openTests(r.Tests)...)...)
	if slices.ContainsFunc(r.Stores, func(s *weaken.Store) bool { return warning(s) != "" }) {
		d.Paragraphf("A warning says that the store can still be in the buffer at a load of another cell, or when an exported " +
			"function returns to its caller's own loads. A thin test would miss that, so see that nothing relies on that order.")
	}
	if savings := savings(r); savings != nil {
		d.Paragraphf("The release stores are safe together, in %s. This advice is only as good as those tests: "+
			"it says nothing of a use that they do not make.", plural(r.Count(wire.Passed), "completed test"))
		d.Paragraphf("A fence costs about %.1f ns on this CPU, and much more if another core holds its cache line. "+
			"So if each store runs once, a call saves about %s. For the real figure, apply the patch of `--diff` and run `fencebench compare --base HEAD`.",
			r.FenceNanoseconds, strings.Join(savings, ", "))
	}
	return d
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func verdict(s *weaken.Store) string {
	if s.Reason == weaken.Unshared {
		return string(s.Verdict) + " by two goroutines"
	}
	return string(s.Verdict)
}

// StoreNote gives a verdict's reason, in words that follow the store's place.
func StoreNote(s *weaken.Store) string {
	switch {
	case s.Verdict == weaken.Keep && s.Failure.Load != nil:
		f := s.Failure
		return fmt.Sprintf("must stay: without its fence, the load of %s at %s overtakes it, and %s %s.", name(*f.Load), f.Load.At, s.Test, failures[f.Kind])
	case s.Verdict == weaken.Keep:
		return fmt.Sprintf("must stay: without its fence, %s %s.", s.Test, failures[s.Failure.Kind])
	case s.Reason == weaken.Open:
		return fmt.Sprintf("is unknown, since %s could not be completed. Choose smaller tests with `--run`, or give more `--time`.", cmp.Or(s.Test, "a package's tests"))
	case s.Reason == weaken.Indirect:
		return "is unknown, since it is used as a value. Call it directly."
	case s.Reason == weaken.IsValue:
		return "is unknown, since atomic.Value has no weaker store. Use an atomic.Pointer."
	}
	return ""
}

func warning(s *weaken.Store) string {
	var events []string
	if s.Load != "" {
		events = append(events, "load at "+s.Load)
	}
	if s.Return != "" {
		events = append(events, s.Return+" returns")
	}
	return strings.Join(events, "; ")
}

func openTests(tests []check.Test) (notes []string) {
	for _, t := range tests {
		if t.Verdict == wire.Incomplete || t.Verdict == wire.Unsupported {
			notes = append(notes, title(t, false)+" "+Note(t))
		}
	}
	return notes
}

// savings prices the released stores of each function.
func savings(r weaken.Report) (parts []string) {
	var functions []string
	released := map[string]int{}
	for _, s := range r.Stores {
		if s.Verdict == weaken.Release {
			if released[s.Function]++; released[s.Function] == 1 {
				functions = append(functions, s.Function)
			}
		}
	}
	for _, f := range functions {
		parts = append(parts, fmt.Sprintf("%.1f ns in %s", float64(released[f])*r.FenceNanoseconds, cmp.Or(f, "a function literal")))
	}
	return parts
}

// Patch says what a patch leaves out, and what it needs.
func Patch(r weaken.Report, p weaken.Patch) (d document.Document) {
	var left []string
	for _, s := range r.Stores {
		if s.Unpatched != "" {
			left = append(left, fmt.Sprintf("The patch leaves %s alone: %s.", s.At, s.Unpatched))
		}
	}
	d.List(left...)
	if len(p.Diff) == 0 {
		d.Paragraphf("The patch is empty.")
	}
	if p.Get != nil {
		d.Paragraphf("The patch needs package varhandle in %s. This adds it, and raises the go line to its own:", strings.Join(p.Get, " and "))
		d.Code("go get " + wire.Varhandle)
	}
	return d
}
