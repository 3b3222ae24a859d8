package check

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// Options says what to check.
type Options struct {
	Packages []string      // patterns, as for go test
	Run      string        // as for go test -run
	Time     time.Duration // the most for one search
	Replay   string        // a failure's token, to run only that
	// Progress hears of a build, for which test is empty, and of the runs so far. It may be nil.
	Progress func(pkg, test string, runs int)
}

// A Report has the verdicts, in the order of the packages and their tests.
type Report struct {
	Tests []Test `json:"tests"`
}

// A Test is a top-level test's verdict. The fields are those of [wire.Result].
type Test struct {
	Package    string       `json:"package"`
	Name       string       `json:"name"` // empty if the whole package is unsupported
	Verdict    wire.Verdict `json:"verdict"`
	Runs       int          `json:"runs"`
	Seconds    float64      `json:"seconds"`
	Steps      int          `json:"steps"`
	Goroutines int          `json:"goroutines"`
	Detours    int          `json:"detours"`
	Limit      wire.Limit   `json:"limit,omitempty"`
	Cause      string       `json:"cause,omitempty"`
	At         string       `json:"at,omitempty"`
	Fixed      []wire.Fixed `json:"fixed,omitempty"`
	Left       []string     `json:"left,omitempty"`
	Failure    *Failure     `json:"failure,omitempty"`
}

// Count returns how many tests have this verdict.
func (r Report) Count(verdict wire.Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(r.Tests), func(t Test) bool { return t.Verdict != verdict }))
}

// Check searches the schedules of each test. Beside an error, it returns the verdicts that it has.
func Check(ctx context.Context, o Options) (Report, error) {
	report := Report{Tests: []Test{}}
	builder, err := NewBuilder(ctx)
	if err != nil {
		return report, err
	}
	defer builder.Close()
	packages, err := builder.List(ctx, o.Packages)
	if err != nil {
		return report, err
	}
	if o.Replay != "" {
		if packages = slices.DeleteFunc(packages, func(p Package) bool { _, ok := readToken(p.ImportPath, o.Replay); return !ok }); len(packages) == 0 {
			return report, ErrToken
		}
	}
	var errs []error
	for _, p := range packages {
		searches, err := o.SearchAll(ctx, builder, p, wire.Request{})
		for _, s := range searches {
			report.Tests = append(report.Tests, s.Test)
		}
		if errs = append(errs, err); ctx.Err() != nil {
			return report, context.Cause(ctx)
		}
	}
	return report, errors.Join(errs...)
}

// A Search is one test's result, with what it takes to search again.
type Search struct {
	Test    Test
	Result  wire.Result
	Binary  *Binary
	Request wire.Request
}

// SearchAll builds a package, and makes the request of each of its tests that the options select.
func (o Options) SearchAll(ctx context.Context, builder *Builder, p Package, request wire.Request) (searches []Search, _ error) {
	if !p.HasTests() {
		return nil, nil
	}
	o.progress(p.ImportPath, "", 0)
	binary, err := builder.Build(ctx, p)
	if errors.As(err, new(InstrumentError)) {
		test := Test{Package: p.ImportPath, Verdict: wire.Unsupported, Detours: -1, Cause: "with the checker in it, " + err.Error()}
		return []Search{{Test: test}}, nil
	} else if err != nil {
		return nil, err
	}
	request.Pattern = o.Run
	if o.Replay != "" {
		request, _ = readToken(p.ImportPath, o.Replay)
	}
	names, err := binary.Tests(ctx, request.Pattern)
	for _, name := range names {
		if request.Replay != nil && name != request.Test {
			continue
		}
		request.Test, request.Time = name, o.Time
		s, err := o.Search(ctx, binary, request)
		if err != nil {
			return searches, err
		}
		searches = append(searches, s)
	}
	return searches, err
}

// Search makes one request.
func (o Options) Search(ctx context.Context, b *Binary, request wire.Request) (Search, error) {
	start := time.Now()
	r, err := b.Search(ctx, request, func(runs int) { o.progress(b.ImportPath, request.Test, runs) })
	test := Test{
		Package: b.ImportPath, Name: request.Test, Verdict: r.Verdict, Runs: r.Runs, Seconds: time.Since(start).Seconds(),
		Steps: r.Steps, Goroutines: r.Goroutines, Detours: r.Detours, Limit: r.Limit, Cause: r.Cause, At: b.Spell(r.At), Fixed: r.Fixed,
	}
	for _, at := range r.Left {
		test.Left = append(test.Left, b.Spell(at))
	}
	if r.Failure != nil {
		if test.Failure = b.describe(r.Failure); r.Failure.Steps != nil {
			test.Failure.Replay = writeToken(b.ImportPath, request, r.Failure.Schedule)
		}
	}
	return Search{test, r, b, request}, err
}

func (o Options) progress(pkg, test string, runs int) {
	if o.Progress != nil {
		o.Progress(pkg, test, runs)
	}
}
