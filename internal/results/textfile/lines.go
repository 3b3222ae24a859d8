// Package textfile turns a file, as users save it, into the lines that a program printed.
//
// It undoes, once for every parser, what happened to the output on its way to the file:
// an encoding, colour codes, the events of go test -json, and a wrapper such as a time
// stamp or a quote mark at the start of each line.
package textfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxBytes = 1 << 30
	// MaxLine is the length of the pieces in which a longer line is delivered.
	MaxLine = 1 << 20
)

var errTooLarge = fmt.Errorf("larger than the limit of %d GiB; split it between benchmarks", maxBytes>>30)

// A Line is one line of a program's output.
type Line struct {
	Number  int
	Wrapper string // what stood before Text, white space included
	Text    string
	// Stream is the same for lines whose wrappers differ only in time stamps and spacing.
	// It keeps apart programs whose lines are interleaved.
	Stream  string
	Package string // that go test -json named
	// Unended is set if no line break follows: the file ends, another file was
	// joined on, or this is a piece of a long line.
	Unended bool
}

// Indent returns the width of the white space between the wrapper's marks and the text.
func (l Line) Indent() int { return len(l.Wrapper) - len(strings.TrimRight(l.Wrapper, " \t")) }

// Decode reads UTF-8, or the UTF-16 that PowerShell's redirection writes.
// Other bytes pass through, so that values which differ only in them stay apart.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Scan calls each for every line of r, until it returns an error. The log names the file in Scan's own errors.
func Scan(r io.Reader, log *Log, each func(Line) error) error {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
			return log.Errorf(0, "%w", errTooLarge)
		}
	}
	limited := &io.LimitedReader{R: r, N: maxBytes + 1}
	lines := bufio.NewScanner(Decode(bufio.NewReaderSize(limited, 64<<10)))
	lines.Buffer(nil, 2*MaxLine)
	lines.Split(splitter())
	s := scanner{each: each, partial: map[string]*strings.Builder{}}
	number, continued := 1, false
	for lines.Scan() && limited.N > 0 {
		text := strings.TrimSuffix(strings.TrimSuffix(lines.Text(), "\n"), "\r")
		l := Line{Number: number, Text: clean(text), Unended: len(text) == len(lines.Bytes())}
		deliver := s.unwrap
		if continued {
			deliver, l.Stream = each, s.stream
		}
		if err := deliver(l); err != nil {
			return err
		}
		if continued = l.Unended; !continued {
			number++
		}
	}
	if limited.N == 0 {
		return log.Errorf(0, "%w", errTooLarge)
	} else if err := lines.Err(); err != nil {
		return log.Errorf(0, "%w", err)
	}
	for _, pkg := range slices.Sorted(maps.Keys(s.partial)) {
		if err := s.flush(Line{Number: number, Package: pkg, Unended: true}); err != nil {
			return err
		}
	}
	return nil
}

// splitter returns each line with its ending. A lone carriage return ends a line too, since a progress bar starts afresh with one.
func splitter() bufio.SplitFunc {
	searched := 0 // so that a long line is not searched again after each read
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		for i, c := range data[searched:] {
			if c == '\n' || c == '\r' {
				end = searched + i
				break
			}
		}
		ending := data[end:]
		if len(data) == 0 || !atEOF && (len(ending) == 0 && end < MaxLine || string(ending) == "\r") {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(ending, []byte("\r\n")) {
			end++
		}
		end = min(end+1, len(data))
		return end, data[:end], nil
	}
}

// colour matches a terminal's control sequences.
var colour = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z])`)

func clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colour.ReplaceAllString(text, "")
	}
	// Joined files keep their byte order marks, and a web page keeps its columns with no-break spaces.
	return strings.ReplaceAll(strings.ReplaceAll(text, "\ufeff", ""), "\u00a0", " ")
}

type scanner struct {
	each    func(Line) error
	stream  string                      // of the latest line, for the rest of it if it is long
	learnt  []string                    // the shapes of wrappers that were found before a header
	partial map[string]*strings.Builder // each package's unfinished line of go test -json
}

// An event is a line of go test -json.
type event struct{ Action, Package, Output string }

// deliver passes on a line, or the lines that it completes if it is an event.
func (s *scanner) deliver(l Line) error {
	var e event
	if !strings.HasPrefix(l.Text, `{"`) || !strings.Contains(l.Text, `"Action":`) ||
		json.Unmarshal([]byte(l.Text), &e) != nil || e.Action == "" {
		return s.each(l)
	}
	for piece := range strings.Lines(e.Output) {
		if s.partial[e.Package] == nil {
			s.partial[e.Package] = new(strings.Builder)
		}
		s.partial[e.Package].WriteString(piece)
		if ended := strings.HasSuffix(piece, "\n"); ended || s.partial[e.Package].Len() > MaxLine {
			if err := s.flush(Line{Number: l.Number, Package: e.Package, Unended: !ended}); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush delivers what the events of l's package have printed since their last line break.
func (s *scanner) flush(l Line) error {
	l.Text = clean(strings.TrimRight(s.partial[l.Package].String(), "\r\n"))
	delete(s.partial, l.Package)
	return s.unwrap(l)
}
