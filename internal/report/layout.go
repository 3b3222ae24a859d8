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
	var d document.Document
	d.Heading(1, "fencebench")
	d.Append(r.Overview())
	for _, e := range r.Experiments {
		d.Heading(2, e.Name+": "+e.Title)
		d.Append(r.PartsTable(e))
		d.Append(r.ListingTables(e))
		d.Append(r.CaseTables(e.Cases))
	}
	d.Append(r.Appendix())
	return d
}

// Overview lays out the findings, Go against Java, and the hosts with their warnings.
func (r *Report) Overview() document.Document {
	var d document.Document
	d.Append(r.findings())
	d.Append(r.comparisons())
	d.Append(r.hosts())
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
			t.Columns = append(t.Columns, document.Column{Title: label})
		}
	}
	var reasons grouped
	for _, e := range r.Experiments {
		for _, f := range e.Findings {
			row := []document.Cell{{Text: e.Name + ": " + f.Claim}, {Text: f.Needs()}}
			for _, label := range labels {
				j := Judgement{Verdict: Skipped}
				if i := slices.IndexFunc(f.Runs, func(j Judgement) bool { return j.Run == label }); i >= 0 {
					j = f.Runs[i]
				}
				if j.Reason != "" {
					reasons.add(r.about(label)+string(j.Verdict)+": "+j.Reason, e.Name)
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
		d.List(reasons.lines(func(names []string) string { return strings.Join(slices.Compact(names), ", ") })...)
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

// about begins a remark on one run, where there are several.
func (r *Report) about(label string) string {
	if len(r.Runs) == 1 {
		return ""
	}
	return label + ": "
}

func (r *Report) hosts() document.Document {
	var d document.Document
	d.Heading(2, "Host")
	var warnings grouped
	for _, run := range r.Runs {
		var facts []string
		for _, f := range run.Facts {
			if f.Key != results.KeyFormat && f.Key != results.KeyPackage {
				facts = append(facts, f.Key+": "+f.Readable())
			}
		}
		if run.Release != "" {
			facts = append(facts, "fencebench "+run.Release)
		}
		if facts == nil {
			facts = []string{"nothing recorded"}
		}
		d.Paragraphf("%s — %s.", run.Label, strings.Join(facts, "; "))
		for _, w := range run.Warnings {
			warnings.add("Warning: "+w, run.Label)
		}
	}
	var lines []string
	if !r.mixed() { // or else they stand beside the ratios that they qualify
		lines = prefixed("Warning: ", r.Warnings)
	}
	d.List(append(lines, warnings.lines(func(labels []string) string {
		if len(labels) == len(r.Runs) {
			return ""
		}
		return strings.Join(labels, ", ")
	})...)...)
	return d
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
