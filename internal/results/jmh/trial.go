package jmh

import (
	"hash/maphash"
	"math"
	"strings"
	"unique"
)

// A trial is one benchmark with one set of parameters in one mode, over all its forks.
// A file may have a million, so what they have in common is shared.
type trial struct {
	*setup
	name   string // package, class and method
	params string // as in Go's name: "/key=value" for each

	primary   metric
	secondary []*metric

	line, run int32
	planned   int32 // iterations that the log announced
	failed    bool
}

// A setup is how a trial was run, and where in the file it stands.
type setup struct {
	*section
	mode, jvm string
	threads   int
	batch     int // calls in one operation
}

// A section is one log, one JSON array, or the rows under one header.
type section struct {
	format   format
	notation *notation
	usual    byte // the decimal mark that a CSV header suggests, or 0
	// Rows wait in unindexed until a secondary result has to find its own, since most tables have none.
	unindexed []*trial
	latest    map[uint64]*trial // by hash
}

type format byte

const (
	logFormat format = iota
	tableFormat
	csvFormat
	jsonFormat
)

// A metric is a trial's primary result or one of its secondary results.
type metric struct {
	label, unit unique.Handle[string]
	samples     []float64 // by measured iteration, over all forks
	mean, err   number    // JMH's summary; err is half the 99.9% confidence interval, or NaN
	meanLine    int       // 0 if there is no summary
}

// Values that stand for something other than a score. No real score is infinite, and JMH prints no -0.
var (
	missing     = math.Inf(1)          // the iteration lacks this result
	approximate = math.Inf(-1)         // "≈ 10⁻⁵"
	atMostZero  = math.Copysign(0, -1) // "≈ 0"
)

var none = unique.Make("")

// open starts a trial.
func (p *Parser) open(line int, name, params string, s setup) *trial {
	t := &trial{params: params, line: int32(line), primary: metric{label: none, unit: none}}
	if n := len(p.trials); n > 0 {
		t.name, t.setup = p.trials[n-1].name, p.trials[n-1].setup
	}
	if t.name != name {
		t.name = intern(name)
	}
	if t.setup == nil || *t.setup != s {
		s.mode = intern(s.mode)
		t.setup = new(s)
	}
	p.trials = append(p.trials, t)
	return t
}

// metric returns the trial's result with the label that JMH printed, adding it if it is new. The primary result has no label.
func (p *Parser) metric(t *trial, label string) *metric {
	if label == "" {
		return &t.primary
	}
	handle := unique.Make(cleanLabel(label, t.name[strings.LastIndexByte(t.name, '.')+1:]))
	if m := t.find(handle); m != nil {
		return m
	}
	m := &metric{label: handle, unit: none}
	if p.overfull = p.overfull || len(t.secondary) == maxSecondary; !p.overfull {
		t.secondary = append(t.secondary, m)
	}
	return m
}

func (t *trial) find(label unique.Handle[string]) *metric {
	for _, m := range t.secondary {
		if m.label == label {
			return m
		}
	}
	return nil
}

// put records the sample of an iteration.
func (p *Parser) put(m *metric, iteration int, value float64) {
	for len(m.samples) <= iteration && p.scores <= maxScores {
		m.samples = append(m.samples, missing)
		p.scores++
	}
	if iteration < len(m.samples) {
		m.samples[iteration] = value
	}
}

// summarise records JMH's own mean of a metric.
func (p *Parser) summarise(m *metric, line int, r reading) {
	m.mean, m.err, m.unit, m.meanLine = r.value, r.err, unique.Make(r.unit), line
	p.scores++
}

var seed = maphash.MakeSeed()

// identity hashes what sets a trial apart within a run. A map by hash is a fifth the size of one by name.
func identity(name, params, mode string, threads int) uint64 {
	return maphash.Comparable(seed, [3]string{name, params, mode}) + uint64(threads)
}

// index returns the latest trial with each identity.
func (s *section) index() map[uint64]*trial {
	if s.latest == nil {
		s.latest = map[uint64]*trial{}
	}
	for _, t := range s.unindexed {
		s.latest[identity(t.name, t.params, t.mode, t.threads)] = t
	}
	s.unindexed = s.unindexed[:0]
	return s.latest
}

// addRow files a row of a table or CSV under its trial, in whatever order a spreadsheet has sorted the rows.
func (p *Parser) addRow(line int, fullName, params string, s setup, r reading) {
	name, label, _ := strings.Cut(fullName, ":")
	var t *trial
	if label != "" || s.latest != nil {
		t = s.index()[identity(name, params, s.mode, s.threads)]
	}
	if t == nil || label == "" && t.primary.meanLine > 0 {
		t = p.open(line, name, params, s)
		s.unindexed = append(s.unindexed, t)
	}
	m := p.metric(t, label)
	if m.meanLine > 0 {
		p.Warnf(line, "left out %s, which repeats a secondary result without its benchmark's own row", fullName)
		return
	}
	p.summarise(m, line, r)
	s.notation.observe(r.value)
	s.notation.observe(r.err)
}

// modes maps JMH's short name of each mode to the start of its long one.
var modes = map[string]string{"thrpt": "Throughput", "avgt": "Average time", "sample": "Sampling time", "ss": "Single shot"}

func isMode(s string) bool { return s == "avgt" || s == "thrpt" || s == "sample" || s == "ss" }
