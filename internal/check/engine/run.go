package engine

import (
	"strings"
	"time"
	_ "unsafe" // for linkname

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A strategy makes a run's decisions.
type strategy interface {
	// pick returns who steps next, or nil if other runs cover all that can follow.
	pick(enabled []*actor) *actor
	// choose returns which of n alternatives a step takes, such as the ready cases of a select.
	choose(n int) int
}

type outcome int

const (
	running  outcome = iota
	complete         // the test ended, and did not fail
	dropped          // other runs cover the rest of this one
	failed
	refused
	cut     // a limit ended it
	restart // it needs a finer model
)

// A run is one execution of the test.
type run struct {
	strategy strategy
	model    wire.Model
	tree     *tree // if that wants to hear of steps that could swap places
	tracing  bool

	actors, enabled []*actor
	threads         []*thread
	ready           []*thread // have code to run before their next step
	running, last   *thread
	probing         *thread
	events          index
	contested       int // events for which there was a choice of actor
	taken           []*actor
	choices         []int
	barriers        *object
	heapAtStart     uint64
	timeline
	tests
	trace, left []entry
	stores      []sighting

	outcome outcome
	kind    wire.Kind
	limit   wire.Limit
	message string
	where   []uintptr
}

// r is the run in progress. There is one, since the hooks have no other way to find it.
var r *run

// end decides the run. In a goroutine of the test, it does not return.
func (r *run) end(o outcome) {
	if r.outcome == running {
		r.outcome = o
	}
	if r.running != nil {
		r.running.yield()
	}
}

func (r *run) fail(kind wire.Kind, message string) {
	r.kind, r.message = kind, message
	if r.probing != nil && r.model&wire.Wake == 0 {
		r.end(dropped)
	}
	r.end(failed)
}

func (r *run) cut(limit wire.Limit) {
	r.limit, r.where = limit, callers()
	r.end(cut)
}

func (r *run) refuse(cause string) {
	r.message, r.where = cause, callers()
	r.end(refused)
}

// need starts the search again if the model lacks a part that this step can observe.
func (r *run) need(part wire.Model) {
	if r.model&part == 0 {
		r.model |= part
		r.end(restart)
	}
}

//go:linkname unsupported fencebench.unsupported
func unsupported(cause string) {
	enter()
	r.refuse(cause)
}

// execute runs the test once, and leaves memory as it found it.
func (r *run) execute(test func()) {
	r.barriers, r.clock, r.heapAtStart = newObject(), newObject(), heapBytes()
	r.now, r.idleAt = clockStart, clockStart
	order.reset()
	assembly[0] = 0
	r.spawn(nil, 0, test)
	for r.resumeReady(); r.outcome == running; r.resumeReady() {
		if len(r.whoCanStep()) == 0 {
			r.idle()
		} else if a := r.strategy.pick(r.enabled); a == nil {
			r.end(dropped)
		} else {
			r.taken = append(r.taken, a)
			r.step(a)
		}
	}
	for _, t := range r.threads {
		t.kill()
	}
	memory.undo()
}

func (r *run) whoCanStep() []*actor {
	r.enabled = r.enabled[:0]
	for _, a := range r.actors {
		if a.enabled() {
			r.enabled = append(r.enabled, a)
		}
	}
	return r.enabled
}

func (r *run) newActor(a *actor, key uint64) {
	a.id, a.key = id(len(r.actors)), key
	r.actors = append(r.actors, a)
}

func (r *run) step(a *actor) {
	if r.events++; r.events%1024 == 0 {
		r.checkLimits()
	}
	if len(r.enabled) > 1 {
		r.contested++
	}
	if r.contested > wire.MaxSteps || r.events > wire.MaxEvents {
		r.cut(wire.OutOfSteps)
	}
	if r.outcome != running {
		return
	}
	for _, u := range a.footprint() {
		if u.mode != read {
			a.wroteAt = r.events
		}
	}
	if r.tree != nil {
		order.add(a)
	}
	a.pending, a.cause, a.uses = false, r.events, a.uses[:0]
	if a.act != nil {
		a.act()
		return
	}
	r.last, a.thread.polite = a.thread, false
	r.resume(a.thread)
}

func (r *run) resumeReady() {
	for ; len(r.ready) > 0 && r.outcome == running; r.ready = r.ready[1:] {
		r.resume(r.ready[0])
	}
}

// resume runs a goroutine until its next step. Meanwhile memory shows what is in its buffer.
func (r *run) resume(t *thread) {
	r.running = t
	t.showBuffer()
	switchCoroutine(t.coroutine)
	t.hideBuffer()
	r.running = nil
	if assembly[0] != 0 {
		name, _, _ := strings.Cut(string(assembly[:]), "\x00")
		r.outcome, r.message, r.where = refused, wire.AssemblyCause+name, nil
	}
}

// checkLimits is called often enough by a goroutine that takes no steps.
func (r *run) checkLimits() {
	switch {
	case heapBytes() > r.heapAtStart+wire.MaxBytes:
		r.cut(wire.OutOfMemory)
	case time.Now().After(deadline):
		r.cut(wire.OutOfTime)
	}
}

// idle decides what follows when no actor can step.
func (r *run) idle() {
	if r.tree != nil {
		order.noteBlocked()
	}
	kind := wire.Deadlock
	for _, t := range r.threads {
		if t.spinning() {
			if kind = wire.Livelock; !r.stuck(t) {
				if t.polite = true; r.model&wire.Wake == 0 {
					r.end(dropped)
				}
				return
			}
		}
	}
	if r.ended {
		r.left = r.waiting()
		r.end(complete)
	} else if !r.passTime() {
		r.left = r.waiting()
		r.fail(kind, "")
	}
}

// usual returns the actor that a plain scheduler would pick. A goroutine runs until it waits or
// yields, and then the next one does. Stores leave their buffers, and timers fire, as late as they can.
func usual(enabled []*actor) *actor {
	last := r.last
	if last == nil {
		last = r.threads[0]
	}
	rank := func(a *actor) int {
		t := a.thread
		if t == nil {
			return 3 * wire.MaxGoroutines
		}
		turn := (t.number - last.number + wire.MaxGoroutines) % wire.MaxGoroutines
		switch {
		case a != &t.actor && (!t.pending || !t.fence):
			return 2*wire.MaxGoroutines + turn
		case t.polite && t == last:
			return 4 * wire.MaxGoroutines
		case t.polite:
			return 3*wire.MaxGoroutines + turn
		}
		return turn
	}
	best := enabled[0]
	for _, a := range enabled[1:] {
		if rank(a) < rank(best) {
			best = a
		}
	}
	return best
}

func (r *run) choose(n int) int {
	if n == 1 || r.probing != nil {
		return 0
	}
	choice := r.strategy.choose(n)
	r.choices = append(r.choices, choice)
	return choice
}
