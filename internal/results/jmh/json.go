package jmh

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sniffSize is how far into a file its JSON may start.
const sniffSize = 64 << 10

var jsonStart = regexp.MustCompile(`(?m)^[ \t]*(\[\s*)?\{\s*"`)

// findJSON returns where JMH's JSON starts in the head of a file. JSON that a benchmark has printed into a log does not count.
func findJSON(head []byte) (int, bool) {
	if !bytes.Contains(head, []byte(`"benchmark"`)) && !bytes.Contains(head, []byte(`"primaryMetric"`)) {
		return 0, false
	}
	at := jsonStart.FindIndex(head)
	if at == nil {
		return 0, false
	}
	before := head[:at[0]]
	return at[0], !bytes.Contains(before, []byte("Benchmark mode:")) && !bytes.Contains(before, []byte("Score"))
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
	RawData           [][]jsonNumber    // by fork and iteration
	RawDataHistogram  [][]jsonHistogram // likewise, in sample mode
}

// A jsonNumber is a number, or a string such as "NaN".
type jsonNumber float64

func (n *jsonNumber) UnmarshalJSON(data []byte) error {
	v, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	if err != nil || math.IsInf(v, 0) {
		v = math.NaN()
	}
	*n = jsonNumber(v)
	return nil
}

func (n *jsonNumber) orNaN() float64 {
	if n == nil {
		return math.NaN()
	}
	return float64(*n)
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

// A jsonHistogram is the mean of one iteration's pairs of time and count.
type jsonHistogram float64

func (h *jsonHistogram) UnmarshalJSON(data []byte) error {
	var bins [][2]jsonNumber
	if err := json.Unmarshal(data, &bins); err != nil {
		return err
	}
	var sum, count jsonNumber
	for _, bin := range bins {
		sum, count = sum+bin[0]*bin[1], count+bin[1]
	}
	*h = jsonHistogram(sum / count)
	return nil
}

// A lineCounter counts the lines that pass through it.
type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// readJSON reads arrays of results one after another, or the bare results that jq makes of them.
func (f *file) readJSON(in *bufio.Reader, head []byte, start int) error {
	arrays := bytes.TrimSpace(head[start:])[0] == '['
	var lines lineCounter
	counted := io.TeeReader(in, &lines)
	if _, err := io.CopyN(io.Discard, counted, int64(start)); err != nil {
		return f.errorf(0, "%w", err)
	}
	bounded := &boundedReader{counted, maxJSONResult, errJSONSize}
	dec := json.NewDecoder(bounded)
	// unread returns what the decoder holds from the next value on.
	unread := func() []byte {
		data, _ := io.ReadAll(dec.Buffered()) // it is in memory
		return bytes.TrimLeft(data, ", \t\r\n")
	}
	line := func() int { return int(lines) - bytes.Count(unread(), []byte("\n")) + 1 }
	fail := func(err error) error {
		if errors.Is(err, errJSONSize) || errors.Is(err, errInputSize) {
			return f.errorf(line(), "%w", err)
		}
		_, isSyntax := errors.AsType[*json.SyntaxError](err)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isSyntax && len(unread()) == 0 {
			return f.errorf(int(lines)+1, "the JSON is cut short; copy the whole file, or import the run's console log")
		}
		at := line()
		if isSyntax {
			at += linesToFault(unread())
		}
		return f.errorf(at, "this is not JMH's JSON (%s); import the file as JMH wrote it", printable(err.Error()))
	}

	for first := true; ; first = false {
		if arrays {
			if token, err := dec.Token(); errors.Is(err, io.EOF) {
				return nil
			} else if bounded.left < 0 || errors.Is(err, errInputSize) || first && err != nil {
				return fail(err)
			} else if token != json.Delim('[') {
				f.warnf(line(), "ignored the text after the JSON")
				return nil
			}
		}
		f.section++
		for dec.More() {
			bounded.left = maxJSONResult
			var r jsonResult
			if err := dec.Decode(&r); err != nil {
				return fail(err)
			}
			f.addJSON(&r)
			if err := f.checkCounts(0); err != nil {
				return err
			}
		}
		if _, err := dec.Token(); !arrays && errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fail(err)
		}
	}
}

// linesToFault counts the lines from the start of a result to its syntax error, if it has one.
func linesToFault(data []byte) int {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok {
		return 0
	}
	return bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n"))
}

func (f *file) addJSON(r *jsonResult) {
	if r.Benchmark == "" || r.PrimaryMetric == nil {
		f.warnf(0, `left out an object that lacks "benchmark" or "primaryMetric": %s`, cmp.Or(r.Benchmark, "unnamed"))
		return
	}
	t := &trial{name: r.Benchmark, mode: printable(cmp.Or(strings.TrimSpace(r.Mode), "unknown")), jvm: jvmName(r.JVM), section: f.section}
	if r.JDKVersion != "" { // as the log has it
		vm := "VM " + r.VMVersion
		if r.VMName != "" {
			vm = r.VMName + ", " + r.VMVersion
		}
		t.jvm = jvmName(fmt.Sprintf("JDK %s, %s", r.JDKVersion, vm))
	}
	if r.Threads > 0 {
		t.threads = plain(float64(r.Threads))
	}
	if r.MeasurementBatchSize > 1 {
		t.batch = int(min(r.MeasurementBatchSize, math.MaxInt32))
	}
	for _, key := range slices.Sorted(maps.Keys(r.Params)) {
		t.params = append(t.params, param{key, string(r.Params[key])})
	}
	f.fill(t, &t.primary, r.PrimaryMetric)
	for _, label := range slices.Sorted(maps.Keys(r.SecondaryMetrics)) {
		if m, data := t.metric(label), r.SecondaryMetrics[label]; m.summary == nil {
			f.fill(t, m, &data)
		}
	}
	f.trials = append(f.trials, t)
}

func (f *file) fill(t *trial, m *metric, data *jsonMetric) {
	m.unit, m.summary = data.ScoreUnit, &score{data.Score.orNaN(), data.ScoreError.orNaN()}
	if m.samples = flatten(data.RawData); m.samples == nil {
		m.samples = flatten(data.RawDataHistogram)
	}
	t.iterations = max(t.iterations, len(m.samples))
	f.scores += 1 + len(m.samples)
}

func flatten[T ~float64](forks [][]T) []sample {
	var samples []sample
	for _, fork := range forks {
		for _, v := range fork {
			samples = append(samples, sample{len(samples), float64(v)})
		}
	}
	return samples
}
