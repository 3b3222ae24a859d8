package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fencebench/fencebench/internal/lab"
)

// shades are the multiples of a map's fastest cell at which each colour starts. They are the same for every
// map, so that a colour always means one penalty, and the first step is wider than noise.
var shades = []float64{1, 1.05, 1.15, 1.3, 1.6, 2, 3}

// A Band is the cells of one colour.
type Band struct {
	Factor, From float64 // against the fastest cell, and in cycles
	Cells        int
}

// Bands returns the map's colours from light to dark, and each cell's place among them.
func Bands(cycles []float64) (bands []Band, places []int) {
	fastest := slices.Min(cycles)
	for _, factor := range shades {
		bands = append(bands, Band{Factor: factor, From: factor * fastest})
	}
	for _, c := range cycles {
		place := sort.Search(len(bands), func(i int) bool { return bands[i].From > c }) - 1
		bands[place].Cells++
		places = append(places, place)
	}
	return bands, places
}

// shadedGrid gives each cell's shade to plotter.HeatMap.
type shadedGrid struct {
	grid   lab.Grid
	places []int
}

func (g shadedGrid) Dims() (columns, rows int) { return g.grid.X.Count, g.grid.Y.Count }
func (g shadedGrid) X(column int) float64      { return float64(column * g.grid.X.Step) }
func (g shadedGrid) Y(row int) float64         { return float64(row * g.grid.Y.Step) }
func (g shadedGrid) Z(column, row int) float64 {
	return float64(g.places[row*g.grid.X.Count+column])
}

// Heat draws the cycles of a grid's cells as an svg element, with the grid's marks and a key.
func Heat(g lab.Grid, cycles []float64, size Size) (template.HTML, error) {
	colours, err := brewer.GetPalette(brewer.TypeSequential, "YlOrRd", len(shades))
	if err != nil {
		return "", err
	}
	p, legend := newPlot(), newLegend()
	bands, places := Bands(cycles)
	heat := plotter.NewHeatMap(shadedGrid{g, places}, colours)
	heat.Min, heat.Max = 0, float64(len(shades)-1)
	marks := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: color.RGBA{0, 0x50, 0xd0, 255}, Radius: 3.2, Shape: ring{}}}
	for _, m := range g.Marks {
		marks.XYs = append(marks.XYs, plotter.XY{X: float64(m.X), Y: float64(m.Y)})
	}
	p.Add(heat, marks)
	p.X.Label.Text, p.X.Tick.Marker = g.X.Label, axisTicks(g.X, 4)
	p.Y.Label.Text, p.Y.Tick.Marker = g.Y.Label, axisTicks(g.Y, 8)

	for i, swatch := range slices.Backward(plotter.PaletteThumbnailers(colours)) {
		if b := bands[i]; b.Cells > 0 {
			legend.add(fmt.Sprintf("from %.0f cycles (%v×): %d", b.From, b.Factor, b.Cells), swatch)
		}
	}
	legend.width = 205 // the same for every map, so that their columns line up
	size.height = min(size.height, 50+14*vg.Length(g.Y.Count))
	return render(p, legend, size)
}

// axisTicks labels so many evenly spaced cells.
func axisTicks(a lab.Axis, labels int) (ticks plot.ConstantTicks) {
	for i := 0; i < a.Count; i += max(1, a.Count/labels) {
		ticks = append(ticks, plot.Tick{Value: float64(i * a.Step), Label: fmt.Sprint(i * a.Step)})
	}
	return ticks
}

// A ring has a white centre, so that it shows on dark cells too.
type ring struct{}

func (ring) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
	c.SetColor(color.White)
	style.Radius /= 2
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
}
