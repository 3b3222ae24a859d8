// Package compare measures two versions of the same benchmarks in short alternating turns.
//
// A pair is a fresh process of each side, with the same b.N. Each is stopped while the other has its turn,
// so whatever slows the machine for longer than a few milliseconds slows both, and leaves their ratio alone.
// Yet each runs its set-up once and all its operations in a row, as under go test.
package compare

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

// Progress is told of each step before it starts.
type Progress interface {
	Preparing(pkg string)
	Measuring(name compare.Name, open, of int)
}

// A Session is one comparison.
type Session struct {
	Report   *compare.Report // is filled in; its FailAbove is read
	Pattern  string          // as for go test -bench
	Time     time.Duration   // the most for one benchmark, without its set-up
	Deadline time.Time       // of the budget, if there is one
	Out      [2]io.Writer    // get each side's result file
	Progress Progress

	jobs  []*job
	all   []*benchmark
	share time.Duration // of the budget, for one benchmark
}

// Run compares the packages. Problems of theirs go in the report, and after an error it holds what was measured.
func (s *Session) Run(ctx context.Context, packages []Package) error {
	work := ctx
	if !s.Deadline.IsZero() {
		var cancel context.CancelFunc
		work, cancel = context.WithDeadline(ctx, s.Deadline)
		defer cancel()
	}
	once := map[*benchmark][2]results.Sample{}
	for _, p := range packages {
		j := &job{Package: p}
		if s.jobs = append(s.jobs, j); !s.prepare(work, j, once) {
			s.note(j, "", 1, outOfTime)
		}
	}
	s.share = s.Time
	if !s.Deadline.IsZero() {
		s.share = time.Until(s.Deadline) / time.Duration(max(1, len(s.all)))
	}
	for _, b := range s.all {
		b.pace = newPacer(s.Time, s.share, once[b])
	}
	for b, open := s.next(); b != nil && work.Err() == nil; b, open = s.next() {
		s.Progress.Measuring(b.name, open, len(s.all))
		s.visit(work, b)
		b.job.tidy()
	}
	return errors.Join(ctx.Err(), s.finish())
}

var outOfTime = &testbin.Failure{Reason: compare.NotReached, Skipped: true}

// prepare finds a package's benchmarks, and reports whether it had the time.
func (s *Session) prepare(ctx context.Context, j *job, once map[*benchmark][2]results.Sample) bool {
	if ctx.Err() != nil {
		return false
	}
	s.Progress.Preparing(j.Name)
	defer j.tidy()
	binaries, errs := j.layout(ctx, 0)
	same := errs == [2]error{} && binaries[0] != nil && binaries[1] != nil && j.same != nil && j.same(binaries)
	var contents [2]testbin.Contents
	for side, binary := range binaries {
		if same && side == 1 {
			contents[1] = contents[0]
		} else if errs[side] == nil && binary != nil {
			contents[side], errs[side] = binary.List(ctx, s.Pattern)
		}
	}
	if ctx.Err() != nil {
		return false
	}
	j.facts = contents[1].Facts
	if i := slices.IndexFunc(j.facts, func(f results.Fact) bool { return f.Key == results.KeyPackage }); i >= 0 {
		j.Name = cmp.Or(j.Name, j.facts[i].Value)
	} else if j.Name != "" {
		j.facts = append(j.facts, results.Fact{Key: results.KeyPackage, Value: j.Name})
	}
	var names [2][]compare.Name
	for side, c := range contents {
		s.note(j, "", side, errs[side])
		for _, name := range c.Names {
			names[side] = append(names[side], compare.Name{Package: j.Name, Benchmark: name})
		}
		for _, f := range c.Failures {
			s.note(j, f.Name, side, f)
			if f.Skipped && side == 1 && errs[0] == nil {
				s.Report.Skipped[len(s.Report.Skipped)-1].New = !slices.ContainsFunc(contents[0].Names, func(name string) bool {
					return strings.HasPrefix(name+"/", f.Name+"/")
				})
			}
		}
	}
	removed := len(s.Report.OnlyBefore)
	for _, name := range s.Report.Match(names) {
		if same {
			s.Report.Comparisons = append(s.Report.Comparisons, compare.Unchanged(name))
			j.addNote(1, results.Unchanged, name.Benchmark, "its code and data are the same on both sides")
			continue
		}
		b := &benchmark{job: j, name: name}
		once[b] = [2]results.Sample{contents[0].Once[name.Benchmark], contents[1].Once[name.Benchmark]}
		j.benchmarks, s.all = append(j.benchmarks, b), append(s.all, b)
	}
	for _, name := range s.Report.OnlyBefore[removed:] {
		j.addNote(1, results.Skipped, name.Benchmark, "is gone")
	}
	return true
}

