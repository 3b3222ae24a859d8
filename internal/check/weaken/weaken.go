// Package weaken finds the sequentially consistent stores that may become release stores.
//
// It builds the tests once. The engine can run any store as a release store, so each trial is only
// another search. Two stores may each be safe to weaken alone and unsafe together. So a trial adds
// stores to all that have passed before, and what is advised was checked as a whole.
package weaken

import (
	"context"
	"errors"
	"slices"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/wire"
)

// A Verdict is the advice for one store.
type Verdict string

// The verdicts.
const (
	Release   Verdict = "release"
	Keep      Verdict = "keep"
	Unreached Verdict = "unreached"
	Unknown   Verdict = "unknown"
)

// A Reason says why a store is unreached or unknown.
type Reason string

// The reasons.
const (
	NotRun   Reason = "not run"
	Unshared Reason = "unshared" // no other goroutine uses its cell
	Open     Reason = "open"     // the store's test was not completed
	Indirect Reason = "indirect" // the function is used as a value
	IsValue  Reason = "value"    // atomic.Value has no weaker store
)

// A Store is one in the source.
type Store struct {
	Package  string  `json:"package"`
	At       string  `json:"at"`
	Function string  `json:"function"`
	Cell     string  `json:"cell"`
	Verdict  Verdict `json:"verdict"`
	Reason   Reason  `json:"reason,omitempty"`
	Test     string  `json:"test,omitempty"` // that fails without the fence, or was not completed
	// Failure is that test's, if the verdict is keep.
	Failure *check.Failure `json:"failure,omitempty"`
	// A released store can still be in the buffer at this load of another cell, and when this exported function returns.
	Load   string `json:"load,omitempty"`
	Return string `json:"return,omitempty"`
	// Unpatched says why the patch leaves a released store alone.
	Unpatched string `json:"unpatched,omitempty"`

	site *site
}

// A Report has the verdicts, and the tests that they rest on. It has no stores if a test fails as it is.
type Report struct {
	Stores []*Store `json:"stores"`
	check.Report
	FenceNanoseconds float64 `json:"fenceNanoseconds,omitempty"`
}

// Weaken gives a verdict for each store in the packages.
func Weaken(ctx context.Context, o check.Options) (Report, error) {
	report := Report{Stores: []*Store{}, Report: check.Report{Tests: []check.Test{}}}
	builder, err := check.NewBuilder(ctx)
	if err != nil {
		return report, err
	}
	defer builder.Close()
	packages, err := builder.List(ctx, o.Packages)
	if err != nil {
		return report, err
	}
	t := trials{Options: o}
	for _, p := range packages {
		searches, err := o.SearchAll(ctx, builder, p, wire.Request{Survey: true})
		if err != nil {
			return report, err
		}
		t.searches = append(t.searches, searches...)
	}
	for _, s := range t.searches {
		report.Tests = append(report.Tests, s.Test)
	}
	if report.Count(wire.Failed) > 0 {
		return report, nil
	}
	stores, err := findStores(ctx, packages)
	if err == nil {
		err = t.judge(ctx, stores)
	}
	if err != nil {
		return report, err
	}
	report.Stores, report.FenceNanoseconds = stores, fenceNanoseconds()
	return report, nil
}

type trials struct {
	check.Options
	searches []check.Search // each test's, with the stores of released made weak
	released []wire.Place
}

func (t *trials) judge(ctx context.Context, stores []*Store) error {
	var sure, doubtful []*Store
	for _, s := range stores {
		if s.Reason != "" {
			s.Verdict = Unknown
		} else if shared := t.survey(s); shared && s.Verdict == Unknown {
			doubtful = append(doubtful, s)
		} else if shared {
			sure = append(sure, s)
		}
	}
	err := t.try(ctx, sure, true)
	if err == nil {
		err = t.try(ctx, doubtful, false) // a test that was completed may still show that one is needed
	}
	for _, search := range t.searches {
		for _, s := range stores {
			if seen, ok := sighting(search, s); ok && s.Verdict == Release {
				s.warn(seen)
			}
		}
	}
	return err
}

func sighting(search check.Search, s *Store) (wire.Store, bool) {
	i := slices.IndexFunc(search.Result.Stores, func(seen wire.Store) bool { return seen.At == s.site.place })
	if i < 0 {
		return wire.Store{}, false
	}
	return search.Result.Stores[i], true
}

// survey gives the verdict that stands unless a trial changes it, and reports whether the store deserves one.
func (t *trials) survey(s *Store) (shared bool) {
	s.Verdict, s.Reason = Unreached, NotRun
	var open, cutShort *check.Test
	for _, search := range t.searches {
		seen, ran := sighting(search, s)
		switch test := search.Test; {
		case test.Verdict == wire.Skipped:
		case test.Verdict == wire.Passed && ran:
			s.Reason, shared = Unshared, shared || seen.Shared
		case ran:
			open = &test
		case test.Verdict != wire.Passed:
			cutShort = &test
		}
	}
	if open == nil && !shared {
		open = cutShort // it might have come to the store
	}
	if open != nil {
		s.Verdict, s.Reason, s.Test = Unknown, Open, open.Name
	}
	return shared
}

// try weakens all these stores at once, and if that does not pass, each half in turn.
// With adopt, those that pass are released.
func (t *trials) try(ctx context.Context, stores []*Store, adopt bool) error {
	if len(stores) == 0 {
		return nil
	}
	weak := slices.Clone(t.released)
	for _, s := range stores {
		weak = append(weak, s.site.place)
	}
	searches, objection, err := t.search(ctx, stores, weak)
	switch s := stores[0]; {
	case err != nil:
		return err
	case objection == nil && adopt:
		t.searches, t.released = searches, weak
		for _, s := range stores {
			s.Verdict, s.Reason = Release, ""
		}
	case objection == nil:
	case len(stores) > 1:
		half := len(stores) / 2
		return errors.Join(t.try(ctx, stores[:half], adopt), t.try(ctx, stores[half:], adopt))
	case objection.Verdict == wire.Failed:
		s.Verdict, s.Reason, s.Test, s.Failure = Keep, "", objection.Name, objection.Failure
		s.Failure.Replay = "" // check could not follow it, since the store is not weak in the source
	default:
		s.Verdict, s.Reason, s.Test = Unknown, Open, objection.Name
	}
	return nil
}

// search repeats each passed test that runs one of the stores. It returns one that fails, or else one that did not pass.
func (t *trials) search(ctx context.Context, stores []*Store, weak []wire.Place) (searches []check.Search, objection *check.Test, _ error) {
	searches = slices.Clone(t.searches)
	for i, old := range searches {
		if old.Test.Verdict != wire.Passed || !slices.ContainsFunc(stores, func(s *Store) bool { _, ran := sighting(old, s); return ran }) {
			continue
		}
		old.Request.Weak = weak
		next, err := t.Search(ctx, old.Binary, old.Request)
		if searches[i] = next; err != nil {
			return nil, nil, err
		}
		if next.Test.Verdict != wire.Passed {
			if objection = &next.Test; objection.Verdict == wire.Failed || len(stores) > 1 {
				break
			}
		}
	}
	return searches, objection, nil
}

func (s *Store) warn(seen wire.Store) {
	if s.Load == "" {
		s.Load = s.site.unit.Spell(seen.Load)
	}
	if s.Return == "" {
		s.Return = shortName(seen.Return)
	}
}
