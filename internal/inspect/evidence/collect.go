package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/results"
)

const (
	profileTime = 2500 * time.Millisecond
	litmusTime  = 2 * time.Second
)

// Quote starts a file with the code of each experiment.
func Quote(experiments []lab.Experiment, facts []results.Fact) *File {
	f := &File{Version: Version, Facts: facts}
	for _, e := range experiments {
		f.Lessons = append(f.Lessons, Lesson{Experiment: e.Name, Code: lesson.Quoted(e.Quoted)})
	}
	return f
}

// Collect adds the experiment's profile and litmus counts. What cannot be had is noted in their place.
func (l *Lesson) Collect(ctx context.Context, e lab.Experiment, run *results.Run) {
	var err error
	if e.Profile != "" {
		if l.Profile, err = profile(ctx, e, run); err != nil {
			l.Missing = append(l.Missing, fmt.Sprintf("There is no profile of %s: %v.", e.Profile, err))
		}
	}
	if e.Litmus != nil {
		if l.Litmus, err = litmus.Run(ctx, e.Litmus, litmusTime); err != nil {
			l.Missing = append(l.Missing, fmt.Sprintf("There are no litmus counts: %v.", err))
		}
	}
}

// profile runs in this process, so it takes only a case that has survived in the runner's.
func profile(ctx context.Context, e lab.Experiment, run *results.Run) (*perfasm.Analysis, error) {
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the run was interrupted")
	case run.Times(e.Profile) == nil || run.Note(results.Failed, e.Profile) != "":
		return nil, errors.New("that case was not measured")
	}
	c := e.Cases[slices.IndexFunc(e.Cases, func(c lab.Case) bool { return c.Name == e.Profile })]
	return perfasm.Profile(c.Run, profileTime, perfasm.Options{Subject: c.Name, Threshold: perfasm.DefaultThreshold, Java: JavaShares(e.Java)})
}

// JavaShares returns the shares of samples that followed fences in a published listing, or nil if it has none.
func JavaShares(l lab.Listing) *perfasm.Java {
	if len(l.Shares) == 0 {
		return nil
	}
	java := &perfasm.Java{Source: l.Source, Machine: l.Machine}
	for _, s := range l.Shares {
		java.Shares = append(java.Shares, perfasm.JavaShare(s))
	}
	return java
}
