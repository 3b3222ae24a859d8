package engine

import "slices"

// A tree is a depth-first search. Each run repeats the last one's decisions up to the deepest
// that has an alternative left.
type tree struct {
	// With reduce, the alternatives are those that races call for. Without, they are all the enabled
	// actors, as long as a run departs from the usual order at most bound times.
	reduce bool
	bound  int
	pruned bool // the bound has left a schedule out
	short  bool // a limit has ended a run

	nodes    []node
	depth    int
	changed  int // the node whose alternative this run takes
	detours  int
	sleepers []id // for the next new node
}

// A node is one decision: an actor, or one of a step's choices.
type node struct {
	signature uint64 // of the alternatives, which a test that repeats itself offers each time
	taken     id
	enabled   []id
	todo      []id
	// Whatever can follow a step of one of these has been covered by earlier runs.
	asleep []id
	// A subtest that began here has ended once with no effect on the rest, and the rest has been run.
	continued bool
}

// notRepeating is the cause for which a test is refused if it differs between runs of one schedule.
const notRepeating = "it does not repeat itself under one schedule, as when it depends on an address or on state outside Go"

// visit returns the next node, and whether this run is the first to reach it.
func (t *tree) visit(signature uint64) (n *node, first bool) {
	if first = t.depth == len(t.nodes); first {
		t.nodes = slices.Grow(t.nodes, 1)[:t.depth+1]
		n = &t.nodes[t.depth]
		*n = node{signature: signature, enabled: n.enabled[:0], todo: n.todo[:0], asleep: n.asleep[:0]}
	}
	n = &t.nodes[t.depth]
	if t.depth++; n.signature != signature {
		r.refuse(notRepeating)
	}
	return n, first
}

func (t *tree) exploring() bool { return t.depth > t.changed }

func (t *tree) pick(enabled []*actor) *actor {
	signature := uint64(r.events)
	for _, a := range enabled {
		signature = signature*31 + a.key + uint64(len(a.kind))<<8 + uint64(a.kind[1])
	}
	n, first := t.visit(signature)
	if r.outcome != running || first && !t.open(n, enabled) {
		return nil
	}
	a := r.actors[n.taken]
	if !t.reduce {
		if len(n.asleep) > 0 {
			t.detours++
		}
		return a
	}
	t.sleepers = t.sleepers[:0]
	for _, sleeper := range n.asleep {
		if !r.actors[sleeper].conflicts(a) {
			t.sleepers = append(t.sleepers, sleeper)
		}
	}
	return a
}

// open fills in a new node, and reports whether any actor there is worth a step.
func (t *tree) open(n *node, enabled []*actor) bool {
	for _, a := range enabled {
		n.enabled = append(n.enabled, a.id)
	}
	if n.asleep = append(n.asleep, t.sleepers...); len(n.asleep) > 0 {
		enabled = slices.DeleteFunc(enabled, func(a *actor) bool { return slices.Contains(n.asleep, a.id) })
	}
	if len(enabled) == 0 {
		order.noteBlocked()
		return false
	}
	n.taken = usual(enabled).id
	switch {
	case t.reduce:
	case t.detours < t.bound:
		n.queueAll()
	default:
		t.pruned = t.pruned || len(enabled) > 1
	}
	return true
}

func (n *node) known(a id) bool {
	return a == n.taken || slices.Contains(n.todo, a) || slices.Contains(n.asleep, a)
}

func (n *node) queueAll() {
	for _, a := range n.enabled {
		if !n.known(a) {
			n.todo = append(n.todo, a)
		}
	}
}

func (t *tree) choose(choices int) int {
	n, first := t.visit(uint64(choices))
	for i := 1; first && i < choices; i++ {
		n.todo = append(n.todo, id(i))
	}
	return int(n.taken)
}

// reverse sees to it that one of these actors takes the step at a node, in some run.
func (t *tree) reverse(at int, starters []id) {
	n := &t.nodes[at]
	if slices.ContainsFunc(starters, n.known) {
		return
	}
	if a := starters[len(starters)-1]; slices.Contains(n.enabled, a) {
		n.todo = append(n.todo, a)
	} else {
		n.queueAll()
	}
}

// next prepares the next run, and reports whether there is one.
func (t *tree) next() bool {
	t.nodes = t.nodes[:t.depth]
	t.depth, t.detours, t.sleepers = 0, 0, t.sleepers[:0]
	for ; len(t.nodes) > 0; t.nodes = t.nodes[:len(t.nodes)-1] {
		if n := &t.nodes[len(t.nodes)-1]; len(n.todo) > 0 {
			n.asleep = append(n.asleep, n.taken)
			n.taken, n.todo = n.todo[len(n.todo)-1], n.todo[:len(n.todo)-1]
			t.changed = len(t.nodes) - 1
			return true
		}
	}
	return false
}
