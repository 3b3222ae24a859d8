package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// A Figure is the data of one plot for one run. It has either lines or bars.
type Figure struct {
	Title, Run     string
	XKey           string
	XLabel, YLabel string
	LogX, LogY     bool
	Lines          []Line
	Bars           []Bar
	Marks          []Mark
}

// A Line is a series of values in ascending order of x.
type Line struct {
	Label  string
	X      []float64
	Y      []results.Estimate
	Quoted bool // from the listing, not measured here
}

// A Bar is one labelled value.
type Bar struct {
	Label string
	results.Estimate
}

// A Mark is a labelled place on the x axis.
type Mark struct {
	Label string
	X     float64
}

// Figures returns the experiment's cost in parts and its plots, for each run that has data for them.
func (r *Report) Figures(e Experiment) []Figure {
	var figures []Figure
	for _, run := range r.Runs {
		f := Figure{Title: "The cost in parts", Run: run.Label, YLabel: results.TimeUnit}
		for _, p := range e.Parts {
			if p.Run == run.Label {
				f.Bars = append(f.Bars, Bar{p.Label, p.Nanos})
			}
		}
		figures = append(figures, f)
	}
	for _, p := range e.Definition.Plots {
		for _, run := range r.Runs {
			figures = append(figures, figure(p, e, run))
		}
	}
	return slices.DeleteFunc(figures, func(f Figure) bool { return f.Lines == nil && f.Bars == nil })
}

func figure(p lab.Plot, e Experiment, run Run) Figure {
	unit := cmp.Or(p.Unit, results.TimeUnit)
	f := Figure{Title: p.Title, Run: run.Label, XKey: p.X, XLabel: cmp.Or(p.XLabel, p.X), YLabel: unit, LogX: p.LogX, LogY: p.LogY}
	wanted := regexp.MustCompile(p.Cases)
	for _, c := range e.Cases {
		value, measured := c.In(run.Label).Metrics[unit]
		switch {
		case !measured || !wanted.MatchString(c.Name):
		case p.X == "":
			f.Bars = append(f.Bars, Bar{c.Name, value})
		default:
			if label, x, ok := splitX(c.Name, p.X); ok {
				f.Lines = addPoint(f.Lines, label, x, value)
			}
		}
	}
	shorten(f.Bars, func(b *Bar) *string { return &b.Label })
	shorten(f.Lines, func(l *Line) *string { return &l.Label })
	if p.Shape && f.Lines != nil {
		f.YLabel = "time ÷ its line's best"
		f.Lines = append(f.Lines, quotedLine(e.Definition.Java, wanted, p.X)...)
		for _, line := range f.Lines {
			line.divideByBest()
		}
	}
	for level, size := range run.Caches {
		if p.BytesPerX > 0 {
			f.Marks = append(f.Marks, Mark{"L" + strconv.Itoa(level+1), float64(size) / float64(p.BytesPerX)})
		}
	}
	return f
}

func splitX(name, key string) (rest string, x float64, ok bool) {
	rest, value, _ := lab.Cut(name, key)
	x, err := strconv.ParseFloat(value, 64)
	return rest, x, err == nil
}

func addPoint(lines []Line, label string, x float64, y results.Estimate) []Line {
	i := slices.IndexFunc(lines, func(l Line) bool { return l.Label == label })
	if i < 0 {
		i, lines = len(lines), append(lines, Line{Label: label})
	}
	at, _ := slices.BinarySearch(lines[i].X, x)
	lines[i].X, lines[i].Y = slices.Insert(lines[i].X, at, x), slices.Insert(lines[i].Y, at, y)
	return lines
}

// quotedLine returns the listing's scores that stand beside the plot's cases, with JMH's error as their interval.
func quotedLine(l lab.Listing, wanted *regexp.Regexp, key string) []Line {
	var lines []Line
	for _, s := range l.Scores {
		i := slices.IndexFunc(s.Cases, wanted.MatchString)
		if i < 0 {
			continue
		}
		if _, x, ok := splitX(s.Cases[i], key); ok {
			a, b := lab.Score{Value: s.Value - s.Error, Unit: s.Unit}.Nanos(), lab.Score{Value: s.Value + s.Error, Unit: s.Unit}.Nanos()
			lines = addPoint(lines, "Java, another machine", x, results.Estimate{Value: s.Nanos(), Interval: &results.Interval{Low: min(a, b), High: max(a, b)}})
			lines[0].Quoted = true
		}
	}
	return lines
}

func (l Line) divideByBest() {
	best := slices.MinFunc(l.Y, func(a, b results.Estimate) int { return cmp.Compare(a.Value, b.Value) }).Value
	for i, y := range l.Y {
		l.Y[i].Value /= best
		if y.Interval != nil {
			l.Y[i].Interval = &results.Interval{Low: y.Interval.Low / best, High: y.Interval.High / best}
		}
	}
}

// shorten drops from the labels the parts of a name that they all share.
func shorten[T any](items []T, label func(*T) *string) {
	uses := map[string]int{}
	for i := range items {
		for part := range strings.SplitSeq(*label(&items[i]), "/") {
			uses[part]++
		}
	}
	for i := range items {
		name := label(&items[i])
		own := slices.DeleteFunc(strings.Split(*name, "/"), func(part string) bool { return uses[part] == len(items) })
		*name = cmp.Or(strings.Join(own, "/"), strings.TrimPrefix(*name, lab.Family(*name)+"/"))
	}
}

// Table lays out the figure's values.
func (f Figure) Table() document.Document {
	t := document.NewTable("", f.YLabel, "95% interval")
	for _, b := range f.Bars {
		t.Add(b.Label, number(b.Value), interval(b.Estimate))
	}
	if f.Lines != nil {
		t = f.linesTable()
	}
	var d document.Document
	d.Table(t)
	return d
}

// linesTable is upright: it makes rows of the lines or of the places on x, whichever there are more of.
func (f Figure) linesTable() document.Table {
	var xs []float64
	for _, l := range f.Lines {
		xs = append(xs, l.X...)
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	grid := [][]string{{f.XKey}}
	for _, x := range xs {
		grid[0] = append(grid[0], count(x))
	}
	for _, l := range f.Lines {
		row := []string{l.Label}
		for _, x := range xs {
			if i, ok := slices.BinarySearch(l.X, x); ok {
				row = append(row, bracketed(number(l.Y[i].Value), l.Y[i]))
			} else {
				row = append(row, absent)
			}
		}
		grid = append(grid, row)
	}
	if len(xs) > len(f.Lines) {
		grid = transpose(grid)
	}
	t := document.NewTable(grid[0][0], grid[0][1:]...)
	for _, row := range grid[1:] {
		t.Add(row...)
	}
	return t
}

func transpose(grid [][]string) [][]string {
	out := make([][]string, len(grid[0]))
	for _, row := range grid {
		for i, cell := range row {
			out[i] = append(out[i], cell)
		}
	}
	return out
}
