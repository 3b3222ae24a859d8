// Package document lays out headings, paragraphs and tables for a terminal, Markdown or HTML.
// All content is plain text: each writer escapes it for its medium.
package document

import (
	"fmt"
	"regexp"
)

// command matches a command, a flag or a setting between backticks, which is the only markup that a sentence may have.
var command = regexp.MustCompile("`([-\\w][-\\w =/.,]*\\w)`")

// A Document is a sequence of blocks.
type Document struct {
	blocks []block
}

type block interface {
	text(colour bool) string
	markdown() string
	html() string
}

type (
	heading struct {
		level int
		title string
	}
	paragraph string
	list      []string
	code      struct {
		lines  string
		marked []int
	}
)

// A Tone colours a cell. The cell's words must say the same without it.
type Tone string

// The tones.
const (
	Good   Tone = "good"
	Bad    Tone = "bad"
	Unsure Tone = "unsure"
)

// A Cell is one entry of a table.
type Cell struct {
	Text string
	Tone Tone
}

// A Column heads a table's column.
type Column struct {
	Title   string
	Numeric bool
}

// A Table has as many cells in each row as it has columns. The first column names the row.
type Table struct {
	Caption string
	Columns []Column
	Rows    [][]Cell
}

// NewTable starts a table with one column of names and any number of numeric ones.
func NewTable(names string, numeric ...string) Table {
	t := Table{Columns: []Column{{Title: names}}}
	for _, title := range numeric {
		t.Columns = append(t.Columns, Column{Title: title, Numeric: true})
	}
	return t
}

// Add appends a row of uncoloured cells.
func (t *Table) Add(texts ...string) {
	row := make([]Cell, len(texts))
	for i, s := range texts {
		row[i].Text = s
	}
	t.Rows = append(t.Rows, row)
}

// Heading appends a heading; level 1 is the highest.
func (d *Document) Heading(level int, title string) {
	d.blocks = append(d.blocks, heading{level, title})
}

// Paragraphf appends a paragraph.
func (d *Document) Paragraphf(format string, args ...any) {
	d.blocks = append(d.blocks, paragraph(fmt.Sprintf(format, args...)))
}

// List appends a bulleted list, unless it is empty.
func (d *Document) List(items ...string) {
	if len(items) > 0 {
		d.blocks = append(d.blocks, list(items))
	}
}

// Code appends lines that keep their layout. A page highlights the marked ones, counted from 0.
// Their words must say why without it.
func (d *Document) Code(lines string, marked ...int) {
	d.blocks = append(d.blocks, code{lines, marked})
}

// Table appends a table, unless it has no rows.
func (d *Document) Table(t Table) {
	if len(t.Rows) > 0 {
		d.blocks = append(d.blocks, t)
	}
}

// Append appends the blocks of another document.
func (d *Document) Append(other Document) { d.blocks = append(d.blocks, other.blocks...) }

// Empty reports whether the document has no block.
func (d Document) Empty() bool { return len(d.blocks) == 0 }
