package report

import (
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// A Cost is a median in the unit of its plot or table.
type Cost struct {
	results.Estimate
	Nanos float64 // the time that it takes, if the unit counts cycles
	Doubt string  // why the median alone misleads, in a few words
}

// Short gives the cost without its interval.
func (c Cost) Short() string { return number(c.Value) + c.time() + aside(c.Doubt) }

func (c Cost) String() string {
	return bracketed(number(c.Value), c.Estimate) + c.time() + aside(c.Doubt)
}

// Starred is Short for a plot, which explains the star below it.
func (c Cost) Starred() string {
	if c.Doubt == "" {
		return c.Short()
	}
	return number(c.Value) + c.time() + " *"
}

func (c Cost) time() string {
	if c.Nanos == 0 {
		return ""
	}
	return " = " + number(c.Nanos) + " ns"
}

var costUnits = []string{results.TimeUnit, results.CyclesUnit, results.SharedCyclesUnit}

func countsCycles(unit string) bool {
	return unit == results.CyclesUnit || unit == results.SharedCyclesUnit
}

// costOf returns the cost of one case, or the geometric mean of several, if the run has them all.
func costOf(run *results.Run, unit string, names ...string) (c Cost, ok bool) {
	var values, nanos [][]float64
	for _, name := range names {
		if run.Values(name, unit) == nil {
			return Cost{}, false
		}
		values, nanos = append(values, run.Values(name, unit)), append(nanos, run.Times(name))
	}
	if c.Estimate = results.Median(values[0]); len(names) > 1 {
		c.Estimate = results.Estimate{Value: results.MeanMedian(values)}
	}
	if countsCycles(unit) && !slices.ContainsFunc(nanos, func(times []float64) bool { return times == nil }) {
		c.Nanos = results.MeanMedian(nanos)
	}
	c.Doubt = doubtOf(run, unit, names...)
	return c, true
}

// costUnit returns the most exact unit in which every run that measured any of the cases has them.
// Unless that is cycles on a free core, why gives the reason.
func (r *Report) costUnit(names []string) (unit, why string) {
	var measured, without, shared []string
	runs := r.runsOf(names)
	for _, run := range runs {
		own := run.measured(names)
		measured = append(measured, own...)
		switch run.source.CostUnit(own...) {
		case results.TimeUnit:
			without = append(without, run.Name)
		case results.SharedCyclesUnit:
			shared = append(shared, run.Name)
		}
	}
	switch {
	case without == nil && shared == nil:
		return results.CyclesUnit, ""
	case len(shared) == len(runs):
		return results.SharedCyclesUnit, "Another thread shared the core throughout, so these cycles include its load."
	case slices.ContainsFunc(measured, func(name string) bool { return r.timings[name] != lab.Cycles }):
		return results.TimeUnit, "The unit is time, because a case that uses several threads, allocates or leaves the core's caches is not counted in cycles."
	case without == nil:
		return results.TimeUnit, "The unit is time, because another thread shared the core on " + strings.Join(shared, " and ") + " but not on every machine."
	}
	return results.TimeUnit, "The unit is time, because some of these cases were not counted in cycles in the run on " + strings.Join(without, " and ") + "."
}

// Cost returns the cost of one operation of the case in the labelled run, in its most exact unit. It is 0 if unknown.
func (r *Report) Cost(label, name string) (value float64, unit string) {
	run := r.run(label).source
	unit = run.CostUnit(name)
	cost, _ := costOf(run, unit, name)
	return cost.Value, unit
}

// costTable has a column for each run, and then divides each later Go run by the first.
func (r *Report) costTable(title, unit string, rows []lab.Bar) document.Table {
	var all []string
	for _, row := range rows {
		all = append(all, row.Cases...)
	}
	type column struct {
		title string
		cell  func(names []string) string
	}
	var columns []column
	runs := r.runsOf(all)
	for _, run := range runs {
		columns = append(columns, column{run.Name, func(names []string) string {
			if c, ok := costOf(run.source, unit, names...); ok {
				return c.String()
			}
			if s := run.source.Case(names[0]); s != nil && len(names) == 1 { // it reports only metrics of its own
				c, _ := costOf(run.source, s.Units[0], s.Name)
				return c.String() + " " + s.Units[0]
			}
			return absent
		}})
	}
	runs = slices.DeleteFunc(runs, func(run Run) bool { return run.Java })
	for i := 1; i < len(runs); i++ {
		ratio := func(in, unit string) column {
			return column{runs[i].Name + " ÷ " + runs[0].Name + ", in " + in, func(names []string) string {
				over, _ := costOf(runs[i].source, unit, names...)
				under, _ := costOf(runs[0].source, unit, names...)
				if over.Value <= 0 || under.Value <= 0 {
					return absent
				}
				return times(over.Value / under.Value)
			}}
		}
		switch {
		case countsCycles(unit):
			columns = append(columns, ratio("cycles", unit), ratio("time", results.TimeUnit))
		case unit == results.TimeUnit:
			columns = append(columns, ratio("time", unit))
		default:
			columns = append(columns, ratio(unit, unit))
		}
	}

	t := document.NewTable(title + ", " + r.unitName(unit) + " (95%)")
	for _, c := range columns {
		t.Columns = append(t.Columns, document.Column{Title: c.title, Numeric: true})
	}
	for _, row := range rows {
		cells := []string{row.Label}
		for _, c := range columns {
			cells = append(cells, c.cell(row.Cases))
		}
		t.Add(cells...)
	}
	return t
}

// disturbed leaves exact cycles alone, since they come only from moments when nothing held the case up.
func disturbed(run *results.Run, unit string, names ...string) bool {
	return unit != results.CyclesUnit && slices.ContainsFunc(names, func(name string) bool { return run.Note(results.Disturbed, name) != "" })
}

// doubtOf says what is wrong with a figure that is made of these cases, or "".
func doubtOf(run *results.Run, unit string, names ...string) string {
	if disturbed(run, unit, names...) {
		return "disturbed"
	}
	for _, name := range names {
		if low, high, ok := results.TwoModes(run.Values(name, unit)); ok && len(names) == 1 {
			return "two speeds: " + number(low) + " and " + number(high)
		} else if ok {
			return "a case has two speeds"
		}
	}
	return ""
}

func aside(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}

// perElement returns a view of the report in which the experiment's costs are those of one element, if that is wanted.
func (r *Report) perElement(e Experiment, wanted bool) *Report {
	if !wanted {
		return r
	}
	view := *r
	view.Runs, view.element = slices.Clone(r.Runs), true
	for i, run := range r.Runs {
		view.Runs[i].source = divided(run.source, e.Definition.Elements)
	}
	return &view
}

// divided returns the run's costs of some cases, each divided by its number of elements.
func divided(run *results.Run, elements map[string]int) *results.Run {
	out := &results.Run{Label: run.Label, Facts: run.Facts}
	for name, n := range elements {
		for _, unit := range costUnits {
			for _, v := range run.Values(name, unit) {
				out.Add(name, unit, v/float64(n))
			}
		}
	}
	out.SetNotes(run.Notes)
	return out
}

func (r *Report) unitName(unit string) string { return unitName(unit, r.element) }

func unitName(unit string, perElement bool) string {
	if perElement {
		return strings.Replace(unit, "/op", "/element", 1)
	}
	return unit
}
