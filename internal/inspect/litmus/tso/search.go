package tso

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// The limits on a test's behaviour.
const (
	MaxFinalStates = 4096
	// MaxSteps bounds all the searches for one test: its states, its trace and its cure.
	MaxSteps = 2_000_000
)

var (
	errSteps       = fmt.Errorf("the test is over the limit of %d steps of the model; use fewer threads or instructions", MaxSteps)
	errFinalStates = fmt.Errorf("the test is over the limit of %d final states; name fewer registers and cells in its condition", MaxFinalStates)
)

// A Model answers questions about one program. Its errors say which limit the program is over.
type Model struct {
	machine
	facts
	steps int
}

// New returns the model of p.
func New(p *program.Program) *Model {
	m := newMachine(p)
	return &Model{machine: m, facts: factsOf(&m)}
}

// An Outcome is a final state that x86-TSO allows.
type Outcome struct {
	State      program.State
	Sequential bool // whether sequential consistency allows it too
}

// Outcomes returns every final state, in order of value.
func (m *Model) Outcomes() ([]Outcome, error) {
	var outcomes []Outcome
	known := map[string]bool{}
	for _, fenced := range []fencing{sequential, {}} {
		_, err := m.search(query{fenced: fenced, accept: func(s program.State) bool {
			if k := string(appendKey(nil, s)); !known[k] {
				known[k] = true
				outcomes = append(outcomes, Outcome{s, fenced == sequential})
			}
			return len(outcomes) > MaxFinalStates
		}})
		if err != nil {
			return nil, err
		}
		if len(outcomes) > MaxFinalStates {
			return nil, errFinalStates
		}
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return slices.Compare(a.State, b.State) })
	return outcomes, nil
}

// A query is a search for a final state.
type query struct {
	fenced fencing
	accept func(program.State) bool
	// possible, if set, has for each observed variable its values in the states that are accepted.
	possible []map[uint64]bool
	// shortest asks for the fewest moves, and so leaves in the buffers what the state does not need.
	shortest bool
}

// queryFor looks for any of the outcomes.
func (m *Model) queryFor(outcomes ...Outcome) query {
	wanted := map[string]bool{}
	q := query{accept: func(s program.State) bool { return wanted[string(appendKey(nil, s))] }}
	for range m.Observed {
		q.possible = append(q.possible, map[uint64]bool{})
	}
	for _, o := range outcomes {
		wanted[string(appendKey(nil, o.State))] = true
		for i, value := range o.State {
			q.possible[i][value] = true
		}
	}
	return q
}

// A node is a state that the search has reached, and the way to it.
type node struct {
	key    string
	parent *node
	move   move
}

// search visits states breadth first, and returns the first that q accepts, or nil.
func (m *Model) search(q query) (*node, error) {
	m.fenced = q.fenced
	s, after := m.start(), make(state, m.size)
	key := appendKey(nil, s)
	queue, seen := []*node{{key: string(key)}}, map[string]bool{}
	var moves []move
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		key = append(key[:0], n.key...)
		decodeKey(s, key)
		if m.settled(s) {
			if q.accept(m.observe(s)) {
				return n, nil
			}
			continue
		}
		moves = m.movesToTry(moves[:0], s, q.shortest)
		for _, mv := range moves {
			if m.steps++; m.steps > MaxSteps {
				return nil, errSteps
			}
			copy(after, s)
			m.apply(after, mv)
			if !mv.drain && !m.tidy(after, mv.thread, q.possible) {
				continue
			}
			if key = appendKey(key[:0], after); !seen[string(key)] {
				child := &node{string(key), n, mv}
				seen[child.key], queue = true, append(queue, child)
			}
		}
	}
	return nil, nil
}

// settled reports whether every instruction has run, and no buffer holds a store to an observed cell.
func (m *Model) settled(s state) bool {
	for t, thread := range m.threads {
		if oldest, next := m.buffer(s, t); next < len(thread.code) || m.ahead[t][oldest].writes&m.observedCells != 0 {
			return false
		}
	}
	return true
}

func appendKey(key []byte, values []uint64) []byte {
	for _, v := range values {
		key = binary.AppendUvarint(key, v)
	}
	return key
}

func decodeKey(s state, key []byte) {
	for i := range s {
		value, n := binary.Uvarint(key)
		s[i], key = value, key[n:]
	}
}
