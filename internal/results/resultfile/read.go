// Package resultfile is the one reader of result files, behind report, import and compare.
//
// Its rule: every line that looks like a result is either read with its own configuration,
// or named in a warning. A line takes this way:
//
//	textfile ── jmh.Parser ─────────────────┬── collector ── results.Run
//	         └─ goParser ── part ───────────┘
//
// Package textfile strips its wrapper. JMH's parser sees it first, because a row of JMH's table
// can pass for a line of Go's format. A part holds the output of one program until it ends,
// and the collector pools the parts that have the same configuration.
package resultfile

import (
	"fmt"
	"io"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/jmh"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// Limits on one file, as docs/files.md states them.
const (
	maxRuns    = 100
	maxCases   = 10_000
	maxPorts   = 100_000 // cases of a file that only lends its names
	maxSamples = 10_000  // of one case
	maxUnits   = 200     // of one case
	maxKeys    = 200     // of one configuration
	maxStreams = 10_000
)

const howToMeasure = "make a result file with `fencebench run --out DIR` or `go test -bench . -count 6 > FILE`"

// Read returns the runs in a file of Go benchmark results, JMH results or both, labelled after name.
// What it left out is in the runs' notes.
func Read(r io.Reader, name string) ([]*results.Run, error) {
	c, java, err := scan(r, name, maxCases)
	if err != nil {
		return nil, err
	}
	firstJava := len(c.runs)
	if firstJava == 0 && !java.Timed() {
		if c.empty {
			return nil, fmt.Errorf("%s is empty; %s", name, howToMeasure)
		}
		return nil, fmt.Errorf("%s holds no Go benchmark results and no JMH scores%s", name, because(howToMeasure, c.Warnings(), java.Warnings))
	}
	if err := c.addJava(java); err != nil {
		return nil, err
	}
	c.runs[0].warn(c.Warnings())
	c.runs[min(firstJava, len(c.runs)-1)].warn(java.Warnings)
	return c.finish(), nil
}

// Import returns the JMH results in a file. Its warnings name any Go results beside them.
func Import(r io.Reader, name string) (*jmh.Import, error) {
	c, java, err := scan(r, name, maxPorts)
	if err != nil {
		return nil, err
	}
	for _, run := range c.runs {
		for _, s := range run.Series {
			c.Warnf(0, "left out Benchmark%s, which is in Go's format already; `fencebench report` reads both kinds", s.Name)
		}
	}
	if !java.Timed() {
		return nil, c.Errorf(0, "no JMH scores%s", because("expected a console log with iterations, a summary table, "+
			"or JSON, CSV or SCSV from -rf, as plain text (UTF-16 needs its byte order mark)", java.Warnings))
	}
	java.Warnings = append(java.Warnings, c.Warnings()...)
	return java, nil
}

// Ports returns the Go cases of a file under the names that go test printed, and the warnings about its Go results.
func Ports(r io.Reader, name string) (*jmh.Ports, []string, error) {
	c, _, err := scan(r, name, maxPorts)
	if err != nil {
		return nil, nil, err
	}
	ports, seen := new(jmh.Ports), map[string]bool{}
	for _, run := range c.runs {
		suffix := ""
		if procs := run.Fact(results.KeyGOMAXPROCS); procs != "1" {
			suffix = "-" + procs
		}
		for _, s := range run.Series {
			if !run.Java() && !seen[s.Name+suffix] {
				seen[s.Name+suffix] = true
				ports.Add(s.Name, suffix)
			}
		}
	}
	if len(seen) == 0 {
		return nil, nil, fmt.Errorf("%s holds no Go benchmark results%s", name, because(howToMeasure, c.Warnings()))
	}
	return ports, c.Warnings(), nil
}

// because ends a refusal with the warnings that explain it, or else with the advice.
func because(advice string, warnings ...[]string) string {
	var b strings.Builder
	for _, some := range warnings {
		for _, w := range some {
			b.WriteString("\n  " + w)
		}
	}
	if b.Len() == 0 {
		return "; " + advice
	}
	return " that can be used:" + b.String()
}

// scan reads a file once, and returns its Go results and its JMH results.
func scan(r io.Reader, name string, cases int) (*collector, *jmh.Import, error) {
	c := newCollector(name, cases)
	golang, java := &goParser{collector: c, streams: map[string]*stream{}}, jmh.NewParser(name)
	err := textfile.Scan(r, &c.Log, func(l textfile.Line) error {
		c.empty = c.empty && l.Text == ""
		if golang.figures(l) {
			return c.err
		}
		taken, err := java.Line(l)
		if err != nil {
			return err
		}
		if taken {
			golang.foreign(l)
		} else {
			golang.line(l)
		}
		return c.err
	})
	if err != nil {
		return nil, nil, err
	}
	if golang.finish(); c.err != nil {
		return nil, nil, c.err
	}
	im, err := java.Finish()
	return c, im, err
}
