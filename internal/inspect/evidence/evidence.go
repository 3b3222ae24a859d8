// Package evidence collects and stores what explains a run's timings but is not one:
// the code that ran, its hot instructions, litmus counts and heat maps.
package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// Version is the newest version of the file that this release reads, and the one it writes.
const Version = 1

const maxBytes = 16 << 20

// A File is evidence.json. Released files must stay readable, so fields may only be added.
type File struct {
	Version int            `json:"version"`
	Facts   []results.Fact `json:"facts"` // of the run that it belongs to
	Lessons []Lesson       `json:"lessons"`
}

// A Lesson is the evidence for one experiment.
type Lesson struct {
	Experiment string            `json:"experiment"`
	Code       []lesson.Code     `json:"code,omitempty"`
	Profile    *perfasm.Analysis `json:"profile,omitempty"`
	Litmus     []litmus.Result   `json:"litmus,omitempty"`
	Sweeps     []Sweep           `json:"sweeps,omitempty"`
	Missing    []string          `json:"missing,omitempty"` // what could not be collected, and why
}

// Read reads an evidence file.
func Read(r io.Reader) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.Decode(r), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxBytes>>20)
	}
	var f File
	err = json.Unmarshal(data, &f)
	switch {
	case f.Version > Version:
		return nil, fmt.Errorf("it is in format %d, and this release reads up to %d, so install a newer fencebench", f.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w)", err)
	case f.Version < 1:
		return nil, errors.New("it has no version, so fencebench did not write it")
	}
	for _, l := range f.Lessons {
		if slices.ContainsFunc(l.Sweeps, func(s Sweep) bool { return !s.whole() }) {
			return nil, errors.New("it is damaged (a heat map does not fit its grid)")
		}
	}
	return &f, nil
}

// BelongsTo reports whether the run was measured by the same build on the same kind of machine.
func (f *File) BelongsTo(run *results.Run) bool {
	return !run.Java() && !slices.ContainsFunc(f.Facts, func(fact results.Fact) bool { return run.Fact(fact.Key) != fact.Value })
}

// Lesson returns the experiment's evidence, or nil. A nil File has none.
func (f *File) Lesson(experiment string) *Lesson {
	if f == nil {
		return nil
	}
	if i := slices.IndexFunc(f.Lessons, func(l Lesson) bool { return l.Experiment == experiment }); i >= 0 {
		return &f.Lessons[i]
	}
	return nil
}