func (j *job) addNote(side int, kind results.NoteKind, benchmark, text string) {
	// A function named just Benchmark keeps that name in a file.
	j.notes[side] = append(j.notes[side], results.Note{Kind: kind, Case: cmp.Or(strings.TrimPrefix(benchmark, "Benchmark"), benchmark), Text: text})
}

// note puts a side's failure, if it has one, in the report and in its file.
func (s *Session) note(j *job, benchmark string, side int, err error) {
	if err == nil {
		return
	}
	f, ok := errors.AsType[*testbin.Failure](err)
	if !ok {
		f = &testbin.Failure{Reason: err.Error()}
	}
	list, kind := &s.Report.Failures, results.Failed
	if f.Skipped {
		list, kind = &s.Report.Skipped, results.Skipped
	}
	*list = append(*list, compare.Problem{Name: compare.Name{Package: j.Name, Benchmark: benchmark}, Side: compare.Sides[side], Reason: f.Reason, Output: f.Output})
	j.addNote(side, kind, benchmark, f.Reason)
}

// next returns the benchmark whose turn it is, and how many are open. Under a budget, each first gets a brief look.
// Then those that seem over the limit go first, the nearest to proof at their head, and then those that have had the least time.
func (s *Session) next() (next *benchmark, open int) {
	best := math.Inf(-1)
	for _, b := range s.all {
		if b.done {
			continue
		}
		urgency := math.Inf(1)
		if len(b.short) > 0 && !s.Deadline.IsZero() {
			if urgency = b.pairs().Excess(s.Report.FailAbove); urgency <= 0 {
				urgency = -b.spent.Seconds()
			}
		}
		if open++; urgency > best {
			next, best = b, urgency
		}
	}
	return next, open
}

// visit measures a benchmark until it is done, or under a budget until its next look.
func (s *Session) visit(ctx context.Context, b *benchmark) {
	first, start := len(b.short) == 0, time.Now()
	if !first {
		b.pace.short = b.pace.shortFor(s.Time, s.Time) // only the first look is hurried
	}
	for !b.done {
		errs := b.step(ctx, s.Time)
		if ctx.Err() != nil {
			return
		}
		if b.failed = errs != [2]error{}; b.failed {
			s.note(b.job, b.name.Benchmark, 0, errs[0])
			s.note(b.job, b.name.Benchmark, 1, errs[1])
		}
		p := b.pairs()
		// Once a gate is content, a verdict is worth only a little more time.
		hurried := !s.Deadline.IsZero() || b.spent > s.Time/4
		b.done = b.done || b.failed || p.Decided(len(s.all), s.Report.FailAbove) || hurried && p.RulesOut(len(s.all), s.Report.FailAbove)
		if p.Brief = false; !b.ripe {
			b.ripe = len(b.short) >= firstLook && (p.Decided(len(s.all), s.Report.FailAbove) || p.RulesOut(len(s.all), s.Report.FailAbove))
		}
		if !s.Deadline.IsZero() && (p.AtLook() || first && len(b.short) > 0 && time.Since(start) > s.share/3) {
			return
		}
	}
}

// finish judges and saves what was measured.
func (s *Session) finish() (err error) {
	id := rand.Text()
	for _, j := range s.jobs {
		var samples [2][]results.Sample
		for _, b := range j.benchmarks {
			switch p := b.pairs(); {
			case b.failed:
			case len(p.All) == 0:
				s.note(j, b.name.Benchmark, 1, outOfTime)
			default:
				s.Report.Comparisons = append(s.Report.Comparisons, p.Compare(len(s.all))...)
				samples[0], samples[1] = append(samples[0], b.samples(0)...), append(samples[1], b.samples(1)...)
				if p.Brief {
					j.addNote(1, results.Brief, b.name.Benchmark, "it never ran for as long as under go test")
				}
			}
		}
		for side, w := range s.Out {
			err = errors.Join(err, compare.WriteHeader(w, j.facts, id, j.Layouts), results.WriteNotes(w, j.notes[side]...), results.WriteSamples(w, samples[side]...))
		}
	}
	return err
}
