// Package compare measures two versions of the same benchmarks in short alternating turns.
//
// Each turn is a fresh process. The two turns of a pair follow one another in random order, so
// whatever slows the machine for longer than a pair slows both, and leaves their ratio alone.
package compare

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

// A Package is the two sides of one test binary.
type Package struct {
	Name string // if empty, the binaries give it
	// Layouts is the number of code layouts that Build can give, at least 1.
	Layouts int
	// Build returns a side's binary in one layout, or nil if that side lacks the package.
	// Layout 0 stays valid. The others may be overwritten for the next package.
	Build func(ctx context.Context, side, layout int) (*testbin.Binary, error)
}

// Binaries returns the package of two binaries that are built already.
func Binaries(sides [2]testbin.Binary) Package {
	return Package{Layouts: 1, Build: func(_ context.Context, side, _ int) (*testbin.Binary, error) { return &sides[side], nil }}
}

// Progress is told of each step before it starts.
type Progress interface {
	Preparing(pkg string)
	Building(pkg string, layouts int)
	// Measuring is given the benchmark's number, from 1.
	Measuring(name compare.Name, number, of int)
}

// A Session is one comparison.
type Session struct {
	Report   *compare.Report // is filled in; its FailAbove is read
	Pattern  string          // as for go test -bench
	Time     time.Duration   // the most for one benchmark
	Out      [2]io.Writer    // get each side's result file
	Progress Progress
}

// A job is a package whose benchmarks are known.
type job struct {
	Package
	first [2]*testbin.Binary
	names []compare.Name
	facts []results.Fact
}

// Run compares the packages. Problems of theirs go in the report, and after an error it holds what was finished.
func (s *Session) Run(ctx context.Context, packages []Package) error {
	var jobs []job
	total := 0
	for _, p := range packages {
		j, err := s.prepare(ctx, p)
		if err != nil {
			return err
		}
		if len(j.names) > 0 {
			jobs, total = append(jobs, j), total+len(j.names)
		}
	}
	id, done := rand.Text(), 0
	for _, j := range jobs {
		if err := s.measure(ctx, j, id, done, total); err != nil {
			return err
		}
		done += len(j.names)
	}
	return nil
}

func (s *Session) prepare(ctx context.Context, p Package) (j job, err error) {
	s.Progress.Preparing(p.Name)
	j.Package = p
	var contents [2]testbin.Contents
	for side := range contents {
		if j.first[side], err = p.Build(ctx, side, 0); err != nil {
			err = s.note(ctx, compare.Name{Package: p.Name}, side, err)
		} else if j.first[side] != nil {
			contents[side], err = j.first[side].List(ctx, s.Pattern)
		}
		if err != nil {
			return j, err
		}
	}
	j.facts = contents[1].Facts
	if i := slices.IndexFunc(j.facts, func(f results.Fact) bool { return f.Key == results.KeyPackage }); i >= 0 && j.Name == "" {
		j.Name = j.facts[i].Value
	}
	var names [2][]compare.Name
	for side, c := range contents {
		for _, name := range c.Names {
			names[side] = append(names[side], compare.Name{Package: j.Name, Benchmark: name})
		}
		for _, f := range c.Failures {
			if err := s.note(ctx, compare.Name{Package: j.Name, Benchmark: f.Name}, side, f); err != nil {
				return j, err
			}
		}
	}
	j.names = s.Report.Match(names)
	return j, nil
}

// note puts a failure in the report. It returns any other error.
func (s *Session) note(ctx context.Context, name compare.Name, side int, err error) error {
	f, ok := errors.AsType[*testbin.Failure](err)
	if !ok || ctx.Err() != nil {
		return err
	}
	list := &s.Report.Failures
	if f.Skipped {
		list = &s.Report.Skipped
	}
	*list = append(*list, compare.Problem{Name: name, Side: compare.Sides[side], Reason: f.Reason, Output: f.Output})
	return nil
}

// notableSetUp is the share of a turn from which set-up inside the timer earns a warning.
const notableSetUp = 0.2

func (s *Session) measure(ctx context.Context, j job, id string, done, total int) error {
	layouts := [][2]*testbin.Binary{j.first}
	if j.Layouts > 1 {
		s.Progress.Building(j.Name, j.Layouts)
	}
	for layout := 1; layout < j.Layouts; layout++ {
		var both [2]*testbin.Binary
		var errs [2]error
		var wg sync.WaitGroup
		for side := range both {
			wg.Go(func() { both[side], errs[side] = j.Build(ctx, side, layout) })
		}
		wg.Wait()
		for side, err := range errs {
			if err != nil {
				return s.note(ctx, compare.Name{Package: j.Name}, side, err)
			}
		}
		layouts = append(layouts, both)
	}
	for _, w := range s.Out {
		if err := compare.WriteHeader(w, j.facts, id, j.Layouts); err != nil {
			return err
		}
	}
	for i, name := range j.names {
		s.Progress.Measuring(name, done+i+1, total)
		t := turns{layouts: layouts, pairs: compare.Pairs{Name: name, Layouts: j.Layouts}}
		side, err := t.take(ctx, s.Time, func(p compare.Pairs) bool { return p.Decided(total, s.Report.FailAbove) })
		if err != nil {
			err = s.note(ctx, name, side, err)
		} else {
			s.Report.Comparisons = append(s.Report.Comparisons, t.pairs.Compare(total)...)
			if share := results.Median(t.setUpShares).Value; share > notableSetUp {
				s.Report.Warnings = append(s.Report.Warnings, fmt.Sprintf("About %.0f%% of the time of %s does not grow with b.N, which hides "+
					"that part of any change in its loop. Call b.ResetTimer after its set-up, or use b.Loop.", 100*share, name.Benchmark))
			}
			err = errors.Join(results.WriteSamples(s.Out[0], t.samples[0]...), results.WriteSamples(s.Out[1], t.samples[1]...))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
