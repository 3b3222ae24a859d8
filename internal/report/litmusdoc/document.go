// Package litmusdoc lays out the results of litmus tests.
package litmusdoc

import (
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/report/document"
)

// Report lays out all that the litmus command found.
func Report(r litmus.Report) document.Document {
	d := Document(r.Litmus, 2)
	for i, a := range r.Programs {
		d.Append(answer(a, i == 0))
	}
	if len(r.Programs) > 1 {
		d.Heading(2, "Summary")
		d.Table(summary(r.Programs))
	}
	if r.Costs != nil {
		d.Append(costs(*r.Costs))
	}
	return d
}

// Document lays out the results of tests in Go, which may come from a saved file, with a heading
// of the given level for each test.
func Document(results []litmus.Result, level int) document.Document {
	var d document.Document
	explained := false
	for len(results) > 0 {
		n := 1
		for n < len(results) && results[n].Test == results[0].Test {
			n++
		}
		d.Heading(level, results[0].Test)
		d.Paragraphf("%s", results[0].Question)
		code := document.Table{Columns: []document.Column{{Title: "Pairing"}, {Title: "Thread 0"}, {Title: "Thread 1"}}}
		var runs []run
		for _, r := range results[:n] {
			name := r.Pairing
			for _, row := range sideBySide(r.Threads[:]) {
				code.Add(append([]string{name}, row...)...)
				name = ""
			}
			if r.Trials > 0 {
				runs = append(runs, run{r.Pairing, r.Counts})
			}
		}
		d.Table(code)
		if runs != nil {
			d.Heading(level+1, "How many trials ended in each outcome")
			d.Table(countTable(runs...))
		}
		if runs != nil && !explained {
			d.Paragraphf("Key: cells start at 0, and an outcome is the values that the threads loaded into r0 and r1. "+
				"Each column is a pairing: one way to store, with the way to load that goes with it. %s", classKey)
			explained = true
		}
		d.List(conclusions(results[:n])...)
		results = results[n:]
	}
	return d
}

// Catalogue lists tests by name.
func Catalogue(tests []litmus.Test) (d document.Document) {
	t := document.Table{Columns: []document.Column{{Title: "Name"}, {Title: "Written in"}, {Title: "Question"}}}
	for _, test := range tests {
		language := "x86"
		if test.InGo() {
			language = "Go"
		}
		t.Add(test.Name, language, test.Question)
	}
	d.Table(t)
	return d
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

// sideBySide turns each thread's statements into rows.
func sideBySide(threads [][]string) (rows [][]string) {
	for t, statements := range threads {
		for i, s := range statements {
			if i == len(rows) {
				rows = append(rows, make([]string, len(threads)))
			}
			rows[i][t] = s
		}
	}
	return rows
}
