package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

const (
	// mostSideBySide is the most runs of the suite that get a column each. More are a class.
	mostSideBySide = 4
	// mostKinds is as many columns of ratios as fit beside a claim in text.
	mostKinds = 5
	// mostNamed bounds the lines for runs that stand out, and for warnings.
	mostNamed = 6
	// A ratio stands out if its whole interval is this far from the median of its kind of CPU, which needs
	// fewestPeers runs to mean anything.
	farFromPeers, fewestPeers = 1.5, 3
)

// A Class is many runs of the suite, which are shown together and not side by side.
type Class struct {
	*Report
	Members []Run
	Kinds   []Kind // the commonest first
}

// A Kind is the runs from one design of CPU.
type Kind struct {
	Letter, Name string
	Runs         []Run
	mixed        bool // it holds all the rarer kinds
}

// Class returns the report as a class, or nil if it has only a few runs of the suite.
func (r *Report) Class() *Class {
	c := &Class{Report: r}
	for _, run := range r.Runs {
		if slices.ContainsFunc(r.Experiments, func(e Experiment) bool {
			return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.in(run.Label).Ratio != nil })
		}) {
			c.Members = append(c.Members, run)
		}
	}
	if len(c.Members) <= mostSideBySide {
		return nil
	}
	c.Kinds = kindsOf(c.Members)
	return c
}

// kindsOf goes by CPUID's family and model, since one design has many names, and a hypervisor gives one name to several.
func kindsOf(runs []Run) (kinds []Kind) {
	places := map[string]int{}
	for _, run := range runs {
		key := cmp.Or(run.source.Fact(results.KeyCPUModel), run.CPU())
		if _, known := places[key]; !known {
			places[key], kinds = len(kinds), append(kinds, Kind{})
		}
		kinds[places[key]].Runs = append(kinds[places[key]].Runs, run)
	}
	slices.SortStableFunc(kinds, func(a, b Kind) int { return len(b.Runs) - len(a.Runs) })
	if len(kinds) > mostKinds {
		last := &kinds[mostKinds-1]
		for _, k := range kinds[mostKinds:] {
			last.Runs = append(last.Runs, k.Runs...)
		}
		last.mixed, kinds = true, kinds[:mostKinds]
	}
	for i, k := range kinds {
		var names []string
		for _, run := range k.Runs {
			names = include(names, cmp.Or(run.CPU(), "an unnamed CPU"))
		}
		name := abridge(names)
		if model := k.Runs[0].source.Fact(results.KeyCPUModel); k.mixed {
			name = "all other CPUs"
		} else if model != "" {
			name += ", " + model
		}
		kinds[i].Letter, kinds[i].Name = string(rune('A'+i)), name
	}
	return kinds
}

// Judged returns the kind's judgements of a claim that have a ratio.
func (k Kind) Judged(f Finding) (judged []Judgement) {
	for _, run := range k.Runs {
		if j := f.in(run.Label); j.Ratio != nil {
			judged = append(judged, j)
		}
	}
	return judged
}

// Median returns the median ratio of the kind's runs as a judgement without a verdict.
func (k Kind) Median(f Finding) Judgement {
	var ratios []float64
	for _, j := range k.Judged(f) {
		ratios = append(ratios, j.Ratio.Value)
	}
	if ratios == nil {
		return Judgement{}
	}
	return Judgement{Ratio: &results.Estimate{Value: results.Median(ratios).Value}}
}

// A Count is how many runs gave a verdict.
type Count struct {
	Verdict Verdict
	Runs    int
}

// Counts gives the claim's verdicts over the class. A run with too few samples counts as inconclusive.
func (c *Class) Counts(f Finding) []Count {
	n := map[Verdict]int{}
	for _, run := range c.Members {
		n[f.in(run.Label).Verdict]++
	}
	return []Count{{Reproduced, n[Reproduced]}, {NotReproduced, n[NotReproduced]}, {Inconclusive, n[Inconclusive] + n[NoVerdict]}, {Skipped, n[Skipped]}}
}

