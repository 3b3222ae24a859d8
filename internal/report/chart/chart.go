// Package chart draws a report's figures as SVG.
package chart

import (
	"html/template"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results"
)

// A Size is the shape that a plot is drawn in. The page scales it, and its text with it.
type Size struct{ width, height vg.Length }

// The sizes, in points.
var (
	Phone = Size{310, 230}
	Wide  = Size{660, 270}
)

const (
	rowHeight = 16
	fontSize  = 11
)

var (
	// ink is replaced by the page's own text colour, so that a plot follows dark mode.
	ink   = color.RGBA{1, 1, 1, 255}
	faint = color.NRGBA{128, 128, 128, 70}
	sans  = font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize}
)

// Bars draws the labelled bars of all the figure's machines in one svg element, on the scale of the whole figure.
func Bars(f report.Figure, labels []string, size Size, styles Styles) (template.HTML, error) {
	p, legend := newPlot(), newLegend()
	if err := drawBars(p, f, labels, size, styles); err != nil {
		return "", err
	}
	for _, panel := range f.Panels {
		if len(f.Panels) > 1 {
			legend.add(panel.Machine, &plotter.BarChart{Color: styles.colour(panel.Machine), LineStyle: draw.LineStyle{Color: color.Transparent}})
		}
	}
	size.height = 42 + groupHeight(f)*vg.Length(len(labels))
	return render(p, legend, size)
}

// Lines draws one machine's lines as an svg element, on the scale that all the figure's machines share.
func Lines(f report.Figure, panel report.Panel, size Size, styles Styles) (template.HTML, error) {
	p, legend := newPlot(), newLegend()
	if err := drawLines(p, legend, f, panel, styles); err != nil {
		return "", err
	}
	return render(p, legend, size)
}

// render puts the legend beside the plot where there is room, and else below it.
func render(p *plot.Plot, legend *legend, size Size) (template.HTML, error) {
	beside, below := legend.width, vg.Length(0)
	if beside > size.width/3 || legend.height > size.height || size == Phone {
		beside, below = 0, legend.height
	}
	svg := vgsvg.New(size.width, size.height+below)
	canvas := draw.New(svg)
	p.Draw(draw.Crop(canvas, 2, -beside-20, below+4, -4))
	if beside > 0 {
		legend.Draw(draw.Crop(canvas, size.width-beside+6, 0, 0, -4))
	} else {
		legend.Draw(draw.Crop(canvas, 6, 0, 0, -size.height))
	}
	return element(svg)
}

// element returns the drawing as it goes into a page.
func element(svg *vgsvg.Canvas) (template.HTML, error) {
	var out strings.Builder
	if _, err := svg.WriteTo(&out); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(out.String(), "<svg")
	return template.HTML("<svg" + strings.NewReplacer("#010101", "currentColor", "font-family:Liberation Sans",
		"font-family:Liberation Sans,Arial,Helvetica,sans-serif").Replace(element)), nil
}

func restyle(styles ...*text.Style) {
	for _, s := range styles {
		s.Font, s.Color = sans, ink
	}
}

func newLabels(texts plotter.XYLabels) (*plotter.Labels, error) {
	labels, err := plotter.NewLabels(texts)
	if err == nil {
		for i := range labels.TextStyle {
			restyle(&labels.TextStyle[i])
		}
	}
	return labels, err
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, &axis.Tick.Label)
		axis.Color, axis.Tick.Color, axis.Label.Padding = ink, ink, 3
	}
	return p
}

// widestFont allows for a browser that lacks Arial and its kin, and takes DejaVu Sans.
const widestFont = 1.15

// A legend knows the room that it needs.
type legend struct {
	plot.Legend
	width, height vg.Length
}

func newLegend() *legend {
	l := &legend{Legend: plot.NewLegend()}
	restyle(&l.TextStyle)
	l.Left, l.Top, l.Padding = true, true, 3
	return l
}

func (l *legend) add(entry string, thumbnails ...plot.Thumbnailer) {
	l.Add(entry, thumbnails...)
	l.width, l.height = max(l.width, l.TextStyle.Width(entry)*widestFont+2*l.ThumbnailWidth), l.height+rowHeight
}

// errorsOf returns how far an estimate's interval reaches below and above it.
func errorsOf(e results.Estimate) struct{ Low, High float64 } {
	if e.Interval == nil {
		return struct{ Low, High float64 }{}
	}
	return struct{ Low, High float64 }{e.Value - e.Interval.Low, e.Interval.High - e.Value}
}
