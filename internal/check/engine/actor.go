package engine

import "github.com/fencebench/fencebench/internal/check/wire"

type (
	id    int32 // of an actor, in the order of their making
	index int32 // of an event in its run, from 1
)

// An actor is what a schedule picks from: a goroutine, a goroutine's store buffer, or a timer.
type actor struct {
	id       id
	key      uint64  // the same in every run, whatever the order of making
	thread   *thread // nil for a timer
	pending  bool    // op and uses describe its next step
	uses     []use
	cause    index // the event after which it could go on
	wroteAt  index // its last event that was more than a read
	priority uint64
	op
}

// An op is a step that an actor is about to take.
type op struct {
	kind wire.Op
	// plan sets the actor's uses from the present state, if they depend on it.
	plan func()
	// await says whether the step can be taken when the first object that it uses has this state.
	await  func(state uint32) bool
	fence  bool     // the goroutine's own stores must reach memory first
	drains []*store // and so must these
	after  index    // a second cause
	act    func()   // the step of a buffer or a timer; a goroutine takes its own
}

// An object is what steps can conflict on: four bytes of a cell, a lock, a channel or the clock.
type object struct {
	state    *uint32 // what an await looks at
	history  []record
	released clock // what a goroutine learns when it acquires the object
	user     *thread
	shared   bool
	*lockState
	channel *channel
	timer   *timer
	waiters []*latch
	pooled  []pooled
}

func newObject() *object { return &object{state: new(uint32)} }

// A mode is how a step uses an object. Two reads can swap places, and so can two that commute.
type mode uint8

const (
	read mode = iota
	commute
	write
)

func (m mode) conflicts(other mode) bool { return m == write || m != other }

type use struct {
	*object
	mode mode
}

func (a *actor) use(o *object, m mode) { a.uses = append(a.uses, use{o, m}) }

func (a *actor) footprint() []use {
	if a.plan != nil {
		a.uses = a.uses[:0]
		a.plan()
	}
	return a.uses
}

func (a *actor) drained() bool {
	for _, s := range a.drains {
		if s.flushed == 0 {
			return false
		}
	}
	return !a.fence || len(a.thread.buffer) == 0
}

func (a *actor) enabled() bool {
	switch {
	case !a.pending || !a.drained():
		return false
	case a.kind == wire.OpSpin:
		return a.thread.roused()
	}
	return a.await == nil || a.await(*a.footprint()[0].state)
}

// forwards reports whether the steps are a goroutine's load and its own flush. The load gives the
// same value before the flush and after.
func forwards(a *thread, aKind wire.Op, b *thread, bKind wire.Op) bool {
	return a == b && (aKind == wire.OpLoad && bKind == wire.OpFlush || aKind == wire.OpFlush && bKind == wire.OpLoad)
}

// conflicts reports whether the order of two actors' next steps can matter.
func (a *actor) conflicts(b *actor) bool {
	theirs := b.footprint()
	for _, u := range a.footprint() {
		for _, v := range theirs {
			if u.object == v.object && u.mode.conflicts(v.mode) {
				return !forwards(a.thread, a.kind, b.thread, b.kind)
			}
		}
	}
	return false
}
