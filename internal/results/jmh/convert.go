package jmh

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

const morePrecision = "use JMH's -rf json, or another unit with -tu"

// A converter turns one trial's scores into Go's metrics.
type converter struct {
	p       *Parser
	t       *trial
	name    string
	metrics []Metric
}

func (c *converter) warnf(format string, args ...any) {
	c.p.Warnf(int(c.t.line), "%s (%s): %s", c.name, c.t.mode, fmt.Sprintf(format, args...))
}

func (c *converter) convert() error {
	t := c.t
	switch measured, summarised := t.primary.count(), t.primary.meanLine > 0; {
	case t.failed && !summarised:
		c.warnf("left out, because the benchmark failed")
		return nil
	case t.failed:
		c.warnf("the benchmark failed part of the way; kept what JMH scored")
	case measured == 0 && !summarised:
		c.warnf("the file has no score for it")
	case measured > 0 && measured < int(t.planned):
		c.warnf("the log has scores for only %d of its %d iterations", measured, t.planned)
	}
	if t.hasJointKey() {
		c.warnf("the table has lost its alignment, so the parameters' values cannot be told apart")
	}
	if c.addPrimary(); c.metrics != nil && t.batch > 1 {
		c.warnf("one op is a batch of %d calls", t.batch)
	}
	for _, m := range t.secondary {
		label := m.label.Value()
		// The garbage collector's figures are never negative.
		if !strings.HasPrefix(label, "gc.") && (slices.ContainsFunc(m.samples, isAtMostZero) || m.samples == nil && isAtMostZero(m.mean.value)) {
			c.warnf("%s is kept as 0 where JMH printed ≈ 0, which it also prints for a negative score; use JMH's -rf json", label)
		}
		unit, factor := goUnit(label, m.unit.Value())
		c.add(m, label, unit, func(v float64) float64 { return v*factor + 0 }) // adding 0 turns -0 into 0
	}

	width := len(c.name)
	for _, m := range c.metrics {
		width += len(m.Unit) + len(" -1.23456789012e+100 ")
	}
	if width > maxResultLine {
		return c.p.Errorf(int(t.line), "the name and metrics of %s pass the limit of %d bytes a result; use shorter parameters or fewer profilers",
			textfile.Printable(t.name), maxResultLine)
	}
	return nil
}

func isAtMostZero(v float64) bool { return v == 0 && math.Signbit(v) }

func (m *metric) count() (n int) {
	for _, v := range m.samples {
		if v != missing {
			n++
		}
	}
	return n
}

func (c *converter) addPrimary() {
	m := &c.t.primary
	if m.samples == nil && m.meanLine == 0 {
		return
	}
	u, ok := parseTimeUnit(m.unit.Value())
	if !ok {
		c.warnf("left out the score, since %q is no unit of time or throughput", m.unit.Value())
		return
	}
	coarse := 0.0
	c.add(m, "the score", "ns/op", func(v float64) float64 {
		if v <= 0 {
			return math.NaN()
		}
		if v < 0.01 && !strings.Contains(strconv.FormatFloat(v, 'e', -1, 64), ".") {
			coarse = v
		}
		return u.nanosPerOp(v)
	})
	if coarse > 0 {
		c.warnf("%s %s has only one significant digit; %s", plain(coarse), m.unit.Value(), morePrecision)
	}
}

// add converts the metric's samples in place. If none is usable, it takes the mean and its error.
func (c *converter) add(m *metric, what, unit string, convert func(float64) float64) {
	total, kept, bad := m.count(), 0, 0.0
	for i, v := range m.samples {
		if v == missing {
			m.samples[i] = math.NaN()
		} else if m.samples[i] = rounded(convert(v)); math.IsNaN(m.samples[i]) {
			bad = v
		} else {
			kept++
		}
	}
	if kept > 0 {
		if kept < total {
			c.warnf("left out %s in %d of %d iterations, where it is %s", what, total-kept, total, flaw(bad, m))
		}
		c.metrics = append(c.metrics, Metric{unit, m.samples})
		return
	}
	if m.meanLine == 0 {
		if total == 0 {
			c.warnf("left out %s, which is not a number", what)
		} else {
			c.warnf("left out %s, which is %s", what, flaw(bad, m))
		}
		return
	}
	mean := convert(m.mean.value)
	// The error keeps its size relative to the score, which for a reciprocal holds to first order.
	err := mean * (m.err.value / m.mean.value)
	if mean == 0 {
		err = convert(m.err.value)
	}
	switch values := []float64{rounded(mean), rounded(math.Abs(err))}; {
	case math.IsNaN(values[0]):
		c.warnf("left out %s, which is %s", what, flaw(m.mean.value, m))
	case math.IsNaN(values[1]):
		c.metrics = append(c.metrics, Metric{unit, values[:1]})
	default:
		c.metrics = append(c.metrics, Metric{unit, values[:1]}, Metric{intern("error-" + unit), values[1:]})
	}
}

// flaw says why a value of m is unusable.
func flaw(v float64, m *metric) string {
	_, isTime := parseTimeUnit(m.unit.Value())
	switch {
	case v == approximate && isTime:
		return "given only as a power of ten (≈); " + morePrecision
	case v == approximate:
		return "given only as a power of ten (≈); use JMH's -rf json"
	case v == 0:
		return "0 " + m.unit.Value() + "; " + morePrecision
	}
	return fmt.Sprint(v)
}

// rounded keeps twelve digits, which is more than any score means and drops the noise of
// converting its unit. An infinite value becomes NaN.
func rounded(v float64) float64 {
	if math.IsInf(v, 0) {
		return math.NaN()
	}
	places := 11 - math.Floor(math.Log10(math.Abs(v)))
	if !(math.Abs(places) <= 22) { // beyond that, a power of ten is not exact
		return v
	}
	scale := math.Pow10(int(math.Abs(places)))
	if places < 0 {
		return math.Round(v/scale) * scale
	}
	return math.Round(v*scale) / scale
}

func plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
