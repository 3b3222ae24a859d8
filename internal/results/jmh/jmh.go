// Package jmh turns the results of the Java Microbenchmark Harness into Go benchmark results.
//
// Each format (console log, summary table, CSV, JSON) is read into trials. A trial is one benchmark
// with one set of parameters in one mode. When the file ends, a log's trials absorb their own rows of
// the summary table, repeated trials are numbered as runs, and each score is converted to Go's units.
// docs/import.md describes the output.
package jmh

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// The limits, as docs/import.md states them.
const (
	maxJSONResult = 128 << 20
	maxScores     = 5_000_000
	maxTrials     = 1_000_000
	maxConsoles   = 10_000
	maxSecondary  = 1000   // results of one trial
	maxResultLine = 60_000 // benchstat reads lines of up to 64 KiB
)

// A Parser reads the lines of one file, which may hold any mixture of JMH's formats and other text.
type Parser struct {
	textfile.Log
	trials   []*trial
	scores   int  // counts towards maxScores
	overfull bool // some trial has more than maxSecondary results

	consoles map[string]*console // by stream
	latest   *console
	saved    map[string]*saved // by stream
}

// A saved reads the formats that JMH writes to a file, which a script may then print.
type saved struct {
	csv  csvReader
	json jsonReader
}

// savedLine gives a line to the readers of its own stream, which start with its first bracket or header.
func (p *Parser) savedLine(l textfile.Line) (taken bool, err error) {
	s := p.saved[l.Stream]
	if s == nil && len(p.saved) < maxConsoles && (strings.HasPrefix(l.Text, "[") || strings.HasPrefix(l.Text, "{") || mayBeHeader(l.Text)) {
		s = &saved{csvReader{p: p}, jsonReader{p: p}}
		p.saved[l.Stream] = s
	}
	if s != nil {
		taken, err = s.json.line(l)
	}
	if l.Stream != "" && (s == nil || s.csv.section == nil && !mayBeHeader(l.Text)) {
		s = p.saved[""] // what looks like a wrapper may be a row's first cell
	}
	if s != nil && !taken && err == nil {
		taken, err = s.csv.line(l)
	}
	if !taken && strings.Contains(l.Text, `"primaryMetric"`) {
		p.Warnf(l.Number, "left out a result in JSON that has other text before or among its lines; import the file as JMH wrote it")
	}
	return taken, err
}

// A console is what one JMH process printed. Several may be interleaved, each under its own wrapper.
type console struct {
	log   logReader
	table tableReader
}

// console returns the line's console, and whether it is known to be the line's own. A wrapper gets
// one with its first header. Under any other, such as a tag that the benchmark printed, the latest goes on.
func (p *Parser) console(l textfile.Line) (*console, bool) {
	if c := p.consoles[l.Stream]; c != nil {
		return c, true
	}
	if p.latest == nil || strings.HasPrefix(l.Text, "# JMH ") || mayBeTitles(l.Text) {
		p.latest = &console{logReader{p: p}, tableReader{p: p}}
	}
	return p.latest, false
}

// NewParser returns a parser for a file. The source names the file in messages and in the results.
func NewParser(source string) *Parser {
	return &Parser{Log: textfile.Log{Source: source}, consoles: map[string]*console{}, saved: map[string]*saved{}}
}

// Line reads the next line, and reports whether it was certainly JMH's.
func (p *Parser) Line(l textfile.Line) (bool, error) {
	if l.Text == "" && len(p.saved) == 0 {
		return false, nil
	}
	taken, err := p.savedLine(l)
	if !taken && err == nil {
		c, own := p.console(l)
		if taken = c.table.line(l); taken {
			c.log.closeTrial()
		} else if strings.Contains(l.Text, `\begin{tabular}`) {
			p.Warnf(l.Number, "LaTeX tables are not read; save the results with -rf json")
		} else if own || !strings.HasPrefix(l.Text, "Benchmark") || strings.Contains(l.Text, ": ") {
			taken = c.log.line(l)
		}
		if !own && (taken || strings.HasPrefix(l.Text, "# JMH ")) && len(p.consoles) < maxConsoles {
			p.consoles[l.Stream] = c
		}
	}
	if err == nil && (p.scores > maxScores || len(p.trials) > maxTrials || p.overfull) {
		err = p.Errorf(l.Number, "more than the limit of %d scores, %d benchmarks or %d results of one benchmark; "+
			"split the file between benchmarks, or use fewer profilers", maxScores, maxTrials, maxSecondary)
	}
	return taken, err
}

// Finish returns what the file held.
func (p *Parser) Finish() (*Import, error) {
	for _, stream := range slices.Sorted(maps.Keys(p.saved)) {
		if err := cmp.Or(p.saved[stream].json.finish(), p.saved[stream].csv.finish()); err != nil {
			return nil, err
		}
	}
	if err := p.settleNumbers(); err != nil {
		return nil, err
	}
	p.trials = absorbRows(p.trials)
	im := &Import{Benchmarks: make([]Benchmark, 0, len(p.trials))}
	dropPackages(p.trials)
	numberRuns(p.trials)
	config, source := new(Config), textfile.Printable(p.Source)
	for i, t := range p.trials {
		c := converter{p: p, t: t, name: t.goName()}
		if err := c.convert(); err != nil {
			return nil, err
		}
		own := Config{source, t.jvm, t.mode, t.threads, int(t.run), 0}
		if t.batch > 1 {
			own.Batch = t.batch
		}
		if own != *config {
			config = new(own)
		}
		if c.metrics != nil {
			im.Benchmarks = append(im.Benchmarks, Benchmark{c.name, config, c.metrics})
		}
		p.trials[i] = nil // so that a large file is not in memory twice
	}
	im.Warnings = p.Warnings()
	return im, nil
}
