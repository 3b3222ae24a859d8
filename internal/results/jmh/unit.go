package jmh

import (
	"strings"
	"unicode"
)

// nanos gives the length of each time unit, as any version of JMH spells it.
var nanos = map[string]float64{
	"ns": 1, "nsec": 1,
	"us": 1e3, "usec": 1e3, "µs": 1e3, "μs": 1e3,
	"ms": 1e6, "msec": 1e6,
	"s": 1e9, "sec": 1e9,
	"min": 60e9, "hr": 3600e9, "day": 86400e9,
}

// A timeUnit is a unit of time an operation, or of operations in a time.
type timeUnit struct {
	nanos      float64
	throughput bool
}

func parseTimeUnit(unit string) (timeUnit, bool) {
	per, throughput := strings.CutPrefix(unit, "ops/")
	if !throughput {
		var ok bool
		if per, ok = strings.CutSuffix(unit, "/op"); !ok {
			return timeUnit{}, false
		}
	}
	length, known := nanos[per]
	return timeUnit{length, throughput}, known
}

func (u timeUnit) nanosPerOp(v float64) float64 {
	if u.throughput {
		return u.nanos / v
	}
	return v * u.nanos
}

// cutResidue returns the time unit that a word starts with. A progress bar that
// the line was printed over leaves its tail behind, as in "ns/opING".
func cutResidue(word string) (string, bool) {
	if !strings.Contains(word, "op") {
		return word, false
	}
	for n := min(len(word), len("ops/nsec")); n >= len("s/op"); n-- {
		if _, ok := parseTimeUnit(word[:n]); ok {
			return word[:n], true
		}
	}
	return word, false
}

// cleanLabel spells the label of a secondary result as JMH 1.37 does. Earlier versions
// put "·" before a profiler's label, and "method·" before a percentile.
func cleanLabel(label, method string) string {
	foreign := func(r rune) bool { return r > unicode.MaxASCII || r == '?' }
	if !strings.ContainsFunc(label, foreign) {
		return label
	}
	if at := max(strings.LastIndex(label, "p0."), strings.LastIndex(label, "p1.")); at > 0 {
		if member := strings.TrimRightFunc(label[:at], foreign); member == method || member == "" {
			return label[at:]
		} else if len(member) < at {
			return member + ":" + label[at:]
		}
	}
	rest := strings.TrimLeftFunc(label, foreign)
	// A group member or a counter is a Java identifier, which may well start with a letter outside ASCII.
	if rest == "" || isIdentifier(label) && !strings.HasSuffix(label[:len(label)-len(rest)], "·") {
		return label
	}
	return rest
}

// goUnit returns the Go unit of a secondary result, and the factor that converts its values.
// Rates stay rates, because a counter's is often zero.
func goUnit(label, unit string) (string, float64) {
	if label == "gc.alloc.rate.norm" && unit == "B/op" {
		return "B/op", 1 // as go test -benchmem has it
	}
	factor := 1.0
	if u, ok := parseTimeUnit(unit); ok && u.throughput {
		unit, factor = "ops/s", 1e9/u.nanos
	} else if ok {
		unit, factor = "ns/op", u.nanos
	}
	return intern(escape(label, "/*") + "-" + escape(unit, "")), factor
}
