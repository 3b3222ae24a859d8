// Package runner measures cases in shuffled rounds, each round in a fresh process.
//
// Memory layout differs by process and noise by the minute. Taking turns gives
// every case the same share of both, so ratios hold where absolute times do not.
package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/timing"
	"github.com/fencebench/fencebench/internal/results"
)

// Progress hears of a run's course.
type Progress interface {
	// Step is called when a case has been measured in this round.
	Step()
	RoundDone(round int)
	Failed(name, reason string)
}

// A Runner writes a result file's samples and notes.
type Runner struct {
	Worker    []string // the command of a process that calls Serve
	Benchtime time.Duration
	Timeout   time.Duration // for one set-up or one turn
	Progress  Progress
	Out       io.Writer

	cases    []string // still in the running, in the experiments' order
	batches  [][]string
	rounds   int
	failures int
	used     time.Duration // by the workers, of CPU time
	noise    noise
}

// Start notes the skipped cases, and enters the rest. It returns how many those are.
func (r *Runner) Start(experiments []lab.Experiment) (int, error) {
	r.batches = timing.Batches(experiments)
	var skips []results.Note
	for _, c := range lab.AllCases(experiments) {
		if c.Skip != "" {
			skips = append(skips, results.Note{Kind: results.Skipped, Case: c.Name, Text: c.Skip})
		} else {
			r.cases = append(r.cases, c.Name)
		}
	}
	return len(r.cases), results.WriteNotes(r.Out, skips...)
}

// Round measures every case once. A case that fails is noted and left out of later rounds.
// Samples are written only when the round is whole, so that an interrupted file stays paired.
func (r *Runner) Round(ctx context.Context) error {
	pending := shuffled(r.batches)
	samples, waited := map[string]results.Sample{}, map[string]float64{}
	var notes []results.Note
	before := r.mark()
	for len(pending) > 0 {
		err := r.work(ctx, pending, func(m message) {
			pending = pending[1:]
			for _, s := range m.Samples {
				samples[s.Case], waited[s.Case] = s, m.Waited
				r.Progress.Step()
			}
		})
		if failure, ok := errors.AsType[caseError](err); ok {
			notes = append(notes, results.Note{Kind: results.Failed, Case: failure.name, Text: failure.reason})
			r.Progress.Failed(failure.name, failure.reason)
			pending, r.batches = without(pending, failure.name), without(r.batches, failure.name)
			r.cases = slices.DeleteFunc(r.cases, func(name string) bool { return name == failure.name })
		} else if err != nil {
			return err
		}
	}

	inOrder := make([]results.Sample, len(r.cases))
	for i, name := range r.cases {
		if inOrder[i] = samples[name]; samples[name].Metrics[results.CyclesUnit] > 0 {
			delete(waited, name) // its slices were clean, whatever happened between them
		}
	}
	r.noise.add(r.mark().crowdedSince(before), waited)
	var round bytes.Buffer
	if err := errors.Join(results.WriteNotes(&round, notes...), results.WriteSamples(&round, inOrder...)); err != nil {
		return err
	}
	if _, err := round.WriteTo(r.Out); err != nil {
		return fmt.Errorf("saving results: %w", err)
	}
	r.rounds++
	r.failures += len(notes)
	r.Progress.RoundDone(r.rounds)
	return nil
}

// shuffled returns the batches in a new order, and each batch's cases too.
func shuffled(batches [][]string) [][]string {
	out := make([][]string, len(batches))
	for i, from := range rand.Perm(len(batches)) {
		for _, at := range rand.Perm(len(batches[from])) {
			out[i] = append(out[i], batches[from][at])
		}
	}
	return out
}

func without(batches [][]string, name string) [][]string {
	for i := range batches {
		batches[i] = slices.DeleteFunc(batches[i], func(other string) bool { return other == name })
	}
	return slices.DeleteFunc(batches, func(batch []string) bool { return len(batch) == 0 })
}

// Finish notes what other programs did to the run, and that the file is whole.
func (r *Runner) Finish() error {
	return results.WriteNotes(r.Out, append(r.noise.notes(r.cases, r.rounds), results.RoundsNote(results.Finished, r.rounds))...)
}

// Rounds returns the number of finished rounds.
func (r *Runner) Rounds() int { return r.rounds }

// Failures returns the number of cases that failed.
func (r *Runner) Failures() int { return r.failures }
