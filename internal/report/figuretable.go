package report

import (
	"cmp"
	"slices"

	"github.com/fencebench/fencebench/internal/report/document"
)

// Table lays out the figure's values.
func (f Figure) Table() document.Document {
	var d document.Document
	var bars grid
	for _, p := range f.Panels {
		for _, b := range p.Bars {
			bars.set(b.Label, p.Machine, b.String())
		}
		t := f.linesTable(p)
		if t.Caption = f.Unit + " (95%)"; len(f.Panels) > 1 {
			t.Caption = p.Machine + ": " + t.Caption
		}
		d.Table(t)
	}
	d.Table(bars.table(f.Title + ", " + f.Unit + " (95%)"))
	return d
}

// linesTable is upright: it makes rows of the lines or of the places on x, whichever there are more of.
func (f Figure) linesTable(p Panel) document.Table {
	var xs []float64
	for _, l := range p.Lines {
		xs = append(xs, l.X...)
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	var g grid
	for _, x := range xs {
		for _, l := range p.Lines {
			row, column := l.Label, f.XKey+"="+count(x)
			if len(xs) > len(p.Lines) {
				row, column = column, row
			}
			if i, ok := slices.BinarySearch(l.X, x); ok {
				g.set(row, column, l.Y[i].String())
			}
		}
	}
	return g.table("")
}

// A grid is a table whose rows and columns stand in the order in which they were first named.
type grid struct {
	rows, columns []string
	cells         map[[2]string]string
}

func (g *grid) set(row, column, text string) {
	if g.cells == nil {
		g.cells = map[[2]string]string{}
	}
	g.rows, g.columns, g.cells[[2]string{row, column}] = include(g.rows, row), include(g.columns, column), text
}

func (g *grid) table(title string) document.Table {
	t := document.NewTable(title, g.columns...)
	for _, row := range g.rows {
		cells := []string{row}
		for _, column := range g.columns {
			cells = append(cells, cmp.Or(g.cells[[2]string{row, column}], absent))
		}
		t.Add(cells...)
	}
	return t
}

// include appends the value, unless the list has it.
func include[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
