package engine

import (
	"cmp"
	"slices"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// An event is a step that was taken.
type event struct {
	actor *actor
	kind  wire.Op
	node  int
	past  past
}

// A past holds, for each actor, its last event that must come before this one or is this one.
type past []index

func (p past) has(a *actor, i index) bool { return int(a.id) < len(p) && i <= p[a.id] }

// A record is one use of an object.
type record struct {
	event index
	// Uses before this event are all in the past of this one, if it is a write.
	covers index
	mode   mode
	before uint32 // the object's state
}

// An eventOrder works out which events of a run must precede which, and finds the pairs that could
// have come the other way round. This is the race detection of source-DPOR.
type eventOrder struct {
	events     []event // from 1
	arena      []index
	candidates []candidate
	starters   []id
	seen       []*actor
}

// A candidate is an earlier event that conflicts with a step.
type candidate struct {
	event   index
	blocked bool // the step could not have been taken before it
}

var order eventOrder

func (o *eventOrder) reset() { o.events, o.arena = append(o.events[:0], event{}), o.arena[:0] }

func (o *eventOrder) join(p past, i index) {
	for a, last := range o.events[i].past {
		p[a] = max(p[a], last)
	}
}

// follows reports whether event i cannot come after a step with this past.
func (o *eventOrder) follows(p past, i index) bool {
	return i <= r.idleEvent || p.has(o.events[i].actor, i)
}

func (o *eventOrder) add(a *actor) {
	p := o.analyse(a)
	p[a.id] = r.events
	o.events = append(o.events, event{a, a.kind, r.tree.depth - 1, p})
	for _, u := range a.uses {
		rec := record{event: r.events, covers: r.events, mode: u.mode, before: *u.state}
		if a.kind == wire.OpFlush {
			rec.covers = a.after // the goroutine's own later loads are not in the past of a flush
		}
		// An actor's earlier read stands in the past of this one, so the list stays short.
		for i := len(u.history) - 1; i >= 0 && u.mode != write && u.history[i].mode != write; i-- {
			if old := u.history[i]; old.mode == u.mode && o.events[old.event].actor == a && o.events[old.event].kind == a.kind {
				u.history = slices.Delete(u.history, i, i+1)
				break
			}
		}
		u.history = append(u.history, rec)
	}
}

// noteBlocked finds the races of steps that cannot be taken, since they may have been possible earlier.
func (o *eventOrder) noteBlocked() {
	for _, a := range r.actors {
		if a.pending && a.await != nil && a.drained() && !a.enabled() {
			o.analyse(a)
		}
	}
}

// analyse returns the past of an actor's next step, and tells the tree of its races.
func (o *eventOrder) analyse(a *actor) past {
	if cap(o.arena)-len(o.arena) < len(r.actors) {
		o.arena = make([]index, 0, 2*cap(o.arena)+len(r.actors))
	}
	p := past(o.arena[len(o.arena) : len(o.arena)+len(r.actors)])
	o.arena = o.arena[:len(o.arena)+len(p)]
	clear(p)
	o.join(p, a.cause)
	o.join(p, a.after)
	for _, s := range a.drains {
		o.join(p, s.flushed)
	}
	if a.fence && a.thread.lastStore != nil {
		o.join(p, a.thread.lastStore.flushed)
	}
	o.gather(a, p)
	races := o.candidates
	for i, c := range races {
		if c.blocked {
			continue
		}
		races[i].blocked = o.follows(p, c.event)
		o.join(p, c.event)
	}
	for _, c := range races {
		o.join(p, c.event)
	}
	for _, c := range races {
		if !c.blocked && r.tree.exploring() && r.probing == nil {
			r.tree.reverse(o.events[c.event].node, o.whoCanStart(c.event, a, p))
		}
	}
	return p
}

// gather lists the candidates for the step, latest first.
func (o *eventOrder) gather(a *actor, p past) {
	o.candidates = o.candidates[:0]
	for i, u := range a.uses {
		floor := r.idleEvent
		for j := len(u.history) - 1; j >= 0 && u.history[j].event > floor; j-- {
			rec := u.history[j]
			e := &o.events[rec.event]
			if !u.mode.conflicts(rec.mode) || forwards(a.thread, a.kind, e.actor.thread, e.kind) {
				continue
			}
			known := o.follows(p, rec.event)
			blocked := !known && i == 0 && a.await != nil && !a.await(rec.before)
			if !known {
				o.candidates = append(o.candidates, candidate{rec.event, blocked})
			}
			if rec.mode == write && !blocked {
				floor = max(floor, rec.covers)
			}
		}
	}
	if len(a.uses) > 1 {
		slices.SortFunc(o.candidates, func(a, b candidate) int { return cmp.Compare(b.event, a.event) })
		// An event that the step waits for on one object is no race for conflicting on another.
		for i := len(o.candidates) - 1; i > 0; i-- {
			if c := &o.candidates[i-1]; c.event == o.candidates[i].event {
				c.blocked = c.blocked || o.candidates[i].blocked
				o.candidates = slices.Delete(o.candidates, i, i+1)
			}
		}
	}
}

// whoCanStart returns the actors that could go first in a run that puts a's step before an earlier event.
// Such a run takes the events since then that do not depend on that one, and then the step.
func (o *eventOrder) whoCanStart(earlier index, a *actor, p past) []id {
	o.starters, o.seen = o.starters[:0], o.seen[:0]
	// What a select or a timer uses depends on the state, so it may not be as free in that run as it seems.
	free := a.plan == nil || a.kind == wire.OpUpdate
	for i := earlier + 1; int(i) < len(o.events); i++ {
		e := &o.events[i]
		if e.past.has(o.events[earlier].actor, earlier) || slices.Contains(o.seen, e.actor) {
			continue
		}
		o.seen = append(o.seen, e.actor)
		free = free && !p.has(e.actor, i)
		if !slices.ContainsFunc(e.past, func(before index) bool { return earlier < before && before < i }) {
			o.starters = append(o.starters, e.actor.id)
		}
	}
	if free || len(o.seen) == 0 {
		o.starters = append(o.starters, a.id)
	}
	return o.starters
}
