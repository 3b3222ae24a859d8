package litmus

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus/native"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
)

// An Answer is what the model, and perhaps the CPU, say of one program.
type Answer struct {
	File        string             `json:"file,omitempty"`
	Name        string             `json:"name"`
	Question    string             `json:"question,omitempty"`
	Threads     [][]string         `json:"threads"`
	Initial     []string           `json:"initial,omitempty"` // what does not start at zero
	Quantifier  program.Quantifier `json:"quantifier"`
	Proposition string             `json:"proposition"`
	Observation Observation        `json:"observation"`
	States      int                `json:"states"` // the number that x86-TSO allows
	// Fences is the least number that makes the observation Never, or nil if none can.
	Fences *int `json:"fences,omitempty"`
	// Cure rules out the unwanted outcomes: those in which the proposition holds or, after forall,
	// fails. It is empty if there are none, and nil if no fences can.
	Cure     []Fence    `json:"cure,omitzero"`
	Trace    *tso.Trace `json:"trace,omitempty"`
	Warnings []string   `json:"warnings,omitempty"` // package litmusdoc writes them
	Counts

	StandIn string            `json:"-"` // the program that was asked in place of a test in Go
	Unused  []program.Mention `json:"-"`
	Doubts  []tso.Doubt       `json:"-"`

	program *program.Program
	allowed []tso.Outcome // in the order of Outcomes
}

// An Observation says in how many of the allowed final states the proposition holds.
type Observation string

// The observations, as herd7 spells them.
const (
	Never     Observation = "Never"
	Sometimes Observation = "Sometimes"
	Always    Observation = "Always"
)

// A Fence is one place in a cure.
type Fence struct {
	Thread   int    `json:"thread"`
	Line     int    `json:"line"`
	After    string `json:"after"`    // the store that the fence follows
	Go       string `json:"go"`       // that store with its fence: x.Store(1)
	Replaces string `json:"replaces"` // and without: x.StoreRelease(1)
}

func answer(t Test) (a Answer, err error) {
	p := t.program
	a = Answer{
		File: t.File, Name: t.Name, Question: t.Question, Threads: p.Code(), Initial: p.Initial(),
		Quantifier: p.Condition.Quantifier, Proposition: p.Condition.Proposition, Unused: p.Unused, program: p,
	}
	if t.InGo() {
		a.StandIn = p.Name
	}
	model := tso.New(p)
	if a.allowed, err = model.Outcomes(); err != nil {
		return a, err
	}
	var holding, unwanted []tso.Outcome
	for _, o := range a.allowed {
		class := Interesting
		if o.Sequential {
			class = Allowed
		}
		outcome := a.outcome(o.State, class)
		a.Outcomes = append(a.Outcomes, outcome)
		if outcome.Holds {
			holding = append(holding, o)
		}
		if a.Unwanted(outcome) {
			unwanted = append(unwanted, o)
		}
	}
	a.States, a.Observation = len(a.allowed), Sometimes
	if len(holding) == 0 {
		a.Observation = Never
	} else if len(holding) == a.States {
		a.Observation = Always
	}

	a.Doubts = tso.Doubts(p, func(s program.State) bool { return a.Unwanted(Outcome{Holds: p.Condition.Holds(s)}) })
	if a.Cure, err = cure(model, unwanted); err != nil {
		return a, err
	}
	never := a.Cure
	if a.Quantifier == program.ForAll {
		if never, err = cure(model, holding); err != nil {
			return a, err
		}
	}
	if never != nil {
		a.Fences = new(len(never))
	}
	if o, ok := worthTracing(unwanted, a.allowed); ok {
		trace, err := model.Trace(o)
		if err != nil {
			return a, err
		}
		a.Trace = &trace
	}
	return a, nil
}

func (a *Answer) outcome(s program.State, class Class) Outcome {
	return Outcome{Registers: a.program.Format(s), Class: class, Holds: a.program.Condition.Holds(s)}
}

// Unwanted reports whether the proposition holds in the outcome or, after forall, fails.
func (a *Answer) Unwanted(o Outcome) bool { return o.Holds != (a.Quantifier == program.ForAll) }

// Broken reports whether x86-TSO allows what a ~exists or forall says cannot happen.
func (a *Answer) Broken() bool {
	return a.Quantifier == program.NotExists && a.Observation != Never || a.Quantifier == program.ForAll && a.Observation != Always
}

// Doubtful reports whether the test seems to ask something else than its author meant.
func (a *Answer) Doubtful() bool { return a.Doubts != nil || a.Unused != nil }

// worthTracing prefers an outcome that the test asks about, and among those one that needs a store buffer.
func worthTracing(unwanted, all []tso.Outcome) (tso.Outcome, bool) {
	reordered := func(o tso.Outcome) bool { return !o.Sequential }
	if len(unwanted) > 0 {
		return unwanted[max(0, slices.IndexFunc(unwanted, reordered))], true
	}
	if i := slices.IndexFunc(all, reordered); i >= 0 {
		return all[i], true
	}
	return tso.Outcome{}, false
}

// cure returns nil if no fences rule the outcomes out.
func cure(model *tso.Model, outcomes []tso.Outcome) ([]Fence, error) {
	places, possible, err := model.Cure(outcomes)
	if !possible {
		return nil, err
	}
	fences := make([]Fence, len(places))
	for i, place := range places {
		store := model.Threads[place.Thread][place.Instruction]
		cell := model.Variables[store.Dst.Index]
		value := cell.Number(store.Src.Value)
		if store.Unlocked {
			value = "result"
		} else if store.Src.Kind == program.Register {
			value = model.Variables[store.Src.Index].Name
		}
		call := func(p pairing) string { return fmt.Sprintf("%s.%s(%s)", cell.Name, p.store, value) }
		fences[i] = Fence{place.Thread, store.Line, store.Text, call(volatile), call(release)}
	}
	return fences, nil
}

// run adds the counts of this CPU.
func (a *Answer) run(ctx context.Context, deadline time.Time) {
	r, release, err := raceOf(a.program)
	if err != nil {
		a.CannotTell = err.Error()
		return
	}
	defer release()
	a.judge(r.run(ctx, deadline))
}

func raceOf(p *program.Program) (_ race, release func(), _ error) {
	threads, release, err := native.Compile(p)
	addresses, cells := native.Layout(p)
	return race{threads: threads, cells: cells, observed: len(p.Observed), observe: func(trial []native.Line, state program.State) {
		for i, v := range p.Observed {
			at := addresses[v.Index]
			state[i] = v.Size.Cut(trial[at.Line][at.Word].LoadPlain())
		}
	}}, release, err
}

func (a *Answer) judge(seen *tally) {
	a.Trials = seen.trials
	for _, s := range seen.states {
		i, allowed := slices.BinarySearchFunc(a.allowed, s.state, func(o tso.Outcome, s program.State) int { return slices.Compare(o.State, s) })
		if !allowed {
			i, a.Outcomes = len(a.Outcomes), append(a.Outcomes, a.outcome(s.state, Forbidden))
		}
		a.Outcomes[i].Count = s.count
	}
	if !a.Failed() && !slices.ContainsFunc(a.Outcomes, func(o Outcome) bool { return o.Count > 0 && a.Unwanted(o) }) {
		a.CannotTell = seen.tooLittleOverlap()
	}
}
