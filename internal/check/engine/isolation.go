package engine

import (
	"cmp"
	"slices"
)

// The schedules of subtests in a row would multiply. But if a subtest leaves nothing behind,
// the rest of the test is the same after each of its schedules, and needs to follow only one.
type isolation struct {
	era, leakedAt int32 // the era counts the subtests that have begun
	subtests      int   // that have not ended
	allocations   []allocation
}

// A beginning is the state of the run when a subtest began.
type beginning struct {
	era                        int32
	event                      index
	depth, actors, allocations int
	now                        int64
}

func (r *run) noteAllocation(address, size uintptr) {
	if r.subtests > 0 {
		r.allocations = append(r.allocations, allocation{address: address, size: size})
	}
}

func (r *run) beginSubtest() (b beginning) {
	if r.era++; r.tree != nil {
		r.subtests++
		b = beginning{r.era, r.events, r.tree.depth, len(r.actors), len(r.allocations), r.now}
	}
	return b
}

func (r *run) endSubtest(parent *thread, b beginning, finished bool) {
	if r.tree == nil {
		return
	}
	r.subtests--
	if !finished {
		r.leakedAt = r.era
	}
	if r.probing == nil && r.leakedAt < b.era && r.now == b.now && len(r.timers) == 0 && r.allSettled(parent, b) && r.wroteOnlyItsOwn(b) {
		n := &r.tree.nodes[b.depth]
		// The run that first went on from here must not stop when it is repeated.
		if n.continued && r.tree.exploring() {
			r.end(dropped)
		}
		n.continued = true
	}
}

// allSettled reports whether the subtest's goroutines have ended, no other has moved, and the parent knows all that they did.
func (r *run) allSettled(parent *thread, b beginning) bool {
	for i, a := range r.actors {
		t := a.thread
		switch {
		case t == parent:
		case a.enabled() || i < b.actors && a.cause > b.event:
			return false
		case t == nil:
		case !order.follows(order.events[parent.cause].past, a.cause):
			return false
		case !parent.knows.covers(t.number, t.lastAccess) || i >= b.actors && !t.done:
			return false
		}
	}
	return true
}

func (r *run) wroteOnlyItsOwn(b beginning) bool {
	own := r.allocations[b.allocations:]
	slices.SortFunc(own, func(a, b allocation) int { return cmp.Compare(a.address, b.address) })
	for i := range memory.words {
		w := &memory.words[i]
		if w.writtenAt < b.era {
			continue
		}
		// Small allocations share words, so each byte must be in one.
		for at := range uintptr(8) {
			if w.dirty&(1<<at) == 0 && (w.dirty != 0 || at > 0) {
				continue
			}
			if _, found := slices.BinarySearchFunc(own, w.address+at, allocation.compare); !found {
				return false
			}
		}
	}
	return true
}

func (a allocation) compare(address uintptr) int {
	if address-a.address < a.size {
		return 0
	}
	return cmp.Compare(a.address, address)
}
