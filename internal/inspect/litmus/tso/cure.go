package tso

import (
	"cmp"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// A Place is a store that a fence follows.
type Place struct {
	Thread, Instruction int
}

// Cure returns the fewest places at which fences forbid all of the outcomes. It reports false if
// no fences can, because sequential consistency allows one of them.
//
// It keeps a list of needs: sets of places, of which any cure must fence at least one each. It
// tries the fewest places that meet the needs so far. If they are no cure, it adds every other
// fence that still leaves them no cure, and the places that remain are a new need.
func (m *Model) Cure(unwanted []Outcome) (_ []Place, possible bool, _ error) {
	if slices.ContainsFunc(unwanted, func(o Outcome) bool { return o.Sequential }) {
		return nil, false, nil
	}
	if len(unwanted) == 0 {
		return nil, true, nil
	}
	q := m.queryFor(unwanted...)
	var needs [][]Place
	for size := 0; ; {
		places, ok := m.meet(needs, nil, size)
		if m.steps > MaxSteps {
			return nil, false, errSteps
		}
		if !ok {
			size++
			continue
		}
		q.fenced = fencing{}
		for _, p := range places {
			q.fenced = q.fenced.with(p)
		}
		if witness, err := m.search(q); err != nil {
			return nil, false, err
		} else if witness == nil {
			slices.SortFunc(places, func(a, b Place) int { return cmp.Or(a.Thread-b.Thread, a.Instruction-b.Instruction) })
			return places, true, nil
		}
		need, err := m.need(q)
		if err != nil {
			return nil, false, err
		}
		needs = append(needs, need)
	}
}

// need fences all that it can while q still finds a state, and returns the places that are left.
func (m *Model) need(q query) (left []Place, _ error) {
	for _, p := range m.candidates() {
		more := q
		if more.fenced = q.fenced.with(p); more.fenced == q.fenced {
			continue
		}
		witness, err := m.search(more)
		switch {
		case err != nil:
			return nil, err
		case witness != nil:
			q = more
		default:
			left = append(left, p)
		}
	}
	return left, nil
}

// meet extends chosen to at most size places that include one of each need.
func (m *Model) meet(needs [][]Place, chosen []Place, size int) ([]Place, bool) {
	m.steps++
	for i, need := range needs {
		if slices.ContainsFunc(need, func(p Place) bool { return slices.Contains(chosen, p) }) {
			continue
		}
		for _, p := range need {
			if len(chosen) == size || m.steps > MaxSteps {
				break
			}
			if places, ok := m.meet(needs[i+1:], append(chosen, p), size); ok {
				return places, true
			}
		}
		return nil, false
	}
	return chosen, true
}

// candidates returns the stores whose thread's next use of memory is a plain load. Only a load
// can overtake a store, so a fence anywhere else does no more than one of these.
func (m *Model) candidates() (places []Place) {
	for t, code := range m.Threads {
		store := -1
		for i, in := range code {
			switch {
			case in.Stores():
				store = i
			case in.Loads() && store >= 0:
				places, store = append(places, Place{t, store}), -1
			case in.Locked(), in.Op == program.Mfence:
				store = -1
			}
		}
	}
	return places
}
