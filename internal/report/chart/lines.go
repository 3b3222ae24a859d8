package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fencebench/fencebench/internal/report"
)

var dashed = []vg.Length{4, 3}

func drawLines(p *plot.Plot, legend *legend, f report.Figure, panel report.Panel, styles Styles) error {
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.5}})
	for i, l := range panel.Lines {
		var stars plotter.XYLabels
		var points struct {
			plotter.XYs
			plotter.YErrors
		}
		for j, y := range l.Y {
			points.XYs, points.YErrors = append(points.XYs, plotter.XY{X: l.X[j], Y: y.Value}), append(points.YErrors, errorsOf(y.Estimate))
			if y.Doubt != "" {
				stars.XYs, stars.Labels = append(stars.XYs, points.XYs[j]), append(stars.Labels, " *")
			}
		}
		starred, err := newLabels(stars)
		if err != nil {
			return err
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		intervals, err := plotter.NewYErrorBars(points)
		if err != nil {
			return err
		}
		line.Color, line.Width, dots.Shape, dots.Radius = styles.colour(l.Label), 1.8, styles.marker(l.Label), 3.2
		dots.Color, intervals.Color, line.Dashes = line.Color, line.Color, dashes[min(i, len(dashes)-1)]
		// Markers stand side by side, within 20 points in all.
		by := min(6, 20/vg.Length(len(panel.Lines))) * (vg.Length(i) - vg.Length(len(panel.Lines)-1)/2)
		p.Add(shifted{line, by}, shifted{intervals, by}, shifted{dots, by}, shifted{starred, by})
		legend.add(l.Label, line, dots)
	}
	setScales(p, f)
	return drawMarks(p, panel.Marks)
}

// shifted draws a plotter some points to the right.
type shifted struct {
	plot.Plotter
	by vg.Length
}

func (s shifted) Plot(c draw.Canvas, p *plot.Plot) { s.Plotter.Plot(draw.Crop(c, s.by, s.by, 0, 0), p) }

// setScales makes the axes cover the lines of every machine.
func setScales(p *plot.Plot, f report.Figure) {
	var xs, ys []float64
	for _, panel := range f.Panels {
		for _, l := range panel.Lines {
			xs = append(xs, l.X...)
			for _, y := range l.Y {
				reach := errorsOf(y.Estimate)
				ys = append(ys, y.Value-reach.Low, y.Value+reach.High)
			}
		}
	}
	const logarithmic = " (log scale)"
	slices.Sort(xs)
	xs = slices.Compact(xs)
	logX := f.LogX && xs[0] > 0
	p.X.Label.Text, p.X.Min, p.X.Max, p.X.Tick.Marker = f.XLabel, xs[0], xs[len(xs)-1], ticksAt(xs, logX)
	// A single point would leave an axis without a range, and the default one reaches zero.
	if logX {
		p.X.Label.Text, p.X.Scale, p.X.Min, p.X.Max = f.XLabel+logarithmic, plot.LogScale{}, p.X.Min/1.2, p.X.Max*1.2
	}
	p.Y.Padding = 12 // leaves room for shifted markers
	low, high := slices.Min(ys), slices.Max(ys)
	if f.LogY && low > 0 {
		p.Y.Label.Text, p.Y.Scale, p.Y.Tick.Marker = f.Unit+logarithmic, plot.LogScale{}, plot.LogTicks{Prec: -1}
		p.Y.Min, p.Y.Max = math.Pow(10, math.Floor(math.Log10(low))), high*1.3
	} else {
		p.Y.Label.Text, p.Y.Min, p.Y.Max, p.Y.Tick.Marker = f.Unit, min(0, low), max(0, high*1.1), plainTicks
	}
}

func drawMarks(p *plot.Plot, marks []report.Mark) error {
	for _, m := range marks {
		if m.X < p.X.Min || m.X > p.X.Max {
			continue
		}
		ends := plotter.XYs{{X: m.X, Y: p.Y.Max}, {X: m.X, Y: p.Y.Min}}
		label, err := newLabels(plotter.XYLabels{XYs: ends[:1], Labels: []string{m.Label}})
		if err != nil {
			return err
		}
		label.Offset = vg.Point{X: 3, Y: -fontSize}
		p.Add(&plotter.Line{XYs: ends, LineStyle: draw.LineStyle{Color: ink, Width: 0.5, Dashes: dashed}}, label)
	}
	return nil
}

// plainTicks are the default ones without their trailing zeros.
var plainTicks = plot.TickerFunc(func(low, high float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(low, high)
	for i, t := range ticks {
		if !t.IsMinor() {
			ticks[i].Label = strconv.FormatFloat(t.Value, 'g', 6, 64)
		}
	}
	return ticks
})

// ticksAt puts a tick at each measured x, and labels those that have room.
func ticksAt(xs []float64, log bool) plot.ConstantTicks {
	const mostLabels = 9
	place := func(x float64) float64 {
		if log {
			return math.Log(x)
		}
		return x
	}
	room := (place(xs[len(xs)-1]) - place(xs[0])) / mostLabels
	ticks, last := make(plot.ConstantTicks, len(xs)), 0
	for i, x := range xs {
		ticks[i].Value = x
		if i == 0 || place(x)-place(xs[last]) >= room {
			ticks[i].Label, last = binary(x, log), i
		}
	}
	return ticks
}

// binary abbreviates whole multiples of 1024 on a logarithmic axis.
func binary(x float64, log bool) string {
	suffix := ""
	for _, next := range []string{"K", "M"} {
		if log && x > 0 && math.Mod(x, 1024) == 0 {
			x, suffix = x/1024, next
		}
	}
	return strconv.FormatFloat(x, 'f', -1, 64) + suffix
}
