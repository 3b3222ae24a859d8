package report

import (
	"cmp"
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
	Unit         string // of the values
	Remark       string // why the unit is not cycles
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
	Label  string
	X      []float64
	Y      []Cost
	Quoted bool // from the listing, not measured here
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
			if p.Run == run.Label && countsCycles(f.Unit) {
				panel.Bars = append(panel.Bars, Bar{p.Label, Cost{Estimate: p.Cost, Nanos: p.Nanos.Value}})
			} else if p.Run == run.Label {
				panel.Bars = append(panel.Bars, Bar{p.Label, Cost{Estimate: p.Nanos}})
			}
		}
		f.add(panel)
	}
	return f
}

func (r *Report) figure(p lab.Plot, e Experiment) Figure {
	wanted := regexp.MustCompile(p.Cases)
	var names []string
	for _, c := range e.Cases {
		if wanted.MatchString(c.Name) && c.measured() {
			names = append(names, c.Name)
		}
	}
	f := Figure{Title: p.Title, XKey: p.X, XLabel: cmp.Or(p.XLabel, p.X), Unit: p.Unit, LogX: p.LogX, LogY: p.LogY}
	if p.Shape {
		f.Unit = "cost ÷ its series' best"
	} else if p.Unit == "" {
		f.Unit, f.Remark = r.costUnit(names)
	}
	series, xs := make([]string, len(names)), make([]float64, len(names))
	for i, name := range names {
		series[i], xs[i] = splitX(name, p.X)
	}
	series = shortNames(series)

	for _, run := range r.Runs {
		panel := Panel{Machine: run.Name}
		for i, name := range names {
			cost, ok := costOf(run.source, f.Unit, name)
			if p.Shape {
				cost, ok = e.shapeOf(run.Label, name)
			}
			switch {
			case !ok:
			case p.X == "":
				panel.Bars = append(panel.Bars, Bar{series[i], cost})
			case !math.IsNaN(xs[i]):
				panel.Lines = addPoint(panel.Lines, series[i], xs[i], cost)
			}
		}
		if p.Shape && panel.Lines != nil {
			panel.Lines = append(panel.Lines, e.quotedLine(wanted, p.X)...)
		}
		for level, size := range run.Caches {
			if p.BytesPerX > 0 {
				panel.Marks = append(panel.Marks, Mark{"L" + strconv.Itoa(level+1), float64(size) / float64(p.BytesPerX)})
			}
		}
		f.add(panel)
	}
	return f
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

// shapeOf returns the case's shape as the listing's table has it, so that the two agree.
func (e Experiment) shapeOf(run, name string) (Cost, bool) {
	if e.Listing != nil {
		for _, c := range e.Listing.Go {
			for _, p := range c.Points {
				if c.Run == run && p.name == name && p.Shape > 0 {
					return p.shape(), true
				}
			}
		}
	}
	return Cost{}, false
}

// quotedLine returns the shape of the listing's scores that stand beside the plot's cases.
func (e Experiment) quotedLine(wanted *regexp.Regexp, key string) []Line {
	var lines []Line
	for row, s := range e.Definition.Java.Scores {
		if i := slices.IndexFunc(s.Cases, wanted.MatchString); i >= 0 {
			if _, x := splitX(s.Cases[i], key); !math.IsNaN(x) {
				lines = addPoint(lines, "Java, another machine", x, e.Listing.Scores[row].shape())
				lines[0].Quoted = true
			}
		}
	}
	return lines
}

// shortNames drops the parts that all the names share.
func shortNames(names []string) []string {
	uses := map[string]int{}
	for _, name := range names {
		for part := range strings.SplitSeq(name, "/") {
			uses[part]++
		}
	}
	short := make([]string, len(names))
	for i, name := range names {
		own := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return uses[part] == len(names) })
		short[i] = cmp.Or(strings.Join(own, "/"), strings.TrimPrefix(name, lab.Family(name)+"/"))
	}
	return short
}
