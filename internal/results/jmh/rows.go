package jmh

import (
	"strconv"
	"strings"
)

// A row is one line of a summary table or a CSV file.
type row struct {
	line    int
	name    string // with ":label" for a secondary result
	params  []param
	mode    string
	threads string
	reading
}

// A sheet is what the rows under one header have in common.
type sheet struct {
	section  int
	csv      bool
	usual    byte // the decimal mark that a CSV header suggests, or 0
	notation *notation
	latest   map[string]*trial
}

// A rowSet gathers rows into trials. Their numbers wait for the end of the file, which may settle what a comma means.
type rowSet struct {
	f           *file
	csvNotation notation
	cells       []cell
	key         []byte // reused for each row
}

// A cell is a number in doubt, and the place for its value.
type cell struct {
	number
	line  int
	sheet *sheet
	place *float64
}

func (s *rowSet) newSheet(csv bool) *sheet {
	s.f.section++
	sh := &sheet{section: s.f.section, csv: csv, notation: &s.csvNotation, latest: map[string]*trial{}}
	if !csv {
		sh.notation = new(notation) // one page may quote tables from several machines
	}
	return sh
}

// add files the row under its trial, in whatever order a spreadsheet has sorted them.
func (s *rowSet) add(sh *sheet, r row) {
	name, label, _ := strings.Cut(r.name, ":")
	s.key = append(s.key[:0], name+":"+r.mode+":"+r.threads...)
	for _, p := range r.params {
		s.key = strconv.AppendQuote(append(s.key, p.key...), p.value)
	}
	t := sh.latest[string(s.key)]
	if t == nil || label == "" && t.primary.summary != nil {
		t = &trial{name: name, dense: !sh.csv, params: r.params, mode: r.mode, threads: r.threads, line: r.line, section: sh.section}
		sh.latest[string(s.key)] = t
		s.f.trials = append(s.f.trials, t)
	}
	m := t.metric(label)
	if m.summary != nil {
		s.f.warnf(r.line, "left out %s, which repeats a secondary result without its benchmark's own row", r.name)
		return
	}
	m.unit, m.summary = r.unit, r.score()
	s.f.scores++
	for _, c := range []cell{{r.value, r.line, sh, &m.summary.value}, {r.err, r.line, sh, &m.summary.err}} {
		sh.notation.observe(c.number)
		if c.open || c.grouped {
			s.cells = append(s.cells, c)
		}
	}
}

// finish settles the numbers in doubt.
func (s *rowSet) finish() error {
	for _, c := range s.cells {
		if !c.sheet.csv && !c.sheet.notation.grouped {
			continue // as JMH printed it
		}
		value, ok := c.sheet.notation.read(c.number, c.sheet.usual)
		if !ok && !c.open {
			return s.f.errorf(c.line, "%s is grouped by the mark that other scores use for decimals, so a spreadsheet "+
				"may have misread it; import the file that JMH wrote", plain(c.value))
		} else if !ok {
			return s.f.errorf(c.line, "%s may mean %s or %s, and the rest of the file does not tell; import the file that "+
				"JMH wrote, or save this one without thousands separators and with six decimals",
				strings.Replace(strconv.FormatFloat(c.value, 'f', 3, 64), ".", string(c.mark), 1), plain(c.value), plain(c.whole))
		}
		*c.place = value
	}
	return nil
}

func plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
