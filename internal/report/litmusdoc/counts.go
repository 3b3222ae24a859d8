package litmusdoc

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/report/document"
)

// A run is one column of counts.
type run struct {
	title string
	litmus.Counts
}

var numbers = message.NewPrinter(language.BritishEnglish)

var tones = map[litmus.Class]document.Tone{litmus.Interesting: document.Unsure, litmus.Forbidden: document.Bad}

// countTable has a row for each outcome and a column for each run. A run of no trials shows only classes.
func countTable(runs ...run) document.Table {
	t := document.NewTable("Outcome")
	rows := map[string]int{}
	for i, r := range runs {
		t.Columns = append(t.Columns, document.Column{Title: r.title, Numeric: r.Trials > 0})
		for _, o := range r.Outcomes {
			if _, ok := rows[o.Registers]; !ok {
				rows[o.Registers] = len(t.Rows)
				t.Rows = append(t.Rows, append([]document.Cell{{Text: o.Registers}}, make([]document.Cell, len(runs))...))
			}
			cell := &t.Rows[rows[o.Registers]][1+i]
			if cell.Text = string(o.Class); r.Trials > 0 {
				cell.Text = numbers.Sprintf("%d %s", o.Count, o.Class)
			}
			if o.Count > 0 || r.Trials == 0 {
				cell.Tone = tones[o.Class]
			}
		}
	}
	return t
}

const classKey = `An "allowed" outcome can come from the threads simply taking turns, which is called sequential consistency. ` +
	`An "interesting" one cannot: it needs a reordering, and this code permits that. A "forbidden" one must never be seen.`
