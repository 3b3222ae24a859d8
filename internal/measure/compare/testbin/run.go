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

// command runs the binary as go test does.
func (b Binary) command(ctx context.Context, flags ...string) *child.Cmd {
	cmd := child.Command(ctx, b.Timeout, b.Path, slices.Concat([]string{"-test.paniconexit0", "-test.run=^$", "-test.benchmem"}, flags, b.Flags)...)
	cmd.Dir = b.Dir
	cmd.Env = append(cmd.Environ(), b.Env...)
	return cmd
}

// ended says why a process did not end well.
func (b Binary) ended(err error) error {
	switch {
	case errors.Is(err, child.ErrTimeout):
		return fmt.Errorf("gave no result within %v; if it is only slow, allow it longer", b.Timeout)
	case err != nil:
		return fmt.Errorf("failed (%w)", err)
	}
	return nil
}

// survey runs one iteration of some benchmarks. Only the verbose mode names each, and says why one is skipped.
func (b Binary) survey(ctx context.Context, pattern string, skip []string) (*transcript, error) {
	b.Flags = slices.DeleteFunc(slices.Clone(b.Flags), func(flag string) bool {
		users, ok := strings.CutPrefix(flag, "-test.skip=")
		if ok {
			skip = append(slices.Clip(skip), users)
		}
		return ok
	})
	cmd := b.command(ctx, "-test.v=test2json", "-test.benchtime=1x", "-test.bench="+pattern, "-test.skip="+strings.Join(skip, "|"))
	t := newTranscript(cmd.Extend)
	cmd.Stdout, cmd.Stderr = t, t
	err := cmd.Run()
	t.flush()
	return t, b.ended(err)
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

// A Result is that of one process.
type Result struct {
	results.Sample
	Reported  time.Duration // on the benchmark's timer, with any stops
	Wall, Ran time.Duration // of the whole process, with and without the stops
	CPU       time.Duration
}

// Timed returns the time for which the benchmark's timer ran.
func (r Result) Timed() time.Duration {
	return time.Duration(min(1e18, r.Metrics[results.TimeUnit]*float64(r.Iters)))
}

// A process runs n iterations of one benchmark. It is not verbose, since a benchmark can ask for that and act on it.
type process struct {
	*child.Cmd
	binary Binary
	output plainOutput
}

func (b Binary) process(ctx context.Context, name string, n int, flags ...string) *process {
	p := &process{binary: b, output: plainOutput{section: section{name: name}, n: n}}
	p.output.nameLabel = regexp.MustCompile(regexp.QuoteMeta(name) + `(-\d+)? *\t`)
	p.Cmd = b.command(ctx, append([]string{"-test.bench=" + exactly(name), fmt.Sprintf("-test.benchtime=%dx", n)}, flags...)...)
	p.Stdout, p.Stderr = &p.output, &p.output
	return p
}

// result takes how the process ended, and how long it lived.
func (p *process) result(exit error, wall time.Duration) (Result, error) {
	s := &p.output.section
	if s.keep(p.output.partial); !s.timed() || exit != nil {
		if exit == nil && s.sample == nil {
			s.status = "SKIP" // which is silent in this mode
		} else if exit == nil {
			s.status = "" // it only printed the word
		}
		return Result{}, s.failure(p.binary.ended(exit))
	}
	r := Result{Sample: *s.sample, Wall: wall, Ran: wall, CPU: p.ProcessState.UserTime() + p.ProcessState.SystemTime()}
	r.Reported = r.Timed()
	return r, nil
}

// Run runs n iterations of one benchmark in a fresh process. Unless ctx is done, an error is a *Failure.
func (b Binary) Run(ctx context.Context, name string, n int, flags ...string) (Result, error) {
	p, start := b.process(ctx, name, n, flags...), child.Awake()
	exit := p.Run()
	r, err := p.result(exit, child.Awake()-start)
	if err = b.confirmSkip(ctx, err, n, flags...); ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return r, err
}

// confirmSkip returns the crash that hides behind a skip, or else err. Package testing goes on while a benchmark
// panics, and on a busy machine it often exits first, with status 0. It does not get through three runs in that time.
func (b Binary) confirmSkip(ctx context.Context, err error, n int, flags ...string) error {
	f, ok := errors.AsType[*Failure](err)
	if !ok || !f.Skipped {
		return err
	}
	b.Timeout *= 3
	b.Flags = append(slices.Clip(b.Flags), "-test.count=3")
	p := b.process(ctx, f.Name, n, flags...)
	if exit := p.Run(); exit != nil {
		_, err = p.result(exit, 0)
	}
	return err
}

// Contents are what one iteration of each benchmark showed.
type Contents struct {
	Names    []string // of those that gave a time
	Once     map[string]results.Sample
	Failures []*Failure
	Facts    []results.Fact
}

// List finds the benchmarks that match a pattern of go test -bench. Only running them reveals
// sub-benchmarks, so after a crash or a hang it starts again without the culprit.
func (b Binary) List(ctx context.Context, pattern string) (Contents, error) {
	var crashed []*Failure
	skip := []string{"^$"}
	for {
		t, exit := b.survey(ctx, pattern, skip)
		if ctx.Err() != nil {
			return Contents{}, ctx.Err()
		}
		c := t.contents()
		c.Failures = append(c.Failures, crashed...)
		if exit == nil || t.ended && len(c.Failures) > len(crashed) {
			return b.retryQuietly(ctx, c), nil
		}
		last := t.last()
		f := &Failure{Name: last.name, Reason: exit.Error(), Output: last.output()}
		if t.ended { // in TestMain
			f.Name = ""
		} else if last.timed() || last.status == "SKIP" { // in the code around the sub-benchmarks
			f.Name, _, _ = strings.Cut(f.Name, "/")
		}
		if f.Name == "" || slices.Contains(skip, exactly(f.Name)) {
			return Contents{Failures: append(crashed, f)}, nil
		}
		crashed, skip = append(crashed, f), append(skip, exactly(f.Name))
	}
}

// retryQuietly gives a benchmark that failed or skipped itself a second try, alone. It may have done so only for
// testing.Verbose, and the panic of one benchmark can bring the process down after the next has begun.
func (b Binary) retryQuietly(ctx context.Context, c Contents) Contents {
	c.Failures = slices.DeleteFunc(c.Failures, func(f *Failure) bool {
		if f.Name == "" || strings.Contains(f.Reason, "no result within") {
			return false
		}
		r, err := b.Run(ctx, f.Name, 1)
		again, failed := errors.AsType[*Failure](err)
		switch {
		case err == nil:
			c.Names, c.Once[f.Name] = append(c.Names, f.Name), r.Sample
		case !failed, f.Skipped && again.Skipped: // only the verbose run says why
		case !slices.ContainsFunc(c.Names, func(name string) bool { return strings.HasPrefix(name, f.Name+"/") }):
			*f = *again
		}
		return err == nil
	})
	return c
}

func (t *transcript) contents() Contents {
	c := Contents{Facts: t.facts, Once: map[string]results.Sample{}}
	for i, s := range t.sections {
		// Package testing also fails the parents of a failure.
		inherited := func() bool {
			return slices.ContainsFunc(t.sections[i+1:], func(sub *section) bool { return sub.status == "FAIL" && strings.HasPrefix(sub.name, s.name+"/") })
		}
		switch {
		case s.timed() && s.status == "":
			c.Names, c.Once[s.name] = append(c.Names, s.name), *s.sample
		case s.sample != nil || s.status != "" && !inherited():
			c.Failures = append(c.Failures, s.failure(nil))
		}
	}
	return c
}
