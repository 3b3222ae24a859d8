package evidence

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// profile runs in this process, so it takes only a case that has survived in the runner's.
func profile(ctx context.Context, e lab.Experiment, run *results.Run, budget time.Duration) (*perfasm.Analysis, error) {
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the run was interrupted")
	case run.Times(e.Profile) == nil || run.Note(results.Failed, e.Profile) != "":
		return nil, errors.New("that case was not measured")
	}
	c := e.Cases[slices.IndexFunc(e.Cases, func(c lab.Case) bool { return c.Name == e.Profile })]
	return ProfileCase(ctx, e, c, budget, perfasm.Options{Threshold: perfasm.DefaultThreshold})
}

// ProfileCase opens one of the experiment's cases in this process, and samples it for about d.
func ProfileCase(ctx context.Context, e lab.Experiment, c lab.Case, d time.Duration, opts perfasm.Options) (*perfasm.Analysis, error) {
	opts.Subject, opts.Java = c.Name, javaShares(e.Java)
	w := c.Start()
	defer w.Close()
	return perfasm.Profile(ctx, func(n int) time.Duration {
		w.Before()
		defer w.Check(n)
		start := time.Now()
		w.Step(n)
		return time.Since(start)
	}, d, opts)
}

// javaShares returns the shares of samples that followed fences in a published listing, or nil if it has none.
func javaShares(l lab.Listing) *perfasm.Java {
	if len(l.Shares) == 0 {
		return nil
	}
	java := &perfasm.Java{Source: l.Source, Machine: l.Machine}
	for _, s := range l.Shares {
		java.Shares = append(java.Shares, perfasm.JavaShare(s))
	}
	return java
}
