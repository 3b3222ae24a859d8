package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fencebench/fencebench/internal/lab"
)

const shades = 7

// A Scale is the range of cycles over which heat maps go from light to dark.
type Scale struct{ low, step float64 }

// NewScale covers all but the slowest hundredth of the cells, so that one stray cell cannot wash out the rest.
func NewScale(cycles []float64) Scale {
	sorted := slices.Sorted(slices.Values(cycles))
	low := math.Floor(sorted[0])
	// A range under a fifth would paint noise as if it were a finding.
	high := max(sorted[len(sorted)*99/100], 1.2*sorted[0])
	return Scale{low, math.Ceil((high - low) / shades)}
}

// shadedGrid gives each cell's shade to plotter.HeatMap.
type shadedGrid struct {
	grid   lab.Grid
	cycles []float64
	scale  Scale
}

func (g shadedGrid) Dims() (columns, rows int) { return g.grid.X.Count, g.grid.Y.Count }
func (g shadedGrid) X(column int) float64      { return float64(column * g.grid.X.Step) }
func (g shadedGrid) Y(row int) float64         { return float64(row * g.grid.Y.Step) }
func (g shadedGrid) Z(column, row int) float64 {
	return min(shades-1, math.Floor((g.cycles[row*g.grid.X.Count+column]-g.scale.low)/g.scale.step))
}

// Heat draws the cycles of a grid's cells as an svg element, with the grid's marks and a key.
func Heat(g lab.Grid, cycles []float64, scale Scale, size Size) (template.HTML, error) {
	colours, err := brewer.GetPalette(brewer.TypeSequential, "YlOrRd", shades)
	if err != nil {
		return "", err
	}
	p, legend := newPlot(), newLegend()
	heat := plotter.NewHeatMap(shadedGrid{g, cycles, scale}, colours)
	heat.Min, heat.Max = 0, shades-1
	marks := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: color.RGBA{0, 0x50, 0xd0, 255}, Radius: 3.2, Shape: ring{}}}
	for _, m := range g.Marks {
		marks.XYs = append(marks.XYs, plotter.XY{X: float64(m.X), Y: float64(m.Y)})
	}
	p.Add(heat, marks)
	p.X.Label.Text, p.X.Tick.Marker = g.X.Label, axisTicks(g.X, 4)
	p.Y.Label.Text, p.Y.Tick.Marker = g.Y.Label, axisTicks(g.Y, 8)

	for i, swatch := range slices.Backward(plotter.PaletteThumbnailers(colours)) {
		legend.add(fmt.Sprintf("from %.0f cycles", scale.low+float64(i)*scale.step), swatch)
	}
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
