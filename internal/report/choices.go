package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
)

// ChoicesTable lays out the ways to do the lesson's job, with a column of costs for each situation and machine.
func (r *Report) ChoicesTable(e Experiment) document.Document {
	choices := e.Definition.Choices
	var names, values []string
	nameOf := map[[2]string]string{}
	for _, c := range e.Cases {
		rest, value, found := lab.Cut(c.Name, choices.By)
		if found && c.measured() && slices.ContainsFunc(choices.Rows, func(row lab.Choice) bool { return row.Case == rest }) {
			names, nameOf[[2]string{rest, value}] = append(names, c.Name), c.Name
			values = include(values, value)
		}
	}
	var d document.Document
	if names == nil {
		return d
	}
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	unit, _ := r.costUnit(names)
	runs := r.runsOf(names)
	var g grid
	for _, choice := range choices.Rows {
		for _, value := range values {
			for _, run := range runs {
				cell := absent
				if cost, ok := costOf(run.source, unit, nameOf[[2]string{choice.Case, value}]); ok {
					cell = cost.Short()
				}
				g.set(choice.Label, r.about(run.Label)+choices.By+"="+value, cell)
			}
		}
		g.set(choice.Label, "When to use it", choice.When)
	}
	t := g.table("Cost in " + unit)
	t.Columns[len(t.Columns)-1].Numeric = false
	d.Table(t)
	return d
}

// rank puts a value such as "all" after every number.
func rank(value string) int {
	n, err := strconv.Atoi(value)
	if err != nil {
		return math.MaxInt
	}
	return n
}
