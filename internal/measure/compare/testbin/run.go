package testbin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/results"
)

// A Failure is a benchmark that gave no result. Without a name, it is the whole binary.
type Failure struct {
	Name, Reason, Output string
	Skipped              bool
}

func (f *Failure) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s\n%s", f.Name, f.Reason, f.Output))
}

// exactly returns the pattern that selects one benchmark.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// run returns what the binary printed, and why it did not end well.
func (b Binary) run(ctx context.Context, flags ...string) (*transcript, error) {
	cmd := child.Command(ctx, b.Timeout, b.Path, append([]string{"-test.run=^$", "-test.v=test2json", "-test.benchmem"}, flags...)...)
	t := newTranscript(cmd.Extend)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.Dir, t, t
	if b.OneThread {
		cmd.Env = append(cmd.Environ(), "GOMAXPROCS=1")
	}
	err := cmd.Run()
	t.flush()
	switch {
	case errors.Is(err, child.ErrTimeout):
		return t, fmt.Errorf("gave no result within %v; if it is only slow, allow it longer", b.Timeout)
	case err != nil:
		return t, fmt.Errorf("failed (%w)", err)
	}
	return t, nil
}

func (s *section) failure(exit error) *Failure {
	f := &Failure{Name: s.name, Output: s.output()}
	switch {
	case s.status == "SKIP":
		f.Reason, f.Skipped = "skipped itself", true
	case s.status == "FAIL":
		f.Reason = "failed"
	case exit != nil:
		f.Reason = exit.Error()
	case s.sample != nil:
		f.Reason, f.Skipped = "reports no time in "+results.TimeUnit, true
	default:
		f.Reason = "ended without a result"
	}
	return f
}

func (s *section) timed() bool { return s.sample != nil && s.sample.Metrics[results.TimeUnit] > 0 }

// A Turn is the result of one process, and the time that the whole process took.
type Turn struct {
	results.Sample
	Wall time.Duration
}

// Timed returns the time for which the benchmark's timer ran.
func (t Turn) Timed() time.Duration {
	return time.Duration(min(1e18, t.Metrics[results.TimeUnit]*float64(t.Iters)))
}

// Run runs n iterations of one benchmark in a fresh process. Unless ctx is done, an error is a *Failure.
func (b Binary) Run(ctx context.Context, name string, n int, flags ...string) (Turn, error) {
	start := child.Awake()
	t, exit := b.run(ctx, append([]string{"-test.bench=" + exactly(name), fmt.Sprintf("-test.benchtime=%dx", n)}, flags...)...)
	s := t.byName[name]
	switch {
	case ctx.Err() != nil:
		return Turn{}, ctx.Err()
	case s == nil:
		s = t.last()
	case s.timed() && exit == nil:
		return Turn{*s.sample, child.Awake() - start}, nil
	}
	f := s.failure(exit)
	f.Name = name
	return Turn{}, f
}

// Contents are what one iteration of each benchmark showed.
type Contents struct {
	Names    []string // of those that gave a time
	Failures []*Failure
	Facts    []results.Fact
}

// List finds the benchmarks that match a pattern of go test -bench. Only running them reveals
// sub-benchmarks, so after a crash or a hang it starts again without the culprit.
func (b Binary) List(ctx context.Context, pattern string) (Contents, error) {
	var crashed []*Failure
	skip := []string{"^$"}
	for {
		t, exit := b.run(ctx, "-test.bench="+pattern, "-test.benchtime=1x", "-test.skip="+strings.Join(skip, "|"))
		if ctx.Err() != nil {
			return Contents{}, ctx.Err()
		}
		c := t.contents()
		c.Failures = append(c.Failures, crashed...)
		if exit == nil || t.ended && len(c.Failures) > len(crashed) {
			return c, nil
		}
		last := t.last()
		f := &Failure{Name: last.name, Reason: exit.Error(), Output: last.output()}
		if t.ended { // in TestMain
			f.Name = ""
		} else if last.sample != nil || last.status == "SKIP" { // in the code around the sub-benchmarks
			f.Name, _, _ = strings.Cut(f.Name, "/")
		}
		if f.Name == "" || slices.Contains(skip, exactly(f.Name)) {
			return Contents{Failures: append(crashed, f)}, nil
		}
		crashed, skip = append(crashed, f), append(skip, exactly(f.Name))
	}
}

func (t *transcript) contents() Contents {
	c := Contents{Facts: t.facts}
	for i, s := range t.sections {
		// Package testing also fails the parents of a failure.
		inherited := func() bool {
			return slices.ContainsFunc(t.sections[i+1:], func(sub *section) bool { return sub.status == "FAIL" && strings.HasPrefix(sub.name, s.name+"/") })
		}
		switch {
		case s.timed() && s.status == "":
			c.Names = append(c.Names, s.name)
		case s.sample != nil || s.status != "" && !inherited():
			c.Failures = append(c.Failures, s.failure(nil))
		}
	}
	return c
}
