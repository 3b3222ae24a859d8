package report

import (
	"slices"

	"github.com/fencebench/fencebench/internal/report/document"
)

// Table lays out the figure's values.
func (f Figure) Table() document.Document {
	var d document.Document
	if f.HasBars() {
		d.Table(f.barsTable())
		return d
	}
	for _, p := range f.Panels {
		t := f.linesTable(p)
		if t.Caption = f.Unit + " (95%)"; len(f.Panels) > 1 {
			t.Caption = p.Machine + ": " + t.Caption
		}
		d.Table(t)
	}
	return d
}

func (f Figure) barsTable() document.Table {
	t := document.NewTable(f.Title + ", " + f.Unit + " (95%)")
	for _, p := range f.Panels {
		t.Columns = append(t.Columns, document.Column{Title: p.Machine, Numeric: true})
	}
	for _, label := range f.BarLabels() {
		row := []string{label}
		for _, p := range f.Panels {
			if b, ok := p.Bar(label); ok {
				row = append(row, b.String())
			} else {
				row = append(row, absent)
			}
		}
		t.Add(row...)
	}
	return t
}

// linesTable is upright: it makes rows of the lines or of the places on x, whichever there are more of.
func (f Figure) linesTable(p Panel) document.Table {
	var xs []float64
	for _, l := range p.Lines {
		xs = append(xs, l.X...)
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	grid := [][]string{{""}}
	for _, x := range xs {
		grid[0] = append(grid[0], f.XKey+"="+count(x))
	}
	for _, l := range p.Lines {
		row := []string{l.Label}
		for _, x := range xs {
			if i, ok := slices.BinarySearch(l.X, x); ok {
				row = append(row, l.Y[i].String())
			} else {
				row = append(row, absent)
			}
		}
		grid = append(grid, row)
	}
	if len(xs) > len(p.Lines) {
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
