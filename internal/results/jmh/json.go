package jmh

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A jsonReader finds JMH's results among other text: in arrays, or bare as jq prints them.
// It follows the braces to cut out one result at a time, so that a large array is never in memory.
type jsonReader struct {
	p       *Parser
	section *section // nil until an array is known to hold results
	inArray bool

	object          []byte
	start, last     int  // the object's first line, and the latest line
	sure            bool // the object is JMH's, and not some program's log
	depth           int
	quoted, escaped bool
}

// line reports whether the line holds nothing but JMH's JSON.
func (j *jsonReader) line(l textfile.Line) (bool, error) {
	j.last = l.Number
	if j.depth > 0 && !j.sure && (len(j.object) > maxJSONResult || l.Text != "" && !strings.ContainsAny(l.Text[:1], `"{}[],-0123456789`)) {
		j.depth = 0
	}
	text := l.Text
	for taken := j.depth > 0 && j.sure; ; {
		if j.depth == 0 {
			if text = j.skipToObject(text); text == "" {
				return taken, nil
			} else if text[0] != '{' {
				err := j.finish()
				j.section, j.inArray = nil, false
				return false, err
			}
			j.object, j.start, j.sure, j.quoted, j.escaped = j.object[:0], l.Number, j.section != nil && j.inArray, false, false
		}
		end := j.follow(text)
		j.sure = j.sure || strings.Contains(text[:end], `"primaryMetric"`) || strings.Contains(text[:end], `"jmhVersion"`)
		j.object, text, taken = append(j.object, text[:end]...), text[end:], j.sure
		switch {
		case j.sure && len(j.object) > maxJSONResult:
			return true, j.p.Errorf(j.start, "one benchmark takes more than the limit of %d MiB; run JMH with -Djmh.json.rawData=false", maxJSONResult>>20)
		case j.depth > 0:
			if !l.Unended {
				j.object = append(j.object, '\n')
			}
			return taken, nil
		case j.sure:
			if err := j.decode(); err != nil {
				return true, err
			}
		}
	}
}

// skipToObject passes over the brackets and commas between results.
func (j *jsonReader) skipToObject(text string) string {
	rest := strings.TrimLeft(text, "[], \t")
	between := text[:len(text)-len(rest)]
	if i := strings.LastIndexAny(between, "[]"); i >= 0 {
		j.section, j.inArray = nil, between[i] == '['
	}
	return rest
}

// follow returns how much of text belongs to the object.
func (j *jsonReader) follow(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case j.escaped:
			j.escaped = false
		case c == '"':
			j.quoted = !j.quoted
		case j.quoted:
			j.escaped = c == '\\'
		case c == '{':
			j.depth++
		case c == '}':
			if j.depth--; j.depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (j *jsonReader) finish() error {
	if j.depth > 0 && j.sure || j.inArray && j.section != nil {
		return j.p.Errorf(j.last, "the JSON is cut short; copy the whole file, or import the run's console log")
	}
	return nil
}

type jsonResult struct {
	Benchmark, Mode                    string
	Threads, MeasurementBatchSize      jsonNumber
	JVM, JDKVersion, VMName, VMVersion string
	Params                             map[string]jsonText
	PrimaryMetric                      *jsonMetric
	SecondaryMetrics                   map[string]jsonMetric
}

type jsonMetric struct {
	Score, ScoreError *jsonNumber
	ScoreUnit         string
	RawData           [][]jsonNumber   // by fork and iteration
	RawDataHistogram  [][][][2]float64 // in sample mode, each iteration's pairs of time and count
}

// A jsonNumber is a number, or a string such as "NaN".
type jsonNumber float64

func (n *jsonNumber) UnmarshalJSON(data []byte) error {
	v, err := strconv.ParseFloat(string(bytes.Trim(data, `"`)), 64)
	if err != nil || math.IsInf(v, 0) {
		v = math.NaN()
	}
	*n = jsonNumber(v + 0) // adding 0 turns -0 into 0
	return nil
}

func (n *jsonNumber) number() number {
	if n == nil {
		return noNumber
	}
	return number{value: float64(*n)}
}

func (n jsonNumber) count() int {
	if n >= 1 {
		return int(min(n, math.MaxInt32))
	}
	return 0
}

// A jsonText is a string, or the spelling of whatever another tool has made of one.
type jsonText string

func (t *jsonText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = jsonText(data)
	return nil
}

func (j *jsonReader) decode() error {
	var r jsonResult
	if err := json.Unmarshal(j.object, &r); err != nil {
		line := j.start
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(j.object[:min(int(syntax.Offset), len(j.object))], []byte("\n"))
		}
		return j.p.Errorf(line, "this is not JMH's JSON (%s); import the file as JMH wrote it", textfile.Printable(err.Error()))
	}
	if j.section == nil {
		j.section = &section{format: jsonFormat}
	}
	if r.Benchmark == "" || r.PrimaryMetric == nil {
		j.p.Warnf(j.start, `left out an object that lacks "benchmark" or "primaryMetric": %s`, cmp.Or(r.Benchmark, "unnamed"))
		return nil
	}
	if r.VMName != "" && r.JDKVersion != "" { // as the log has it
		r.JVM = fmt.Sprintf("JDK %s, %s, %s", r.JDKVersion, r.VMName, r.VMVersion)
	} else if r.JDKVersion != "" {
		r.JVM = fmt.Sprintf("JDK %s, VM %s", r.JDKVersion, r.VMVersion)
	}
	var params []param
	for key, value := range r.Params {
		params = append(params, param{key, string(value)})
	}
	t := j.p.open(j.start, r.Benchmark, encodeParams(params), setup{
		j.section, cmp.Or(oneLine(r.Mode), "unknown"), oneLine(r.JVM), r.Threads.count(), r.MeasurementBatchSize.count(),
	})
	j.fill(t, &r)
	return nil
}

