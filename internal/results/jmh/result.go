package jmh

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
)

// errorUnit is the unit of JMH's 99.9% error, which is kept where a mean is the only sample.
const errorUnit = "error-ns/op"

const morePrecision = "use JMH's -rf json, or another unit with -tu"

// results turns the file's trials into Go's results.
func (f *file) results() ([]*benchfmt.Result, error) {
	trials := absorbRows(f.trials)
	clash := homonyms(trials)
	names := make([]string, len(trials))
	for i, t := range trials {
		_, class, _ := splitName(t.name)
		names[i] = t.goName(clash[class])
	}
	numberRuns(trials, names)

	var results []*benchfmt.Result
	var config []benchfmt.Config
	timed := false
	for i, t := range trials {
		c := converter{f: f, t: t, name: names[i]}
		if err := c.convert(); err != nil {
			return nil, err
		}
		timed = timed || c.timed
		if i == 0 || !t.sameConfig(trials[i-1]) {
			config = t.config(f.source)
		}
		name := slices.Clip(benchfmt.Name(c.name))
		for _, values := range c.values {
			if len(values) > 0 {
				results = append(results, &benchfmt.Result{Config: config, Name: name, Iters: 1, Values: values})
			}
		}
	}
	if !timed {
		return nil, f.noScores()
	}
	return results, nil
}

func (f *file) noScores() error {
	if len(f.warnings) > 0 {
		return f.errorf(0, "%w can be used:\n  %s", ErrNoScores, strings.Join(f.allWarnings(), "\n  "))
	}
	return f.errorf(0, "%w; expected a console log with iterations, a summary table, or JSON, CSV or SCSV from -rf, "+
		"as plain text (UTF-16 needs its byte order mark)", ErrNoScores)
}

func (t *trial) sameConfig(u *trial) bool {
	return t.jvm == u.jvm && t.mode == u.mode && t.threads == u.threads && t.run == u.run
}

func (t *trial) config(source string) []benchfmt.Config {
	var config []benchfmt.Config
	for _, c := range [][2]string{{KeySource, source}, {KeyJVM, t.jvm}, {KeyMode, t.mode}, {KeyThreads, t.threads}, {KeyRun, strconv.Itoa(t.run)}} {
		if c[1] != "" {
			config = append(config, benchfmt.Config{Key: c[0], Value: []byte(c[1]), File: true})
		}
	}
	return slices.Clip(config)
}

// A converter works out the values of one trial's samples.
type converter struct {
	f      *file
	t      *trial
	name   string
	values [][]benchfmt.Value // by iteration
	timed  bool               // some sample has ns/op
	width  int                // of the longest line that the values can make
}

func (c *converter) warnf(format string, args ...any) {
	c.f.warnf(c.t.line, "%s (%s): %s", c.name, c.t.mode, fmt.Sprintf(format, args...))
}

func (c *converter) convert() error {
	t := c.t
	switch measured := len(t.primary.samples); {
	case t.failed && t.primary.summary == nil:
		c.warnf("left out, because the benchmark failed")
		return nil
	case t.failed:
		c.warnf("the benchmark failed part of the way; kept what JMH scored")
	case measured == 0 && t.primary.summary == nil:
		c.warnf("the file has no score for it")
	case measured > 0 && measured < t.planned:
		c.warnf("the log has scores for only %d of its %d iterations", measured, t.planned)
	}
	if !t.logged && slices.ContainsFunc(t.params, func(p param) bool { return strings.Contains(p.key, jointKey) }) {
		c.warnf("the table has lost its alignment, so the parameters' values cannot be told apart")
	}

	c.values = make([][]benchfmt.Value, max(t.iterations, 1))
	c.addPrimary()
	if c.timed && t.batch > 1 {
		c.warnf("one op is a batch of %d calls", t.batch)
	}
	for _, m := range t.secondary {
		unit, factor := m.goUnit()
		errUnit := "error-" + unit
		c.add(m, m.label, unit, errUnit, func(s score) score { return score{s.value * factor, s.err * factor} })
	}
	if c.width+len(c.name) > maxResultLine {
		return c.f.errorf(t.line, "the name and metrics of %s pass the limit of %d bytes a result; use shorter parameters or fewer profilers",
			printable(t.shortName()), maxResultLine)
	}
	return nil
}

func (c *converter) addPrimary() {
	m := &c.t.primary
	if len(m.samples) == 0 && m.summary == nil {
		return
	}
	u, ok := parseTimeUnit(m.unit)
	if !ok {
		c.warnf("left out the score, since %q is no unit of time or throughput", m.unit)
		return
	}
	coarse := 0.0
	c.timed = c.add(m, "the score", "ns/op", errorUnit, func(s score) score {
		if s.value <= 0 {
			return score{value: math.NaN()}
		}
		if s.value < 0.01 && !strings.Contains(strconv.FormatFloat(s.value, 'e', -1, 64), ".") {
			coarse = s.value
		}
		// The error keeps its size relative to the score, which for a reciprocal holds to first order.
		ns := u.nanosPerOp(s.value)
		return score{ns, ns * (s.err / s.value)}
	})
	if coarse > 0 {
		c.warnf("%s %s has only one significant digit; %s", plain(coarse), m.unit, morePrecision)
	}
}

// add adds the metric's samples, or its mean and error if no sample is usable. It reports whether it added any.
func (c *converter) add(m *metric, what, unit, errUnit string, convert func(score) score) bool {
	const widestNumber = len(" -1.23456789012e+100 ")
	c.width += len(unit) + len(errUnit) + 2*widestNumber
	var bad float64
	kept := 0
	for _, s := range m.samples {
		if c.put(s.iteration, convert(score{value: s.value}).value, unit) {
			kept++
		} else {
			bad = s.value
		}
	}
	switch {
	case kept > 0 && kept < len(m.samples):
		c.warnf("left out %s in %d of %d iterations, where it is %s", what, len(m.samples)-kept, len(m.samples), flaw(bad, m))
	case kept > 0:
	case m.summary != nil && c.put(0, convert(*m.summary).value, unit):
		c.put(0, math.Abs(convert(*m.summary).err), errUnit)
		return true
	case m.summary != nil:
		c.warnf("left out %s, which is %s", what, flaw(m.summary.value, m))
	case len(m.samples) > 0:
		c.warnf("left out %s, which is %s", what, flaw(bad, m))
	default:
		c.warnf("left out %s, which is not a number", what)
	}
	return kept > 0
}

// flaw says why a value of m is unusable.
func flaw(v float64, m *metric) string {
	_, isTime := parseTimeUnit(m.unit)
	switch {
	case v == approximate && isTime:
		return "given only as a power of ten (≈); " + morePrecision
	case v == approximate:
		return "given only as a power of ten (≈); use JMH's -rf json"
	case v == 0:
		return "0 " + m.unit + "; " + morePrecision
	}
	return fmt.Sprint(v)
}

// put adds a value to an iteration's result, as benchfmt's reader would, if it is finite.
func (c *converter) put(iteration int, v float64, unit string) bool {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return false
	}
	// Twelve digits are more than any score means, and drop the noise of converting its unit.
	var buf [32]byte
	v, _ = strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], v, 'e', 11, 64)), 64)
	value := benchfmt.Value{Value: v, Unit: unit}
	if tidy, tidyUnit := benchunit.Tidy(v, unit); tidyUnit != unit {
		value = benchfmt.Value{Value: tidy, Unit: tidyUnit, OrigValue: v, OrigUnit: unit}
	}
	c.values[iteration] = append(c.values[iteration], value)
	return true
}
