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
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// Progress hears of a run's course.
type Progress interface {
	// Step is called when a case is over for this round, measured or not.
	Step()
	RoundDone(round int)
	Failed(name, reason string)
}

// A Runner writes a result file's samples and notes.
type Runner struct {
	Worker    []string // the command of a process that calls Serve
	Benchtime time.Duration
	Timeout   time.Duration // for one case in one round
	Progress  Progress
	Out       io.Writer

	cases    []string // still in the running, in the experiments' order
	rounds   int
	failures int
	used     time.Duration        // by the workers, of CPU time
	paces    map[string][]float64 // each case's time for one iteration, round by round
	noise    noise
}

// Start notes the skipped cases, and enters the rest. It returns how many those are.
func (r *Runner) Start(cases []lab.Case) (int, error) {
	r.paces = map[string][]float64{}
	var skips []results.Note
	for _, c := range cases {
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
	pending := slices.Clone(r.cases)
	rand.Shuffle(len(pending), func(i, j int) { pending[i], pending[j] = pending[j], pending[i] })
	replies := map[string]reply{}
	var notes []results.Note
	settle := func(rep reply, failure string) {
		if name := pending[0]; rep.Sample.Iters > 0 {
			replies[name] = rep
		} else {
			notes = append(notes, results.Note{Kind: results.Failed, Case: name, Text: failure})
			r.Progress.Failed(name, failure)
		}
		pending = pending[1:]
		r.Progress.Step()
	}
	before := r.mark()
	for len(pending) > 0 {
		err := r.work(ctx, pending, func(rep reply) {
			settle(rep, "it called b.Fatal or b.Skip; go test -v -bench shows the message")
		})
		if failure, ok := errors.AsType[caseError](err); ok {
			settle(reply{}, string(failure))
		} else if err != nil {
			return err
		}
	}

	r.cases = slices.DeleteFunc(r.cases, func(name string) bool { return replies[name].Sample.Iters == 0 })
	samples := make([]results.Sample, len(r.cases))
	for i, name := range r.cases {
		samples[i] = replies[name].Sample
		r.paces[name] = append(r.paces[name], float64(replies[name].Took)/float64(samples[i].Iters))
	}
	r.noise.add(r.mark().crowdedSince(before), replies)
	var round bytes.Buffer
	if err := errors.Join(results.WriteNotes(&round, notes...), results.WriteSamples(&round, samples...)); err != nil {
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

// iters predicts from the latest rounds how many iterations of each case take Benchtime.
func (r *Runner) iters() map[string]int {
	const latest, most = 5, 1e9 // testing itself stops at that many
	iters := map[string]int{}
	for name, paces := range r.paces {
		pace := results.Median(paces[max(0, len(paces)-latest):]).Value
		iters[name] = int(min(math.Ceil(float64(r.Benchtime)/pace), most))
	}
	return iters
}

// Finish notes what other programs did to the run.
func (r *Runner) Finish() error {
	return results.WriteNotes(r.Out, r.noise.notes(r.cases, r.rounds)...)
}

// Rounds returns the number of finished rounds.
func (r *Runner) Rounds() int { return r.rounds }

// Failures returns the number of cases that failed.
func (r *Runner) Failures() int { return r.failures }
