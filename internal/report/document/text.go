package document

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/fencebench/fencebench/internal/plaintext"
)

// Width is the number of columns that text output fits.
const Width = 100

const (
	gap = 2
	// A table's columns wrap down to these widths before the table is cut into several.
	minNameWidth  = 44
	minOtherWidth = 32
	titleWidth    = 18
)

var toneColours = map[Tone]text.Color{Good: text.FgGreen, Bad: text.FgMagenta, Unsure: text.FgYellow}

// Text renders the document for a terminal.
func (d Document) Text(colour bool) string {
	var out strings.Builder
	for i, b := range d.blocks {
		if i > 0 {
			out.WriteString("\n")
		}
		for line := range strings.SplitSeq(b.text(colour), "\n") {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	return out.String()
}

func paint(s string, c text.Color) string { return c.EscapeSeq() + s + text.EscapeReset }

func wrap(s string, width int) string { return text.WrapSoft(plaintext.Line(s), width) }

func (h heading) text(colour bool) string {
	title := wrap(h.title, Width)
	rule := strings.Repeat(map[int]string{1: "=", 2: "-"}[h.level], text.LongestLineLen(title))
	if colour {
		title = paint(title, text.Bold)
	}
	return strings.TrimSuffix(title+"\n"+rule, "\n")
}

func (p paragraph) text(bool) string { return wrap(string(p), Width) }

func (c code) text(bool) string { return plaintext.Lines(c.expanded()) }

func (c code) expanded() string {
	return strings.TrimRight(strings.ReplaceAll(c.lines, "\t", "    "), "\n")
}

func (l list) text(bool) string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = "- " + strings.ReplaceAll(wrap(item, Width-2), "\n", "\n  ")
	}
	return strings.Join(items, "\n")
}

// text cuts a table that is too wide into several, each beginning with the column of names.
func (t Table) text(colour bool) string {
	widths := t.widths()
	var parts []string
	for next := 1; next < len(widths) || parts == nil; {
		columns, used := []int{0}, widths[0]
		for next < len(widths) && (len(columns) == 1 || used+gap+widths[next] <= Width) {
			columns, used = append(columns, next), used+gap+widths[next]
			next++
		}
		parts = append(parts, t.render(columns, widths, colour))
	}
	return strings.TrimPrefix(wrap(t.Caption, Width)+"\n", "\n") + strings.Join(parts, "\n\n")
}

// widths gives each column the room it wants, then takes it back from the widest until the table fits.
func (t Table) widths() []int {
	widths, total := make([]int, len(t.Columns)), -gap
	for i, c := range t.Columns {
		widths[i] = max(1, min(titleWidth, text.StringWidth(plaintext.Line(c.Title))))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], min(Width, text.StringWidth(plaintext.Line(row[i].Text))))
		}
		total += gap + widths[i]
	}
	for ; total > Width; total-- {
		widest, spare := 0, widths[0]-minNameWidth
		for i := 1; i < len(widths); i++ {
			if s := widths[i] - minOtherWidth; s > spare {
				widest, spare = i, s
			}
		}
		if spare <= 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (t Table) render(columns, widths []int, colour bool) string {
	w := table.NewWriter()
	style := table.StyleLight
	style.Box.PaddingLeft, style.Box.PaddingRight = "", ""
	style.Box.MiddleVertical, style.Box.MiddleSeparator = "  ", "  "
	style.Options = table.Options{SeparateColumns: true, SeparateHeader: true}
	style.Format.Header = text.FormatDefault
	w.SetStyle(style)

	var head table.Row
	var configs []table.ColumnConfig
	for n, i := range columns {
		head = append(head, wrap(t.Columns[i].Title, widths[i]))
		if t.Columns[i].Numeric {
			configs = append(configs, table.ColumnConfig{Number: n + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	w.AppendHeader(head)
	w.SetColumnConfigs(configs)
	for _, cells := range t.Rows {
		var row table.Row
		for _, i := range columns {
			s := wrap(cells[i].Text, widths[i])
			if c, ok := toneColours[cells[i].Tone]; ok && colour {
				s = paint(strings.ReplaceAll(s, "\n", text.EscapeReset+"\n"+c.EscapeSeq()), c)
			}
			row = append(row, s)
		}
		w.AppendRow(row)
	}
	return w.Render()
}
