package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fencebench/fencebench/internal/report"
)

const barHeight = 12

// loneBar is the colour of bars that stand for no series, since there is one machine.
var loneBar = color.RGBA{0x7d, 0x9a, 0xb8, 255}

// groupHeight is the room for a label, with a bar for each machine below it.
func groupHeight(f report.Figure) vg.Length {
	return vg.Length(rowHeight + 2 + barHeight*len(f.Panels))
}

// Screenfuls divides the figure's labels evenly into as few drawings as fit a projector's screen.
func Screenfuls(f report.Figure) [][]string {
	const room = 310 // points that are left at 1280×720, below the menu and the caption and above the axis
	labels := f.BarLabels()
	most := max(1, int(room/groupHeight(f)))
	drawings := (len(labels) + most - 1) / most
	return slices.Collect(slices.Chunk(labels, (len(labels)+drawings-1)/drawings))
}

// drawBars puts each label above its bars, so that a phone leaves them their length, and each value at its bar's end.
func drawBars(p *plot.Plot, f report.Figure, labels []string, size Size, styles Styles) error {
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: faint, Width: 0.5}})
	// The y axis is in points, and runs upward.
	top := func(row int) float64 { return -float64(row) * groupHeight(f).Points() }
	var texts plotter.XYLabels
	var spans struct {
		plotter.XYs
		plotter.XErrors
	}
	for row, label := range labels {
		for i, panel := range f.Panels {
			b, ok := panel.Bar(label)
			if !ok {
				continue
			}
			bar, err := plotter.NewBarChart(plotter.Values{b.Value}, barHeight-1)
			if err != nil {
				return err
			}
			y, reach := top(row)-rowHeight-barHeight*(float64(i)+0.5), errorsOf(b.Estimate)
			bar.Horizontal, bar.XMin, bar.Color, bar.LineStyle.Width = true, y, loneBar, 0
			if len(f.Panels) > 1 {
				bar.Color = styles.colour(panel.Machine)
			}
			p.Add(unpadded{bar})
			spans.XYs, spans.XErrors = append(spans.XYs, plotter.XY{X: b.Value, Y: y}), append(spans.XErrors, reach)
			texts.XYs, texts.Labels = append(texts.XYs, plotter.XY{X: max(0, b.Value+reach.High), Y: y}), append(texts.Labels, b.Starred())
		}
	}
	intervals, err := plotter.NewXErrorBars(spans)
	if err != nil {
		return err
	}
	intervals.Color = ink
	p.Add(unpadded{intervals})

	var low, high float64
	for _, panel := range f.Panels {
		for _, b := range panel.Bars {
			low, high = min(low, b.Value-errorsOf(b.Estimate).Low), max(high, b.Value+errorsOf(b.Estimate).High)
		}
	}
	const valueWidth = 125 // of a text such as "0.499 = 0.156 ns *"
	p.X.Min, p.X.Max = low, high
	p.X.Max += (p.X.Max - p.X.Min) * (valueWidth / (size.width - valueWidth)).Points()
	p.Y.Min, p.Y.Max = top(len(labels)), 0
	p.HideY()
	p.X.Label.Text, p.X.Tick.Marker, p.X.Padding = f.Unit, plainTicks, 0

	for row, label := range labels {
		texts.XYs, texts.Labels = append(texts.XYs, plotter.XY{X: p.X.Min, Y: top(row) - rowHeight/2}), append(texts.Labels, label)
	}
	written, err := newLabels(texts)
	if err != nil {
		return err
	}
	for i := range written.TextStyle {
		written.TextStyle[i].YAlign = text.YCenter
	}
	written.Offset = vg.Point{X: 4, Y: 0.5}
	p.Add(unpadded{written})
	return nil
}

// unpadded keeps a plotter from moving the axes, whose ranges are set to leave it room.
type unpadded struct{ plot.Plotter }
