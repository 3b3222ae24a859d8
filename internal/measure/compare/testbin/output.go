package testbin

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/results"
)

// Output is kept from both ends: a crash states its cause first, and a failure last.
const keptBytes = 4 << 10

// A section is what the binary printed from the start of one benchmark to the start of the next.
type section struct {
	name       string // "" before the first
	sample     *results.Sample
	status     string // FAIL, SKIP or ""
	head, tail []byte
}

func (s *section) keep(line []byte) {
	if len(s.head) < keptBytes {
		s.head = append(s.head, line[:min(len(line), keptBytes)]...)
	} else if s.tail = append(s.tail, line...); len(s.tail) > 2*keptBytes {
		s.tail = append([]byte("…\n…"), s.tail[len(s.tail)-keptBytes:]...)
	}
}

func (s *section) output() string { return strings.Trim(string(s.head)+string(s.tail), "\n") }

// A transcript sorts the output of -test.v=test2json into sections. That mode announces each
// benchmark with a control character, which nothing that a benchmark prints can be taken for.
type transcript struct {
	sections []*section
	byName   map[string]*section
	facts    []results.Fact
	ended    bool // package testing got as far as its last line
	partial  []byte
	started  func() // is called for each new section
}

func newTranscript(started func()) *transcript {
	return &transcript{sections: []*section{{}}, byName: map[string]*section{}, started: started}
}

func (t *transcript) last() *section { return t.sections[len(t.sections)-1] }

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if t.partial = append(t.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(t.partial) > 1<<20 {
			t.flush()
		}
	}
	return len(p), nil
}

var (
	factLine = regexp.MustCompile(`^(goos|goarch|pkg|cpu): (.*)`)
	framing  = regexp.MustCompile(`^(?:=== (RUN) +|--- (FAIL|SKIP): )(Benchmark\S*)`)
)

func (t *transcript) flush() {
	printed, frame, framed := strings.Cut(string(t.partial), "\x16")
	t.partial = t.partial[:0]
	if s := t.last(); printed != "" && !t.readFact(printed) && !s.readSample(printed) && strings.TrimSpace(printed) != s.name {
		s.keep([]byte(printed))
	}
	m := framing.FindStringSubmatch(frame)
	switch {
	case !framed || m == nil:
		t.ended = t.ended || frame == "PASS\n" || frame == "FAIL\n"
	case m[1] != "":
		t.byName[m[3]] = &section{name: m[3]}
		t.sections = append(t.sections, t.byName[m[3]])
		t.started()
	case t.byName[m[3]] != nil:
		t.byName[m[3]].status = m[2]
	default: // a failure after the first iteration has the GOMAXPROCS suffix
		t.last().status = m[2]
	}
}

func (t *transcript) readFact(line string) bool {
	m := factLine.FindStringSubmatch(line)
	if m == nil || len(t.sections) > 1 {
		return false
	}
	t.facts = append(t.facts, results.Fact{Key: m[1], Value: strings.TrimSpace(m[2])})
	return true
}

// A plainOutput reads what one benchmark prints when it is not verbose: its name, then anything of its own, then its figures.
type plainOutput struct {
	section
	n         int
	nameLabel *regexp.Regexp
	label     string    // the name, with its suffix
	arrived   time.Time // of the figures
	partial   []byte
}

func (o *plainOutput) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if o.partial = append(o.partial, piece...); !bytes.HasSuffix(piece, []byte("\n")) && len(o.partial) <= 1<<20 {
			continue
		}
		line := string(o.partial)
		if o.partial = o.partial[:0]; o.label == "" {
			o.label = strings.TrimSpace(o.nameLabel.FindString(line))
		}
		// The label and the figures are written apart, and can land within a line of the benchmark's own.
		line = o.nameLabel.ReplaceAllString(line, "")
		at := strings.LastIndex(line, fmt.Sprintf("%8d\t", o.n))
		switch {
		case o.label != "" && at >= 0 && o.readSample(o.label+"\t"+line[at:]):
			o.arrived = time.Now()
			o.keep([]byte(line[:at]))
		case strings.Contains(line, "--- FAIL: Benchmark") || line == "FAIL\n":
			o.status = "FAIL"
		case !factLine.MatchString(line) && line != "PASS\n":
			o.keep([]byte(line))
		}
	}
	return len(p), nil
}

// readSample reads the section's result, even after output that left its line unfinished.
func (s *section) readSample(line string) bool {
	at := strings.LastIndex(line, s.name)
	if s.name == "" || at < 0 {
		return false
	}
	l, err := results.ParseLine(line[at:])
	name := strings.TrimPrefix(s.name, "Benchmark")
	stem, suffix := results.CutProcs(l.Name)
	if l.Name == name {
		stem, suffix = name, ""
	}
	if err != nil || stem != name || !strings.Contains(line[at:], "\t") {
		return false
	}
	procs, _ := strconv.Atoi(suffix)
	s.sample = &results.Sample{Case: name, Procs: procs, Iters: l.Iters, Metrics: map[string]float64{}}
	for _, f := range l.Figures {
		if !math.IsNaN(f.Value) && !math.IsInf(f.Value, 0) {
			s.sample.Metrics[f.Unit] = f.Value
		}
	}
	return true
}
