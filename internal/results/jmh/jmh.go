// Package jmh turns the results of the Java Microbenchmark Harness into Go benchmark results.
//
// Each format (console log, summary table, CSV, JSON) is read into trials: one benchmark with one
// set of parameters in one mode. A log's trials then absorb their own rows of the summary table,
// repeated trials are numbered as runs, and each iteration becomes one result.
// docs/import.md describes the output.
package jmh

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNoScores is wrapped by the error for a file that holds no usable JMH score.
var ErrNoScores = errors.New("no JMH scores")

// The file configuration keys of imported results. Results that differ in any of them must not be pooled.
const (
	KeySource  = "source"
	KeyJVM     = "jvm" // absent where the file does not tell
	KeyMode    = "jmh-mode"
	KeyThreads = "jmh-threads" // absent where the file does not tell
	KeyRun     = "jmh-run"
)

// An Import holds what was read from a file.
type Import struct {
	// Results has one entry a sample, with ns/op first. Only a sample whose primary score is unusable,
	// but whose secondary results are not, has no ns/op. The samples of one benchmark share their Name
	// and Config, so Clone a result before changing those in place.
	Results []*benchfmt.Result
	// Warnings names what was left out or needs care. Each is one line of printable text.
	Warnings []string
}

// Read imports JMH results in any format. The source names the input in messages and in the results.
func Read(r io.Reader, source string) (*Import, error) {
	f := &file{source: printable(source)}
	if err := f.read(r); err != nil {
		return nil, err
	}
	results, err := f.results()
	if err != nil {
		return nil, err
	}
	return &Import{Results: results, Warnings: f.allWarnings()}, nil
}

func (f *file) read(r io.Reader) error {
	if tooLarge(r) {
		return f.errorf(0, "%w", errInputSize)
	}
	in := bufio.NewReaderSize(decode(r), sniffSize)
	head, err := in.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.errorf(0, "%w", err)
	}
	if start, ok := findJSON(head); ok {
		return f.readJSON(in, head, start)
	}
	return f.readText(in)
}

// decode turns bytes into text. Those that are not UTF-8 pass through, so that values which differ only in them stay apart.
func decode(r io.Reader) io.Reader {
	return transform.NewReader(&boundedReader{r, maxInput, errInputSize}, unicode.BOMOverride(transform.Nop))
}

// Write writes the results in Go's benchmark format.
func (im *Import) Write(w io.Writer) error {
	buf := bufio.NewWriter(w)
	out := benchfmt.NewWriter(buf)
	// The writer builds an index of the configuration in each result it sees. Lending it one
	// result for all the samples that share a configuration saves a map a sample.
	var lent benchfmt.Result
	for _, r := range im.Results {
		if !sharesConfig(r, &lent) {
			lent = benchfmt.Result{Config: r.Config}
		}
		lent.Name, lent.Iters, lent.Values = r.Name, r.Iters, r.Values
		if err := out.Write(&lent); err != nil {
			return err
		}
	}
	return buf.Flush()
}

func sharesConfig(a, b *benchfmt.Result) bool {
	return len(a.Config) > 0 && len(a.Config) == len(b.Config) && &a.Config[0] == &b.Config[0]
}

// A file is the state of one import.
type file struct {
	source   string
	trials   []*trial
	section  int // counts the tables, logs and JSON arrays
	scores   int // counts towards maxScores
	warnings []string
	omitted  int // warnings past maxWarnings
}

// at names a line of the file, or the whole file for line 0.
func (f *file) at(line int) string {
	if line == 0 {
		return f.source
	}
	return fmt.Sprintf("%s: line %d", f.source, line)
}

func (f *file) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.at(line), fmt.Errorf(format, args...))
}

func (f *file) warnf(line int, format string, args ...any) {
	if len(f.warnings) == maxWarnings {
		f.omitted++
		return
	}
	f.warnings = append(f.warnings, f.at(line)+": "+printable(fmt.Sprintf(format, args...)))
}

func (f *file) allWarnings() []string {
	if f.omitted > 0 {
		return append(f.warnings, fmt.Sprintf("%s: and %d more warnings", f.source, f.omitted))
	}
	return f.warnings
}
