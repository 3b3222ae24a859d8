package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

var kinds = map[string]func(report.Report) document.Table{"claims": claims, "leads": leads, "cases": cases, "java": java}

// claims gives each lesson's verdicts.
func claims(r report.Report) document.Table {
	t := document.Table{Columns: []document.Column{{Title: "Claim"}, {Title: "Needs", Numeric: true}, {Title: "Ratio (95%)", Numeric: true}, {Title: "Verdict"}}}
	for _, e := range r.Experiments {
		for _, f := range e.Findings {
			t.Add(e.Name+": "+f.Claim, f.Needs(), f.Runs[0].Figure(), string(f.Runs[0].Verdict))
		}
	}
	return t
}

// leads holds each comparison against its target, and says too where ours is the slower.
func leads(r report.Report) document.Table {
	t := document.Table{Columns: []document.Column{{Title: "Comparison"}, {Title: "Target", Numeric: true}, {Title: "Ratio (95%)", Numeric: true}, {Title: "Result"}}}
	for _, e := range r.Experiments {
		for _, f := range e.Findings {
			j := f.Runs[0]
			if j.Ratio == nil {
				t.Add(f.Claim, f.Needs(), "", "not measured")
				continue
			}
			margin := j.Ratio.Map(func(ratio float64) float64 { return ratio / f.Threshold })
			words := map[string]string{"ahead": "met", "behind": "missed", "undecided": "undecided"}
			if f.AtMost {
				words["ahead"], words["behind"] = "missed", "met"
			}
			result := words[outcome(margin)]
			if !f.AtMost && result != "met" && outcome(*j.Ratio) != "undecided" {
				result += ", " + outcome(*j.Ratio)
			}
			t.Add(f.Claim, f.Needs(), j.Figure(), result)
		}
	}
	return t
}

func outcome(speed results.Estimate) string {
	switch i := speed.Interval; {
	case i != nil && i.Low > 1:
		return "ahead"
	case i != nil && i.High < 1:
		return "behind"
	}
	return "undecided"
}

func cases(r report.Report) document.Table {
	t := document.NewTable("Case", "Cycles", "ns")
	for _, e := range r.Experiments {
		for _, c := range e.Cases {
			if cycles, ok := c.Runs[0].Metrics[results.CyclesUnit]; ok {
				t.Add(c.Name, digits(cycles.Value), digits(c.Runs[0].Metrics[results.TimeUnit].Value))
			}
		}
	}
	return t
}

func java(r report.Report) document.Table {
	t := document.NewTable("Case", "Go ns/op", "Java ns/op", "Go's speed (95%)")
	t.Columns = append(t.Columns, document.Column{Title: "Result"})
	for _, c := range r.GoAndJava {
		for _, p := range slices.Concat(c.Means, c.Pairs) {
			t.Add(p.Go, digits(p.GoNanos), digits(p.JavaNanos), report.Judgement{Ratio: &p.Speed}.Figure(), outcome(p.Speed))
		}
	}
	return t
}

// digits keeps three significant ones, and every one before the point.
func digits(v float64) string {
	if v >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strings.TrimSuffix(fmt.Sprintf("%#.3g", v), ".")
}