// Roster lays out the kinds of CPU, and says what the class leaves out.
func (c *Class) Roster() (d document.Document) {
	var kinds []string
	for _, k := range c.Kinds {
		kinds = append(kinds, fmt.Sprintf("%s: %s (%d of the runs)", k.Letter, k.Name, len(k.Runs)))
	}
	d.List(kinds...)
	d.Paragraphf("For the costs and lessons, report up to %d runs. `--format csv` has every run and case.", mostSideBySide)
	var others []string
	for _, run := range c.Runs {
		if !slices.ContainsFunc(c.Members, func(m Run) bool { return m.Label == run.Label }) {
			others = append(others, run.Label)
		}
	}
	if others != nil {
		d.Paragraphf("Left out, since they judge no claim: %s.", abridge(others))
	}
	return d
}

// Document lays out a row for each claim, and the runs that stand out.
func (c *Class) Document() (d document.Document) {
	d.Heading(1, fmt.Sprintf("fencebench on %d runs", len(c.Members)))
	d.Append(c.Roster())
	t := document.NewTable("Claim", "Yes", "No", "?", "-")
	t.Caption = "Runs in which a claim is reproduced (Yes), not reproduced (No), inconclusive (?) or skipped (-), and its median ratio on each kind of CPU"
	for _, k := range c.Kinds {
		t.Columns = append(t.Columns, document.Column{Title: k.Letter, Numeric: true})
	}
	for _, e := range c.Experiments {
		for i, f := range e.Findings {
			row := []document.Cell{{Text: f.Claim}}
			if i == 0 {
				row[0].Text = e.Name + ": " + f.Claim
			}
			for _, n := range c.Counts(f) {
				if row = append(row, document.Cell{}); n.Runs > 0 {
					row[len(row)-1] = document.Cell{Text: fmt.Sprint(n.Runs), Tone: n.Verdict.Tone()}
				}
			}
			for _, k := range c.Kinds {
				row = append(row, document.Cell{Text: cmp.Or(k.Median(f).Short(), absent)})
			}
			t.Rows = append(t.Rows, row)
		}
	}
	d.Table(t)
	d.Append(c.Standouts(mostNamed))
	return d
}

// Standouts names the runs that differ from their peers, and those with warnings. It says more of the first few.
func (c *Class) Standouts(few int) (d document.Document) {
	type standout struct {
		run    string
		claims []string
	}
	var odd []standout
	var troubles grouped
	for _, k := range c.Kinds {
		for _, run := range k.Runs {
			if claims := c.oddities(k, run.Label); claims != nil {
				odd = append(odd, standout{run.Label, claims})
			}
			for _, trouble := range run.gists {
				troubles.add(trouble, run.Label)
			}
		}
	}
	slices.SortStableFunc(odd, func(a, b standout) int { return len(b.claims) - len(a.claims) })
	var lines, rest []string
	for i, s := range odd {
		if i >= few {
			rest = append(rest, s.run)
		} else if lines = append(lines, s.run+": "+s.claims[0]); len(s.claims) > 1 {
			lines[i] += fmt.Sprintf(" Claims in which it stands out: %d.", len(s.claims))
		}
	}
	if rest != nil {
		lines = append(lines, "Also "+abridge(rest)+". The page of `--format html` has them all.")
	} else if lines == nil {
		lines = []string{fmt.Sprintf("No ratio is %v× from the median of its kind of CPU. That was checked for kinds with %d runs or more.", farFromPeers, fewestPeers)}
	}
	d.Heading(2, "Runs that stand out")
	d.List(lines...)
	warnings := prefixed("Warning: ", troubles.lines(abridge))
	if len(warnings) > few {
		warnings = append(warnings[:few], fmt.Sprintf("Further warnings, which each run's own report shows: %d.", len(warnings)-few))
	}
	d.List(warnings...)
	return d
}

// oddities describes the claims in which a run is far from the other runs of its kind.
func (c *Class) oddities(k Kind, label string) (claims []string) {
	for _, e := range c.Experiments {
		for _, f := range e.Findings {
			j := f.in(label)
			if k.mixed || j.Ratio == nil || j.Ratio.Interval == nil || len(k.Judged(f)) < fewestPeers {
				continue
			}
			if usual := k.Median(f); j.Ratio.Interval.Low > usual.Ratio.Value*farFromPeers || j.Ratio.Interval.High < usual.Ratio.Value/farFromPeers {
				claims = append(claims, fmt.Sprintf("%s, where %s has %s, in “%s”.", j.Short(), k.Letter, usual.Short(), f.Claim))
			}
		}
	}
	return claims
}
