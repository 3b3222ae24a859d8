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

const profileTime = 2500 * time.Millisecond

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
