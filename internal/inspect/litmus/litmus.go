// Package litmus runs two threads against each other many times, and counts the outcomes that
// show how their loads and stores were ordered.
package litmus

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Names returns the names of the tests, in teaching order.
func Names() (names []string) {
	for _, t := range pairings[plain].tests {
		names = append(names, t.name)
	}
	return names
}

// An UnknownTestError is the name of a test that does not exist.
type UnknownTestError string

func (e UnknownTestError) Error() string {
	return fmt.Sprintf("%q is no litmus test; the tests are %s", string(e), strings.Join(Names(), ", "))
}

// Run runs each named test once in each of the four pairings, sharing budget among them, and
// returns a result for each. A pairing that cannot be run here says why in its result. The error
// is an [UnknownTestError] or that of ctx; a forbidden outcome shows in [Result.Failed].
func Run(ctx context.Context, names []string, budget time.Duration) ([]Result, error) {
	return thisMachine().run(ctx, names, budget)
}

func (m machine) run(ctx context.Context, names []string, budget time.Duration) ([]Result, error) {
	var chosen []int
	for _, name := range names {
		i := slices.Index(Names(), name)
		if i < 0 {
			return nil, UnknownTestError(name)
		}
		if !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}

	var results []Result
	end, left := time.Now().Add(budget), len(chosen)*len(pairings)
	for _, i := range chosen {
		for p := plain; p <= volatile; p++ {
			t := pairings[p].tests[i]
			r := Result{Test: t.name, Question: t.question, Pairing: pairings[p].name, Threads: t.codeFor(p), CannotTell: m.obstacle(p)}
			if r.CannotTell == "" {
				share := time.Until(end) / time.Duration(left)
				t.judge(&r, p, m, runTrials(ctx, t.threads, time.Now().Add(share)))
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			results, left = append(results, r), left-1
		}
	}
	return results, nil
}
