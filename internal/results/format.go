// Package results writes, reads and summarises result files.
//
// A result file is in Go's benchmark format. What that format cannot say goes in
// lines that begin with "#", which benchstat ignores. Released files must stay
// readable, so the keys and notes below only ever gain members.
package results

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
)

// FormatVersion is the newest version of the file that this release reads, and the one it writes.
const FormatVersion = 1

// Configuration keys.
const (
	KeyFormat     = "fencebench-format"
	KeyOS         = "goos"
	KeyArch       = "goarch"
	KeyPackage    = "pkg"
	KeyCPU        = "cpu"
	KeyCPUModel   = "cpu-model"
	KeyCaches     = "caches" // bytes of L1 data, L2 and L3, separated by spaces
	KeyGo         = "go"
	KeyGOMAXPROCS = "gomaxprocs"
	KeyRelease    = "release-stores"
	// KeyOrder is Interleaved if each case's n-th sample comes from the n-th round.
	KeyOrder    = "order"
	Interleaved = "interleaved"
	// KeyRatios is Paired if, within a round, the cases of a claim took short turns with each other.
	KeyRatios = "ratios"
	Paired    = "paired"
)

// Unknown stands for a CPU that does not name itself.
const Unknown = "unknown"

// A NoteKind says what a note is about.
type NoteKind string

// EndedEarly is in the warning about a test binary that crashed or did not build.
const EndedEarly = "The run ended early: "

// The kinds of note. The first five are about one case, and the rest about the whole run.
const (
	Skipped   NoteKind = "skipped"
	Failed    NoteKind = "failed"
	Disturbed NoteKind = "disturbed"
	Unchanged NoteKind = "unchanged"
	Brief     NoteKind = "brief"
	Warning   NoteKind = "warning"
	Version   NoteKind = "version"
	// A file with a Planned note and no Finished one was cut short.
	Planned  NoteKind = "planned"
	Finished NoteKind = "finished"
)

// RoundsNote returns a Planned or Finished note.
func RoundsNote(kind NoteKind, rounds int) Note {
	return Note{Kind: kind, Text: fmt.Sprint(rounds, " rounds")}
}

// A Note qualifies a run or one of its cases.
type Note struct {
	Kind NoteKind `json:"kind"`
	Case string   `json:"case,omitempty"`
	Text string   `json:"text"`
}

// TimeUnit is the metric that every case of the suite reports.
const TimeUnit = "ns/op"

// A Sample is one timing of one case.
type Sample struct {
	Case    string
	Procs   int
	Iters   int
	Metrics map[string]float64
}

// WriteHeader writes the format's version and the facts.
func WriteHeader(w io.Writer, facts []Fact) error {
	for _, f := range slices.Concat([]Fact{{KeyFormat, fmt.Sprint(FormatVersion)}}, facts) {
		if _, err := fmt.Fprintf(w, "%s: %s\n", f.Key, plaintext.Line(f.Value)); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w, "Unit GB/s better=higher")
	return err
}

// WriteNotes writes each note on a line.
func WriteNotes(w io.Writer, notes ...Note) error {
	for _, n := range notes {
		subject := string(n.Kind)
		if n.Case != "" {
			subject += " Benchmark" + n.Case
		}
		if _, err := fmt.Fprintf(w, "# %s: %s\n", subject, plaintext.Line(n.Text)); err != nil {
			return err
		}
	}
	return nil
}

// WriteSamples writes each sample on a line, named as go test would name it.
func WriteSamples(w io.Writer, samples ...Sample) error {
	for _, s := range samples {
		name := "Benchmark" + s.Case
		if s.Procs > 1 {
			name += fmt.Sprintf("-%d", s.Procs)
		}
		fields := []string{name, fmt.Sprint(s.Iters)}
		if nanos, ok := s.Metrics[TimeUnit]; ok {
			fields = append(fields, fmt.Sprintf("%.6g %s", nanos, TimeUnit))
		}
		for _, unit := range slices.Sorted(maps.Keys(s.Metrics)) {
			if unit != TimeUnit {
				fields = append(fields, fmt.Sprintf("%.6g %s", s.Metrics[unit], unit))
			}
		}
		if _, err := fmt.Fprintln(w, strings.Join(fields, "\t")); err != nil {
			return err
		}
	}
	return nil
}
