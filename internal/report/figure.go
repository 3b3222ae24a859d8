package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
)

// A Figure is the data of one plot. Its panels all have lines, or all have bars.
type Figure struct {
	Title        string
	XKey, XLabel string
	Unit         string   // of the values
	Remark       string   // why the unit is not cycles
	Notes        []string // what the cases share, and what a star or a missing bar means
	LogX, LogY   bool
	Panels       []Panel
}

// A Panel is one machine's part of a figure.
type Panel struct {
	Machine string
	Lines   []Line
	Bars    []Bar
	Marks   []Mark
}

// A Line is a series of values in ascending order of x.
type Line struct {
	Label string
	X     []float64
	Y     []Cost
}

// A Bar is one labelled value.
type Bar struct {
	Label string
	Cost
}

// A Mark is a labelled place on the x axis.
type Mark struct {
	Label string
	X     float64
}

// HasBars reports whether the panels have bars.
func (f Figure) HasBars() bool { return f.Panels[0].Bars != nil }

// BarLabels lists the labels of every panel's bars, each once.
func (f Figure) BarLabels() []string {
	var labels []string
	for _, p := range f.Panels {
		for _, b := range p.Bars {
			labels = include(labels, b.Label)
		}
	}
	return labels
}

// Bar returns the panel's bar with the label.
func (p Panel) Bar(label string) (Bar, bool) {
	if i := slices.IndexFunc(p.Bars, func(b Bar) bool { return b.Label == label }); i >= 0 {
		return p.Bars[i], true
	}
	return Bar{}, false
}

func (f *Figure) add(p Panel) {
	if p.Lines != nil || p.Bars != nil {
		f.Panels = append(f.Panels, p)
	}
}

// Figures returns the experiment's plots and then its cost in parts, as far as the runs have data for them.
func (r *Report) Figures(e Experiment) []Figure {
	var figures []Figure
	for _, p := range e.Definition.Plots {
		figures = append(figures, r.figure(p, e))
	}
	return slices.DeleteFunc(append(figures, r.partsFigure(e)), func(f Figure) bool { return f.Panels == nil })
}

func (r *Report) partsFigure(e Experiment) Figure {
	f := Figure{Title: "The cost in parts"}
	f.Unit, f.Remark = r.costUnit(casesOf(e.Definition.Parts...))
	for _, run := range r.Runs {
		panel := Panel{Machine: run.Name}
		for _, p := range e.Parts {
			if p.Run != run.Label {
				continue
			}
			cost := Cost{Estimate: p.Nanos}
			if countsCycles(f.Unit) {
				cost = Cost{Estimate: p.Cost, Nanos: p.Nanos.Value}
			}
			if cost.Doubt = doubtOf(run.source, f.Unit, p.cases...); cost.Interval != nil && cost.Interval.Low <= 0 {
				f.Notes = append(f.Notes, fmt.Sprintf("%sThe cost of %s is too small to tell from noise (%s %s).", r.about(run.Label), p.Label, interval(cost.Estimate), f.Unit))
			} else {
				panel.Bars = append(panel.Bars, Bar{p.Label, cost})
			}
		}
		f.add(panel)
	}
	return f
}

func (r *Report) figure(p lab.Plot, e Experiment) Figure {
	r = r.perElement(e, p.PerElement)
	f := Figure{Title: p.Title, XKey: p.X, XLabel: cmp.Or(p.XLabel, p.X), LogX: p.LogX, LogY: p.LogY}
	rows, xs, shared := e.plotted(p)
	if shared != "" {
		f.Notes = []string{"Every case here has " + shared + "."}
	}
	var names []string
	for _, row := range rows {
		names = append(names, row.Cases...)
	}
	unit := p.Unit
	if unit == "" {
		unit, f.Remark = r.costUnit(names)
	}
	f.Unit = r.unitName(unit)
	for _, run := range r.Runs {
		panel := Panel{Machine: run.Name}
		for i, row := range rows {
			switch cost, ok := costOf(run.source, unit, row.Cases...); {
			case !ok:
			case p.X == "":
				panel.Bars = append(panel.Bars, Bar{row.Label, cost})
			case !math.IsNaN(xs[i]):
				panel.Lines = addPoint(panel.Lines, row.Label, xs[i], cost)
			}
		}
		for level, size := range run.Caches {
			if p.BytesPerX > 0 {
				panel.Marks = append(panel.Marks, Mark{"L" + strconv.Itoa(level+1), float64(size) / float64(p.BytesPerX)})
			}
		}
		// Single points would show nothing of a trend.
		if p.X == "" || slices.ContainsFunc(panel.Lines, func(l Line) bool { return len(l.X) > 1 }) {
			f.add(panel)
		}
	}
	return f
}

// plotted returns the plot's bars or points, each with its x, and the settings that their labels leave out.
func (e Experiment) plotted(p lab.Plot) (rows []lab.Bar, xs []float64, shared string) {
	if p.Bars != nil {
		return p.Bars, nil, ""
	}
	wanted := regexp.MustCompile(p.Cases)
	var series []string
	for _, c := range e.Cases {
		if wanted.MatchString(c.Name) && c.measured() {
			rest, x := splitX(c.Name, p.X)
			rows, series, xs = append(rows, lab.Bar{Cases: []string{c.Name}}), append(series, rest), append(xs, x)
		}
	}
	for i, label := range shortNames(series) {
		rows[i].Label = label
	}
	return rows, xs, strings.Join(slices.DeleteFunc(sharedParts(series), func(part string) bool { return !strings.Contains(part, "=") }), " and ")
}

// Stars explains the values that a plot marks with a star.
func (f Figure) Stars() []string {
	var stars grouped
	for _, p := range f.Panels {
		add := func(label string, c Cost) {
			if len(f.Panels) > 1 {
				label += " on " + p.Machine
			}
			if c.Doubt != "" {
				stars.add("* "+c.Doubt, label)
			}
		}
		for _, b := range p.Bars {
			add(b.Label, b.Cost)
		}
		for _, l := range p.Lines {
			for i, y := range l.Y {
				add(fmt.Sprintf("%s at %s", l.Label, count(l.X[i])), y)
			}
		}
	}
	return stars.lines(abridge)
}

// splitX takes the key out of the name. Its value is NaN unless it is a number.
func splitX(name, key string) (rest string, x float64) {
	rest, value, _ := lab.Cut(name, key)
	x, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return rest, math.NaN()
	}
	return rest, x
}

func addPoint(lines []Line, label string, x float64, y Cost) []Line {
	i := slices.IndexFunc(lines, func(l Line) bool { return l.Label == label })
	if i < 0 {
		i, lines = len(lines), append(lines, Line{Label: label})
	}
	at, _ := slices.BinarySearch(lines[i].X, x)
	lines[i].X, lines[i].Y = slices.Insert(lines[i].X, at, x), slices.Insert(lines[i].Y, at, y)
	return lines
}

// sharedParts returns the parts that all the names have.
func sharedParts(names []string) []string {
	if names == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(names[0], "/"), func(part string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(strings.Split(name, "/"), part) })
	})
}

// shortNames drops the parts that all the names share.
func shortNames(names []string) []string {
	shared, short := sharedParts(names), make([]string, len(names))
	for i, name := range names {
		own := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(shared, part) })
		short[i] = cmp.Or(strings.Join(own, "/"), strings.TrimPrefix(name, lab.Family(name)+"/"))
	}
	return short
}
