package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// Document lays out the whole report, findings first.
func (r *Report) Document() document.Document {
	if c := r.Class(); c != nil {
		return c.Document()
	}
	var d document.Document
	d.Heading(1, "fencebench")
	d.Append(r.findings())
	d.Append(r.AgainstJava())
	d.Heading(2, "Host")
	d.Append(r.Hosts())
	d.List(r.warnings()...)
	for _, e := range r.Experiments {
		d.Heading(2, e.Name+": "+e.Title)
		if parts := r.partsFigure(e); parts.Panels != nil {
			d.Append(parts.Table())
			d.List(parts.Notes...)
		}
		d.Append(r.ListingTables(e))
		d.Append(r.CaseTables(e.Cases))
		d.Append(r.ChoicesTable(e))
	}
	d.Append(r.Appendix())
	return d
}

// Appendix lays out the cases that belong to no experiment.
func (r *Report) Appendix() document.Document {
	var d document.Document
	if len(r.Other) > 0 {
		d.Heading(2, "Other benchmarks")
		d.Append(r.CaseTables(r.Other))
	}
	return d
}

var tones = map[Verdict]document.Tone{Reproduced: document.Good, NotReproduced: document.Bad, Inconclusive: document.Unsure}

// Tone returns the colour that goes with the verdict.
func (v Verdict) Tone() document.Tone { return tones[v] }

// Needs returns the threshold as the report shows it.
func (f Finding) Needs() string {
	if f.AtMost {
		return fmt.Sprintf("≤ %g×", f.Threshold)
	}
	return fmt.Sprintf("≥ %g×", f.Threshold)
}

// Short returns the ratio alone, or "" if there is none.
func (j Judgement) Short() string {
	if j.Ratio == nil {
		return ""
	}
	return times(j.Ratio.Value)
}

// Figure returns the ratio and its interval as the report shows them.
func (j Judgement) Figure() string {
	if j.Ratio == nil {
		return absent
	}
	return bracketed(times(j.Ratio.Value), *j.Ratio)
}

func (r *Report) findings() document.Document {
	var labels []string
	for _, run := range r.Runs {
		if !run.Java {
			labels = append(labels, run.Label)
		}
	}
	t := document.NewTable("Claim", "Needs")
	if len(labels) == 1 {
		t.Columns = append(t.Columns, document.Column{Title: "Verdict"}, document.Column{Title: "Ratio (95%)"})
	} else {
		for _, label := range labels {
			t.Columns = append(t.Columns, document.Column{Title: r.Name(label)})
		}
	}
	var reasons grouped
	var explanations, dearer []string
	for _, e := range r.Experiments {
		if text := r.Dearer(e); text != "" {
			dearer = append(dearer, e.Name+": "+text)
		}
		for _, f := range e.Findings {
			row := []document.Cell{{Text: e.Name + ": " + f.Claim}, {Text: f.Needs()}}
			for _, label := range labels {
				j := f.in(label)
				if j.Reason != "" {
					reasons.add(r.about(label)+string(j.Verdict)+": "+j.Reason, e.Name)
				} else if j.Verdict == NotReproduced {
					explanations = append(explanations, fmt.Sprintf("%s“%s” is not reproduced. %s", r.about(label), f.Claim, f.Explain(j)))
				}
				row = append(row, j.cells(len(labels) > 1)...)
			}
			t.Rows = append(t.Rows, row)
		}
	}
	var d document.Document
	if len(t.Rows) > 0 {
		d.Heading(2, "Findings")
		d.Table(t)
		d.List(append(explanations, reasons.lines(func(names []string) string { return strings.Join(slices.Compact(names), ", ") })...)...)
		d.List(dearer...)
	}
	return d
}

func (j Judgement) cells(compact bool) []document.Cell {
	verdict := document.Cell{Text: string(j.Verdict), Tone: j.Verdict.Tone()}
	if !compact {
		return []document.Cell{verdict, {Text: j.Figure()}}
	}
	if j.Ratio != nil {
		verdict.Text += " " + j.Figure()
	}
	return []document.Cell{verdict}
}

// Hosts lays out what each run recorded of its machine.
func (r *Report) Hosts() document.Document {
	var d document.Document
	for _, run := range r.Runs {
		var facts []string
		for _, f := range run.Facts {
			if f.Key != results.KeyFormat && f.Key != results.KeyPackage {
				facts = append(facts, f.Key+": "+Readable(f))
			}
		}
		if run.Release != "" {
			facts = append(facts, "fencebench "+run.Release)
		}
		if facts == nil {
			facts = []string{"nothing recorded"}
		}
		d.Paragraphf("%s — %s.", run.Label, strings.Join(facts, "; "))
	}
	return d
}

// warnings makes each remark once, and names the runs that it is about unless it is about them all.
func (r *Report) warnings() []string {
	var warnings grouped
	for _, run := range r.Runs {
		for _, w := range run.Warnings {
			warnings.add("Warning: "+w, run.Name)
		}
	}
	var lines []string
	if !r.mixed() { // or else they stand beside the ratios that they qualify
		lines = prefixed("Warning: ", r.Warnings)
	}
	return append(lines, warnings.lines(func(names []string) string {
		if len(names) == len(r.Runs) {
			return ""
		}
		return strings.Join(names, ", ")
	})...)
}

// grouped gathers the subjects that share a remark, so that it is made once.
type grouped struct {
	remarks  []string
	subjects map[string][]string
}

func (g *grouped) add(remark, subject string) {
	if g.subjects == nil {
		g.subjects = map[string][]string{}
	}
	if g.subjects[remark] == nil {
		g.remarks = append(g.remarks, remark)
	}
	g.subjects[remark] = append(g.subjects[remark], subject)
}

func (g *grouped) lines(describe func(subjects []string) string) []string {
	lines := slices.Clone(g.remarks)
	for i, remark := range g.remarks {
		if subjects := describe(g.subjects[remark]); subjects != "" {
			lines[i] += " (" + subjects + ")"
		}
	}
	return lines
}
