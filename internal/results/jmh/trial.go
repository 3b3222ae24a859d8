package jmh

import (
	"math"
	"strings"
)

// A trial is one benchmark with one set of parameters in one mode, over all its forks.
type trial struct {
	name    string // package, class and method
	dense   bool   // the name is from a summary table, which shortens or drops the package
	params  []param
	mode    string
	threads string
	jvm     string
	batch   int // calls an operation
	line    int
	section int
	run     int

	primary   metric
	secondary []*metric
	byLabel   map[string]*metric

	logged     bool // read from a console log
	failed     bool
	iterations int // begun
	planned    int // iterations that the log announced
}

type param struct{ key, value string }

// A metric is a trial's primary result or one of its secondary results.
type metric struct {
	label   string
	unit    string
	samples []sample
	summary *score
}

// A sample is the score of one measured iteration.
type sample struct {
	iteration int // from 0, over all forks
	value     float64
}

// A score is a value as JMH prints it.
type score struct {
	value float64
	err   float64 // half the 99.9% confidence interval, or NaN
}

// approximate is the value of a score that JMH gave only as a power of ten. No real score is infinite.
var approximate = math.Inf(-1)

// metric returns the result with the label that JMH printed, adding it if it is new. The primary result has no label.
func (t *trial) metric(label string) *metric {
	if label == "" {
		return &t.primary
	}
	_, _, method := splitName(t.name)
	label = cleanLabel(label, method)
	m := t.byLabel[label]
	if m == nil {
		if t.byLabel == nil {
			t.byLabel = map[string]*metric{}
		}
		m = &metric{label: strings.Clone(label)}
		t.byLabel[m.label] = m
		t.secondary = append(t.secondary, m)
	}
	return m
}

// modes maps JMH's short name of each mode to the start of its long one.
var modes = map[string]string{
	"thrpt":  "Throughput",
	"avgt":   "Average time",
	"sample": "Sampling time",
	"ss":     "Single shot",
}

func isMode(s string) bool { return modes[s] != "" }
