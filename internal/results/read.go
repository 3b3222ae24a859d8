package results

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fencebench/fencebench/internal/results/jmh"
)

// Limits on one file.
const (
	maxBytes   = 256 << 20
	maxRuns    = 100
	maxCases   = 10_000
	maxSamples = 10_000 // of one case
	maxUnits   = 200    // of one case
	// maxComplaints bounds the warnings about unreadable lines.
	maxComplaints = 5
)

// Decode reads UTF-8, or the UTF-16 that PowerShell's redirection writes.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Read returns the runs in a file of Go benchmark results or JMH results, labelled after name.
func Read(r io.Reader, name string) ([]*Run, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), maxBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", name, err)
	case len(data) > maxBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MiB; split it, or keep only its result lines", name, maxBytes>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, fmt.Errorf("%s is empty; %s", name, howToMeasure)
	}
	// JMH goes first: a row of its table can pass for a line of Go's format, but not the other way round.
	imported, jmhErr := jmh.Read(bytes.NewReader(data), name)
	if jmhErr == nil {
		return fromJMH(imported, name)
	}
	runs, err := readGo(data, name)
	if errors.Is(err, errForeign) && (!errors.Is(jmhErr, jmh.ErrNoScores) || bytes.Contains(data, []byte("JMH"))) {
		return nil, jmhErr
	}
	return runs, err
}

func fromJMH(imported *jmh.Import, name string) ([]*Run, error) {
	c := newCollector(name)
	for _, result := range imported.Results {
		if err := c.add(result); err != nil {
			return nil, err
		}
	}
	for _, warning := range imported.Warnings {
		c.warnf("%s", warning)
	}
	if len(c.runs) == 0 {
		return nil, fmt.Errorf("%s has no usable primary score; `fencebench import` says why", name)
	}
	return c.finish(), nil
}

const howToMeasure = "make a result file with `fencebench run --out DIR` or `go test -bench . -count 6 > FILE`"

var errForeign = errors.New("holds no Go benchmark results and no JMH scores")

func readGo(data []byte, name string) ([]*Run, error) {
	data = unindent([]byte(pasted.Replace(string(colourCode.ReplaceAll(data, nil)))))
	c := newCollector(name)
	reader := benchfmt.NewReader(bytes.NewReader(data), name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			c.complain(fmt.Sprintf("line %d (%s)", record.Line, record.Msg))
		case *benchfmt.Result:
			if err := c.add(record); err != nil {
				return nil, err
			}
		}
	}
	if err := reader.Err(); err != nil && len(c.runs) > 0 {
		return nil, fmt.Errorf("%w; a line may be at most 64 KiB, so remove the line after that one", err)
	}
	c.notes = append(c.notes, readNotes(data)...)
	if len(c.runs) == 0 && bytes.Contains(data, []byte(KeyFormat+":")) {
		// A run in which every case was skipped or failed still has its header and notes to report.
		if err := c.addHeader(data); err != nil {
			return nil, err
		}
	}
	if len(c.runs) == 0 {
		return nil, fmt.Errorf("%s %w; %s", name, errForeign, howToMeasure)
	}
	return c.finish(), nil
}

// What terminals and web pages do to results that are copied from them.
var (
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	pasted     = strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\r", "\n")
)

// unindent undoes the indentation of results that were pasted into a message, which benchfmt would skip.
func unindent(data []byte) []byte {
	var indent []byte
	for line := range bytes.Lines(data) {
		if rest := bytes.TrimLeft(line, " \t>"); bytes.HasPrefix(rest, []byte("Benchmark")) {
			indent = line[:len(line)-len(rest)]
			break
		}
	}
	if len(indent) == 0 {
		return data
	}
	return bytes.ReplaceAll(bytes.TrimPrefix(data, indent), append([]byte("\n"), indent...), []byte("\n"))
}

var (
	noteLine = regexp.MustCompile(`^# (skipped|failed|disturbed|warning|version|planned|finished)(?: Benchmark(\S+))?: (.*)`)
	failLine = regexp.MustCompile(`--- FAIL: Benchmark(\S+?)(?:-\d+)?$`)
)

func readNotes(data []byte) []Note {
	var notes []Note
	for line := range bytes.Lines(data) {
		line = bytes.TrimSpace(line)
		if m := noteLine.FindSubmatch(line); m != nil {
			notes = append(notes, Note{NoteKind(m[1]), string(m[2]), string(m[3])})
		} else if m := failLine.FindSubmatch(line); m != nil {
			notes = append(notes, Note{Failed, string(m[1]), "go test reported a failure"})
		} else if bytes.HasPrefix(line, []byte("panic: ")) {
			notes = append(notes, Note{Kind: Warning, Text: "The run ended early: " + string(line)})
		}
	}
	return notes
}
