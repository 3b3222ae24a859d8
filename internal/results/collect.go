package results

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/fencebench/fencebench/internal/results/jmh"
)

// A collector sorts one file's results into runs.
type collector struct {
	file       string
	runs       []*Run
	byConfig   map[string]*Run
	cases      int
	notes      []Note
	complaints int
}

func newCollector(file string) *collector {
	return &collector{file: file, byConfig: map[string]*Run{}}
}

func (c *collector) add(result *benchfmt.Result) error {
	name, procs := splitProcs(result)
	if !slices.ContainsFunc(result.Values, isTime) {
		c.complain("a sample of " + name + " has no positive time in " + TimeUnit)
		return nil
	}
	run, err := c.runOf(result.Config, procs)
	if err != nil {
		return err
	}
	if run.Case(name) == nil {
		if c.cases++; c.cases > maxCases {
			return c.overLimit(maxCases, "cases")
		}
	}
	for _, v := range result.Values {
		value, unit := original(v)
		if math.IsNaN(value) || math.IsInf(value, 0) || unit == TimeUnit && !isTime(v) {
			continue
		}
		if run.add(name, unit, value) > maxSamples {
			return c.overLimit(maxSamples, "samples of "+name)
		}
	}
	if len(run.Case(name).Units) > maxUnits {
		return c.overLimit(maxUnits, "metrics of "+name)
	}
	return nil
}

// addHeader makes a run of the configuration in force at the end of data.
func (c *collector) addHeader(data []byte) error {
	reader := benchfmt.NewReader(io.MultiReader(bytes.NewReader(data), strings.NewReader("\nBenchmarkEnd 1 1 ns/op\n")), c.file)
	for reader.Scan() {
		if result, ok := reader.Result().(*benchfmt.Result); ok && string(result.Name) == "End" {
			_, err := c.runOf(result.Config, "")
			return err
		}
	}
	return nil
}

// original undoes benchfmt's conversion to base units, except that every time becomes ns/op.
func original(v benchfmt.Value) (float64, string) {
	switch {
	case v.OrigUnit != "":
		return v.OrigValue, v.OrigUnit
	case v.Unit == "sec/op":
		return v.Value * 1e9, TimeUnit
	}
	return v.Value, v.Unit
}

// isTime bounds a time so that every ratio of two stays finite.
func isTime(v benchfmt.Value) bool {
	value, unit := original(v)
	return unit == TimeUnit && value > 1e-30 && value < 1e30
}

func splitProcs(result *benchfmt.Result) (name, procs string) {
	name = string(result.Name.Full())
	if _, parts := result.Name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		suffix := string(parts[len(parts)-1])
		return strings.TrimSuffix(name, suffix), suffix[1:]
	}
	return name, "1"
}

// runOf finds the run with this configuration. The name's suffix overrides the header's
// GOMAXPROCS, because go test -cpu 1,2 puts both in one file.
func (c *collector) runOf(config []benchfmt.Config, procs string) (*Run, error) {
	var facts []Fact
	java := slices.ContainsFunc(config, func(c benchfmt.Config) bool { return c.Key == jmh.KeyMode })
	for _, entry := range config {
		if entry.Key != KeyGOMAXPROCS || procs == "" {
			facts = append(facts, Fact{entry.Key, strings.TrimSpace(string(entry.Value))})
		}
	}
	if !java && procs != "" {
		facts = append(facts, Fact{KeyGOMAXPROCS, procs})
	}
	slices.SortFunc(facts, func(a, b Fact) int { return cmp.Compare(a.Key, b.Key) })
	key := fmt.Sprintf("%q", facts)
	if run := c.byConfig[key]; run != nil {
		return run, nil
	}
	if len(c.runs) == maxRuns {
		return nil, c.overLimit(maxRuns, "configurations")
	}
	run := &Run{Facts: facts, byName: map[string]*Series{}, caseNotes: map[noteKey]string{}}
	if stated := run.Fact(KeyFormat); stated != "" {
		if version, err := strconv.Atoi(stated); err != nil || version > FormatVersion {
			return nil, fmt.Errorf("%s is in format %q, and this release reads up to %d; install a newer fencebench",
				c.file, stated, FormatVersion)
		}
	}
	c.byConfig[key] = run
	c.runs = append(c.runs, run)
	return run, nil
}

func (c *collector) overLimit(limit int, what string) error {
	return fmt.Errorf("%s has more than %d %s; split it, or select from it with benchfilter", c.file, limit, what)
}

func (c *collector) complain(problem string) {
	if c.complaints++; c.complaints <= maxComplaints {
		c.warnf("Left out: %s.", problem)
	}
}

func (c *collector) warnf(format string, args ...any) {
	c.notes = append(c.notes, Note{Kind: Warning, Text: fmt.Sprintf(format, args...)})
}

// finish labels each run with the file's name and the facts that set it apart from the file's other runs.
func (c *collector) finish() []*Run {
	if more := c.complaints - maxComplaints; more > 0 {
		c.warnf("%d more lines were left out too.", more)
	}
	for _, run := range c.runs {
		var own []string
		for _, f := range run.Facts {
			if slices.ContainsFunc(c.runs, func(other *Run) bool { return other.Fact(f.Key) != f.Value }) {
				own = append(own, f.Key+"="+f.Value)
			}
		}
		run.Label = c.file
		if len(own) > 0 {
			run.Label += " (" + strings.Join(own, ", ") + ")"
		}
		run.annotate(c.notes)
	}
	return c.runs
}
