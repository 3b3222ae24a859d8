// Package litmus answers three questions about a few threads' loads and stores: which outcomes
// x86 allows, which of them this CPU shows, and which fences rule one out.
//
// A test is Go code, which tests the compiler too, or a .litmus program. Package program reads
// those, tso is their model, and native makes their machine code. One harness runs both kinds.
package litmus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Report is what a set of tests gave.
type Report struct {
	Litmus   []Result `json:"litmus,omitempty"` // of the tests in Go
	Programs []Answer `json:"programs,omitempty"`
	Costs    *Costs   `json:"costs,omitempty"`
}

// Model returns the model's answer for each test, and runs nothing. A test that is over a limit is
// left out and named in the error.
func Model(tests []Test) (Report, error) {
	var report Report
	var errs []error
	for _, t := range distinct(tests) {
		if a, err := answer(t); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", cmp.Or(t.File, t.Name), err))
		} else {
			report.Programs = append(report.Programs, a)
		}
	}
	return report, errors.Join(errs...)
}

// Check is [Model] with counts from this CPU. It runs each test in Go once in each pairing, and
// each program once, and shares budget among those runs. One that cannot run here says why in
// its result. A forbidden outcome is no error: it shows in [Counts.Failed].
func Check(ctx context.Context, tests []Test, budget time.Duration) (Report, error) {
	return thisMachine().check(ctx, tests, budget)
}

func (m machine) check(ctx context.Context, tests []Test, budget time.Duration) (Report, error) {
	report, refusals := Model(slices.DeleteFunc(slices.Clone(tests), Test.InGo))
	var runs []func(deadline time.Time)
	for _, t := range distinct(tests) {
		for i := 0; t.InGo() && i < len(pairings); i++ {
			p, at := pairings[i], len(report.Litmus)
			report.Litmus = append(report.Litmus, Result{Test: t.Name, Question: t.Question, Pairing: p.name, Threads: t.inGo.codeFor(p), Arch: m.arch})
			if report.Litmus[at].CannotTell = m.obstacle(p); report.Litmus[at].CannotTell == "" {
				runs = append(runs, func(deadline time.Time) {
					report.Litmus[at].Counts = t.inGo.judge(p, t.inGo.race(p).run(ctx, deadline))
				})
			}
		}
	}
	for i := range report.Programs {
		a := &report.Programs[i]
		if a.CannotTell = m.tooFewCPUs(len(a.Threads)); a.CannotTell == "" {
			runs = append(runs, func(deadline time.Time) { a.run(ctx, deadline) })
		}
	}

	end := time.Now().Add(budget)
	for i, run := range runs {
		run(time.Now().Add(time.Until(end) / time.Duration(len(runs)-i)))
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
	}
	if report.Programs != nil {
		report.Costs = measureCosts()
	}
	return report, refusals
}

// distinct drops the tests that were named before.
func distinct(tests []Test) []Test {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Clone(tests), func(t Test) bool {
		key := [2]string{t.File, t.Name}
		again := seen[key]
		seen[key] = true
		return again
	})
}
