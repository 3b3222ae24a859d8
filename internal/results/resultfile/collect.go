package resultfile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/jmh"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A config holds the value of each configuration key.
type config map[string]string

func (c config) facts() []results.Fact {
	var facts []results.Fact
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if c[key] != "" {
			facts = append(facts, results.Fact{Key: key, Value: c[key]})
		}
	}
	return facts
}

// id is the same for equal configurations. No key or value holds a line break.
func (c config) id() string {
	var b strings.Builder
	for _, f := range c.facts() {
		b.WriteString(f.Key + "\n" + f.Value + "\n")
	}
	return b.String()
}

// A collector sorts one file's results into runs.
type collector struct {
	textfile.Log
	err      error // the first limit that was passed
	empty    bool
	runs     []*run
	byConfig map[string]*run

	cases, maxCases int
}

// A run is a results.Run that parts are still joining.
type run struct {
	results.Run
	cutShort bool              // some part has a Planned note and no Finished one
	streams  map[string]string // where each case's first samples stood
	roster   string            // the cases of the first interleaved part
}

func newCollector(file string, maxCases int) *collector {
	return &collector{Log: textfile.Log{Source: file}, empty: true, byConfig: map[string]*run{}, maxCases: maxCases}
}

// limit refuses the file if n is too many.
func (c *collector) limit(n, most int, what, of string) {
	if n > most && c.err == nil {
		c.err = c.Errorf(0, "more than %d %s%s; split the file, or select from it with benchfilter", most, what, textfile.Printable(of))
	}
}

// add appends samples to r, which counts its cases in *cases.
func (c *collector) add(r *results.Run, cases *int, name, unit string, values ...float64) {
	before := len(r.Series)
	s := r.Add(name, unit, values...)
	*cases += len(r.Series) - before
	c.limit(*cases, c.maxCases, "cases", "")
	c.limit(len(s.Values[unit]), maxSamples, "samples of ", name)
	c.limit(len(s.Units), maxUnits, "metrics of ", name)
}

// runOf finds or starts the run with this configuration.
func (c *collector) runOf(conf config) *run {
	id := conf.id()
	if r := c.byConfig[id]; r != nil {
		return r
	}
	if stated := conf[results.KeyFormat]; stated != "" && c.err == nil {
		if version, err := strconv.Atoi(stated); err != nil || version > results.FormatVersion {
			c.err = c.Errorf(0, "it is in format %q, and this release reads up to %d; install a newer fencebench", stated, results.FormatVersion)
		}
	}
	r := &run{Run: results.Run{Facts: conf.facts()}, streams: map[string]string{}}
	c.byConfig[id], c.runs = r, append(c.runs, r)
	c.limit(len(c.runs), maxRuns, "configurations", "")
	return r
}

func (c *collector) addJava(im *jmh.Import) error {
	for _, b := range im.Benchmarks {
		conf := config{}
		for _, line := range b.Config.Lines() {
			conf[line[0]] = line[1]
		}
		r := c.runOf(conf)
		for _, m := range b.Metrics {
			values := slices.DeleteFunc(m.Values, math.IsNaN)
			if m.Unit == results.TimeUnit && slices.ContainsFunc(values, func(v float64) bool { return !isTime(v) }) {
				c.Warnf(0, "left out the times of %s, which are out of range", b.Name)
			} else {
				c.add(&r.Run, &c.cases, b.Name, m.Unit, values...)
			}
		}
		if c.err != nil {
			break
		}
	}
	return c.err
}

// isTime bounds a time so that every ratio of two stays finite.
func isTime(nanos float64) bool { return nanos > 1e-30 && nanos < 1e30 }

func (r *run) warn(texts []string) {
	for _, text := range texts {
		r.Notes = append(r.Notes, results.Note{Kind: results.Warning, Text: text})
	}
}

// finish labels each run with the file's name and the facts that set it apart from the file's other runs.
func (c *collector) finish() []*results.Run {
	var runs []*results.Run
	for _, r := range c.runs {
		var own []string
		for _, f := range r.Facts {
			if slices.ContainsFunc(c.runs, func(other *run) bool { return other.Fact(f.Key) != f.Value }) {
				own = append(own, f.Key+"="+f.Value)
			}
		}
		if r.Label = c.Source; len(own) > 0 {
			r.Label = fmt.Sprintf("%s (%s)", c.Source, strings.Join(own, ", "))
		}
		r.SetNotes(slices.DeleteFunc(r.Notes, func(n results.Note) bool { return r.cutShort && n.Kind == results.Finished }))
		runs = append(runs, &r.Run)
	}
	return runs
}
