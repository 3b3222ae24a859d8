package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// Main returns the index of the finding that leads the lesson, or -1 if no run judged any.
// That is the first, unless the runs skipped it and measured another.
func (e Experiment) Main() int {
	if len(e.Findings) == 0 || len(e.Findings[0].Runs) == 0 {
		return -1
	}
	return max(0, slices.IndexFunc(e.Findings, func(f Finding) bool {
		return slices.ContainsFunc(f.Runs, func(j Judgement) bool { return j.Verdict != Skipped })
	}))
}

// IsCause reports whether the i-th finding stands below the main one, as a cause of it.
func (e Experiment) IsCause(i int) bool { return e.Main() == 0 && e.Definition.Claims[i].Cause }

// JavaFigure returns the published figure that stands beside the i-th finding, or "".
func (e Experiment) JavaFigure(i int) string {
	if i != 0 {
		return ""
	}
	return e.Definition.Java.Headline
}

// Summary lays out, in about a screen, each lesson's main finding in the first run and how far to trust it.
// It ends with the paths of the saved results and page, which are "" if there are none.
func (r *Report) Summary(savedResults, savedPage string) document.Document {
	t := document.Table{Columns: []document.Column{{Title: "Lesson"}, {Title: "Main finding, with its ratio (95% interval)"}}}
	for _, e := range r.Experiments {
		i := e.Main()
		if i < 0 {
			continue
		}
		for n, f := range e.Findings {
			switch {
			case n == i:
				t.Add(fmt.Sprintf("%d. %s", e.Number, e.Name), f.Claim)
			case e.IsCause(n):
				t.Add("", f.Claim)
			default:
				continue
			}
			verdict := f.Runs[0].cells(true)[0]
			verdict.Text += r.against(e, n, f.Runs[0])
			t.Rows = append(t.Rows, []document.Cell{{}, verdict})
		}
		if java := e.JavaFigure(i); java != "" {
			t.Add("", "published Java run: "+java)
		}
	}
	var d document.Document
	d.Heading(1, "fencebench on "+r.Runs[0].Name)
	d.Table(t)
	d.Append(r.Coverage())
	d.List(r.Cautions()...)
	switch rest := "Every claim and case: `fencebench report` on " + savedResults; {
	case savedResults == "":
		d.Paragraphf("Nothing was saved. `fencebench run --out DIR` writes the lessons to DIR/report.html. " +
			"`fencebench run --details`, or an experiment's name, prints every claim and case.")
	case savedPage == "":
		d.List(rest)
	default:
		d.List("The lessons: open "+savedPage, rest)
	}
	return d
}

// Coverage says how much each run measured and decided.
func (r *Report) Coverage() document.Document {
	var d document.Document
	for _, run := range r.Runs {
		d.Paragraphf("%s%s%s", r.about(run.Label), run.extent(), r.tally(run.Label))
	}
	return d
}

// Cautions lists the failed cases, the reasons why main findings are undecided, and the warnings.
func (r *Report) Cautions() []string {
	var troubles grouped
	for _, run := range r.Runs {
		for _, n := range run.source.Notes {
			if n.Kind == results.Failed {
				troubles.add(r.about(run.Label)+"Failed: "+n.Text, n.Case)
			}
		}
		for _, e := range r.Experiments {
			if i := e.Main(); i >= 0 && e.Findings[i].in(run.Label).Reason != "" {
				j := e.Findings[i].in(run.Label)
				troubles.add(r.about(run.Label)+string(j.Verdict)+": "+j.Reason, e.Name)
			}
		}
	}
	return append(troubles.lines(abridge), r.warnings()...)
}

func (r Run) extent() string {
	units := map[string]int{}
	for _, s := range r.source.Series {
		units[r.source.CostUnit(s.Name)]++
	}
	text := fmt.Sprintf("Cases measured: %d, of which %d in cycles", len(r.source.Series), units[results.CyclesUnit])
	if n := units[results.SharedCyclesUnit]; n > 0 {
		text += fmt.Sprintf(" and %d in cycles on a shared core", n)
	}
	return text + "."
}

func (r *Report) tally(label string) string {
	counts := map[Verdict]int{}
	for _, e := range r.Experiments {
		for _, f := range e.Findings {
			counts[f.in(label).Verdict]++
		}
	}
	var parts []string
	for _, v := range []Verdict{Reproduced, NotReproduced, Inconclusive, NoVerdict, Skipped} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	if parts == nil {
		return ""
	}
	return " Claims: " + strings.Join(parts, ", ") + "."
}

// in returns the labelled run's judgement. A run that has none skipped the claim.
func (f Finding) in(label string) Judgement {
	if i := slices.IndexFunc(f.Runs, func(j Judgement) bool { return j.Run == label }); i >= 0 {
		return f.Runs[i]
	}
	return Judgement{Run: label, Verdict: Skipped}
}