func (j *jsonReader) fill(t *trial, r *jsonResult) {
	set := func(m *metric, data *jsonMetric, forks [][]jsonNumber) {
		j.p.summarise(m, j.start, reading{data.Score.number(), data.ScoreError.number(), data.ScoreUnit})
		for i, v := range slices.Concat(forks...) {
			j.p.put(m, i, float64(v))
		}
	}
	primary := r.PrimaryMetric.iterations()
	set(&t.primary, r.PrimaryMetric, primary)
	for _, label := range slices.Sorted(maps.Keys(r.SecondaryMetrics)) {
		m, data := j.p.metric(t, label), r.SecondaryMetrics[label]
		if m.meanLine > 0 {
			continue
		}
		// JMH leaves no gap for an iteration that lacks a result. It gives gc.time for those that collected.
		forks := data.iterations()
		if prefix, ok := strings.CutSuffix(label, "gc.time"); ok {
			forks = whereCounted(forks, r.SecondaryMetrics[prefix+"gc.count"].RawData)
		}
		if len(slices.Concat(forks...)) > 0 && !slices.EqualFunc(forks, primary, func(a, b []jsonNumber) bool { return len(a) == len(b) }) {
			j.p.Warnf(j.start, "%s: some iterations lack %s, and the JSON does not tell which; kept only JMH's score for the whole run", t.name, label)
			forks = nil
		}
		set(m, &data, forks)
	}
}

// iterations returns the score of each iteration of each fork.
func (m *jsonMetric) iterations() [][]jsonNumber {
	if len(m.RawData) > 0 {
		return m.RawData
	}
	forks := make([][]jsonNumber, len(m.RawDataHistogram))
	for i, fork := range m.RawDataHistogram {
		for _, bins := range fork {
			var sum, count float64
			for _, bin := range bins {
				sum, count = sum+bin[0]*bin[1], count+bin[1]
			}
			forks[i] = append(forks[i], jsonNumber(sum/count))
		}
	}
	return forks
}

// whereCounted spreads each fork's values over its iterations with a count above 0, if there are as many of those.
func whereCounted(forks, counts [][]jsonNumber) [][]jsonNumber {
	for i, values := range forks[:min(len(forks), len(counts))] {
		spread, next := slices.Repeat([]jsonNumber{jsonNumber(missing)}, len(counts[i])), 0
		for at, count := range counts[i] {
			if count > 0 {
				if next < len(values) {
					spread[at] = values[next]
				}
				next++
			}
		}
		if next == len(values) {
			forks[i] = spread
		}
	}
	return forks
}
