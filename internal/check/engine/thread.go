package engine

import (
	"fmt"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A thread is one of the test's goroutines.
type thread struct {
	actor
	number       int // from 0
	coroutine    unsafe.Pointer
	done         bool
	polite       bool // it has yielded, so others usually go first
	knows        clock
	lastAccess   uint32 // its own entry of knows at its last use of memory
	made, drawn  uint64 // how many actors it has made, and random numbers it has drawn
	origin, next []uintptr
	logged       string
	storeBuffer
	changeLog
}

// enter begins a call from the user's code to the engine, and leave ends it.
func enter() *thread {
	setModelled(false)
	return r.running
}

func leave() { setModelled(true) }

// call runs the user's code from the engine.
func call(f func()) {
	leave()
	f()
	enter()
}

func (t *thread) childKey() uint64 {
	t.made++
	return mix(t.key, t.made)
}

// spawn makes a goroutine that runs body, which is the engine's code.
func (r *run) spawn(knows clock, key uint64, body func()) *thread {
	t := &thread{number: len(r.threads)}
	if t.number == wire.MaxGoroutines {
		r.cut(wire.TooWide)
		return t
	}
	r.newActor(&t.actor, key)
	t.thread, t.cause = t, r.events
	t.knows = make(clock, t.number+1, max(t.number+1, 8))
	t.knows.join(knows)
	t.knows[t.number] = 1
	t.coroutine = newCoroutine(func(unsafe.Pointer) {
		enter()
		defer func() {
			t.recovered(recover())
			t.settle()
			t.done = true
		}()
		if r.outcome == running {
			body()
		}
	})
	r.threads, r.ready = append(r.threads, t), append(r.ready, t)
	return t
}

// recovered ends the run if the value is that of a panic.
func (t *thread) recovered(value any) {
	if value != nil {
		leave()
		fatal(fmt.Sprint(value))
	}
	enter()
}

//go:linkname fatal fencebench.fatal
func fatal(message string) {
	enter().note(wire.OpFail, nil)
	r.fail(wire.Panic, message)
}

func (t *thread) start(body func()) {
	t.drain()
	t.changed()
	child := r.spawn(t.release(), t.childKey(), body)
	child.cause = t.cause
	if e := t.note(wire.OpGo, nil).number(uint64(child.number + 1)); e != nil {
		child.origin = e.stack
	}
}

//go:linkname goStatement fencebench.goStatement
func goStatement(f func()) {
	defer leave()
	enter().start(func() { call(f) })
}

//go:linkname gosched fencebench.gosched
func gosched() { r.running.polite = true }

// step waits until the schedule picks this goroutine. The caller then does what o describes.
func (t *thread) step(o op) {
	t.op, t.pending = o, true
	t.steps++
	t.sinceStep = 0
	t.park()
	if o.fence {
		t.unfenced, t.weakened = false, nil
	}
}

// park waits to be resumed: by the schedule if a step is pending, and else by unpark.
func (t *thread) park() {
	t.settle()
	if r.tracing {
		t.next = callers()
	}
	t.yield()
}

func (t *thread) unpark() {
	t.cause = r.events
	r.ready = append(r.ready, t)
}

func (t *thread) yield() {
	switchCoroutine(t.coroutine)
	if r.running != t {
		exitCoroutine(t.coroutine)
	}
}

// kill ends the goroutine, and runs nothing that it has deferred.
func (t *thread) kill() {
	if !t.done {
		switchCoroutine(t.coroutine)
	}
}

//go:linkname random fencebench.random
func random() uint64 {
	defer leave()
	t := enter()
	fix(string(wire.Random))
	t.changed()
	t.drawn++
	return mix(^t.key, t.drawn)
}
