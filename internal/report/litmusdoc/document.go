// Package litmusdoc lays out the results of litmus tests.
package litmusdoc

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/report/document"
)

// Document lays out results, which may come from a saved file, with a heading of the given
// level for each test.
func Document(results []litmus.Result, level int) document.Document {
	var d document.Document
	for len(results) > 0 {
		n := 1
		for n < len(results) && results[n].Test == results[0].Test {
			n++
		}
		d.Heading(level, results[0].Test)
		d.Paragraphf("%s", results[0].Question)
		d.Table(codeTable(results[:n]))
		d.Table(countTable(results[:n]))
		d.List(conclusions(results[:n])...)
		results = results[n:]
	}
	return d
}

func codeTable(results []litmus.Result) document.Table {
	t := document.Table{Columns: []document.Column{{Title: "Pairing"}, {Title: "Thread 0"}, {Title: "Thread 1"}}}
	for _, r := range results {
		name := r.Pairing
		for i := range max(len(r.Threads[0]), len(r.Threads[1])) {
			t.Add(name, statement(r.Threads[0], i), statement(r.Threads[1], i))
			name = ""
		}
	}
	return t
}

func statement(thread []string, i int) string {
	if i < len(thread) {
		return thread[i]
	}
	return ""
}

// countTable has a row for each outcome and a column for each pairing that was run.
func countTable(results []litmus.Result) document.Table {
	results = slices.DeleteFunc(slices.Clone(results), func(r litmus.Result) bool { return r.Trials == 0 })
	t := document.NewTable("Outcome")
	var rows []string
	for _, r := range results {
		t.Columns = append(t.Columns, document.Column{Title: r.Pairing, Numeric: true})
		for _, o := range r.Outcomes {
			if !slices.Contains(rows, o.Registers) {
				rows = append(rows, o.Registers)
			}
		}
	}
	for _, registers := range rows {
		row := []document.Cell{{Text: registers}}
		for _, r := range results {
			row = append(row, countCell(r, registers))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func countCell(r litmus.Result, registers string) document.Cell {
	i := slices.IndexFunc(r.Outcomes, func(o litmus.Outcome) bool { return o.Registers == registers })
	if i < 0 {
		return document.Cell{}
	}
	o := r.Outcomes[i]
	cell := document.Cell{Text: grouped(o.Count) + " " + string(o.Class)}
	if o.Count > 0 {
		cell.Tone = map[litmus.Class]document.Tone{litmus.Interesting: document.Unsure, litmus.Forbidden: document.Bad}[o.Class]
	}
	return cell
}

// conclusions names together the pairings that have the same thing to say.
func conclusions(results []litmus.Result) (items []string) {
	var sentences []string
	speakers := map[string][]string{}
	for _, r := range results {
		sentence := r.Conclusion
		if r.CannotTell != "" {
			sentence = "cannot tell: " + r.CannotTell + "."
		}
		if speakers[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		speakers[sentence] = append(speakers[sentence], r.Pairing)
	}
	for _, sentence := range sentences {
		items = append(items, strings.Join(speakers[sentence], ", ")+": "+sentence)
	}
	return items
}

func grouped(n uint64) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }
