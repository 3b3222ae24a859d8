package jmh

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A csvReader reads JMH's CSV and SCSV, also after a spreadsheet has saved them again.
type csvReader struct {
	p        *Parser
	section  *section
	notation notation // of all the file's CSV, which one program saved
	wrapped  bool     // the header has a wrapper; if not, what looks like one is part of a cell
	comma    rune
	columns  map[string]int
	params   []csvParam
	width    int

	record strings.Builder // the lines so far of a record with a line break between quotes
	start  int             // its first line
	feed   strings.Reader  // the one record that reader has yet to read
	reader *csv.Reader
}

type csvParam struct {
	key    string
	column int
}

// line reports whether the line belongs to a CSV table.
func (c *csvReader) line(l textfile.Line) (bool, error) {
	n, line := l.Number, l.Text
	if c.section != nil && !c.wrapped {
		line = l.Wrapper + line
	}
	oddQuotes := c.section != nil && strings.Count(line, `"`)%2 == 1
	if c.record.Len() > 0 {
		if c.record.WriteString("\n" + line); c.record.Len() > textfile.MaxLine {
			return true, c.finish()
		}
		if !oddQuotes {
			return true, nil
		}
		line = c.record.String()
		c.record.Reset()
		return c.row(c.start, line)
	}
	if mayBeHeader(l.Text) && c.header(l) {
		return true, nil
	}
	if c.section == nil || !strings.ContainsRune(line, c.comma) {
		return false, nil
	}
	if oddQuotes && isMode(c.cell(c.split(line, c.comma), "mode")) {
		c.record.WriteString(line)
		c.start = n
		return true, nil
	}
	return c.row(n, line)
}

func (c *csvReader) finish() error {
	if c.record.Len() > 0 {
		return c.p.Errorf(c.start, "a quotation mark is never closed; the file is damaged or cut short")
	}
	return nil
}

// split returns cells that last until the next call.
func (c *csvReader) split(record string, comma rune) []string {
	if c.reader == nil {
		c.reader = csv.NewReader(&c.feed)
		c.reader.FieldsPerRecord, c.reader.LazyQuotes, c.reader.ReuseRecord = -1, true, true
	}
	c.feed.Reset(record)
	c.reader.Comma, c.reader.TrimLeadingSpace = comma, comma != '\t'
	cells, _ := c.reader.Read() // with lazy quotes, only an empty record is an error
	if strings.Contains(record, "\n") {
		c.reader = nil // a stray quotation mark may have left it some of the lines
	}
	return cells
}

func mayBeHeader(line string) bool {
	// Without its first letter, a title is spelt in one of two ways.
	has := func(small, capital string) bool {
		return strings.Contains(line, small) || strings.Contains(line, capital)
	}
	return (has("core", "CORE") || has("ean", "EAN")) && (has("enchmark", "ENCHMARK") || has("ode", "ODE")) && strings.ContainsAny(line, ",;\t|")
}

func (c *csvReader) header(l textfile.Line) bool {
	line := l.Text
	if l.Stream == "" {
		line = l.Wrapper + line // a tab may stand for an empty cell
	}
	for _, comma := range ",;\t|" {
		columns := map[string]int{}
		var params []csvParam
		var mark byte
		cells := trimAll(c.split(line, comma))
		for i, title := range cells {
			name := strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return isGap(r) || r == '_' }), " ")
			switch {
			case strings.HasPrefix(name, "param:"):
				_, key, _ := strings.Cut(title, ":")
				params = append(params, csvParam{strings.TrimSpace(key), i})
			case strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")"):
				params = append(params, csvParam{title[1 : len(title)-1], i})
			case name == "mean" && !slices.Contains(cells, "Score"): // before version 1.0
				columns["score"] = i
			case strings.HasPrefix(name, "score error") || strings.HasPrefix(name, "mean error") || name == "error":
				columns["error"], mark = i, '.'
				if strings.Contains(name, ",") {
					mark = ','
				}
			default:
				columns[name] = i
			}
		}
		// With tabs or bars, "Units" heads a summary table, whose rows have no fixed number of cells.
		if units, ok := columns["units"]; ok && (comma == ',' || comma == ';') {
			columns["unit"] = units
		}
		missing := slices.DeleteFunc([]string{"Benchmark", "Mode", "Score", "Unit"}, func(s string) bool { _, ok := columns[strings.ToLower(s)]; return ok })
		if _, summary := columns["units"]; len(missing) == 1 && !summary && comma != '|' {
			c.p.Warnf(l.Number, "left out a table that has no %s column", missing[0])
			c.section = nil
		}
		if len(missing) > 0 {
			continue
		}
		c.section = &section{format: csvFormat, notation: &c.notation}
		c.comma, c.columns, c.params, c.width, c.wrapped = comma, columns, params, len(cells), l.Stream != ""
		// The header's "99.9%" is in JMH's locale. Spreadsheets that write semicolons group with points.
		if comma != ';' || mark == ',' {
			c.section.usual = mark
		}
		return true
	}
	return false
}

func (c *csvReader) cell(cells []string, column string) string {
	if i, ok := c.columns[column]; ok && i < len(cells) {
		return strings.TrimSpace(cells[i])
	}
	return ""
}

func (c *csvReader) row(n int, record string) (bool, error) {
	cells := c.split(record, c.comma)
	name, s := c.cell(cells, "benchmark"), setup{section: c.section, mode: strings.ToLower(c.cell(cells, "mode"))}
	r := reading{unit: c.cell(cells, "unit")}
	if !isMode(s.mode) || name == "" {
		if _, isTime := parseTimeUnit(r.unit); isTime {
			c.p.Warnf(n, "left out a row with the name %q and the mode %q; it needs a name, and thrpt, avgt, sample or ss", name, s.mode)
		}
		return false, nil
	}
	if _, shifted := parseNumber(r.unit); shifted || len(cells) > c.width && strings.TrimSpace(strings.Join(cells[c.width:], "")) != "" {
		return true, c.p.Errorf(n, "the row's cells do not line up with the header's %d; put quotes round any number or value with %q in it", c.width, c.comma)
	}
	var ok bool
	if r.value, ok = c.number(c.cell(cells, "score")); !ok || r.unit == "" {
		c.p.Warnf(n, "left out %s, whose score %q and unit %q cannot be read", name, c.cell(cells, "score"), r.unit)
		return true, nil
	}
	unreadable := func(column string) {
		if text := c.cell(cells, column); text != "" {
			c.p.Warnf(n, "left out the %s of %s, because %q is not a number", column, name, text)
		}
	}
	if r.err, ok = c.number(strings.TrimSpace(strings.TrimPrefix(c.cell(cells, "error"), "±"))); !ok {
		r.err = noNumber
		unreadable("error")
	}
	if s.threads = leadingInt(c.cell(cells, "threads")); s.threads == 0 {
		unreadable("threads")
	}
	// A count is whole, so a mark in it groups thousands, unless only zeros follow.
	if count, _ := parseNumber(c.cell(cells, "samples")); count.open && count.value != float64(int(count.value)) {
		c.notation.observe(number{mark: otherMark(count.mark), grouped: true})
	}
	params := make([]param, 0, len(c.params))
	for _, p := range c.params {
		if p.column < len(cells) && cells[p.column] != "" {
			params = append(params, param{p.key, cells[p.column]})
		}
	}
	c.p.addRow(n, name, encodeParams(params), s, r)
	return true, nil
}

func (c *csvReader) number(cell string) (number, bool) {
	if strings.HasPrefix(cell, "≈") {
		value, ok := approximation(strings.Fields(cell), "≈", false)
		return number{value: value}, ok
	}
	return parseNumber(strings.TrimPrefix(cell, "'")) // a spreadsheet's mark for a number kept as text
}
