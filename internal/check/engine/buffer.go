package engine

import (
	"slices"
	_ "unsafe" // for linkname

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A storeBuffer holds a goroutine's stores until they reach memory, oldest first.
type storeBuffer struct {
	buffer    []*store
	flusher   *actor
	lastStore *store
	unfenced  bool       // it has stored since its last fence, whether or not that store still waits
	weakened  []sighting // which of those stores are only weak because weaken asks
	ordering  ordering   // of the next atomic operation
}

// A store waits in a buffer. One without bytes is an operation on an object, which act does.
type store struct {
	cell
	value, hidden uint64
	idle          bool // the goroutine saw this value there already
	knows         clock
	act           func()
	cause         index
	flushed       index
	entry         int // in the trace
}

func (t *thread) storeLater(c cell, v uint64, ordering ordering) {
	direct := r.model&wire.Direct != 0
	if direct {
		t.useCell(&c, write)
		t.step(op{kind: wire.OpUpdate})
	} else {
		t.beforeBuffering()
	}
	t.access(uintptr(c.p), c.size, true, true)
	s := &store{cell: c, value: v, hidden: c.load()}
	if s.idle = s.hidden == v && r.model&wire.Overwrites == 0; !s.idle {
		t.changedAt(uintptr(c.p))
	}
	if ordering != opaque {
		s.knows = t.release()
	}
	if direct {
		t.note(wire.OpStore, c.objects[0]).number(v)
		c.publish(v, s.knows)
		return
	}
	t.note(wire.OpBuffer, c.objects[0]).number(v)
	c.store(v)
	t.enqueue(s)
}

// beforeBuffering is a step only if a barrier can tell when a store entered its buffer.
func (t *thread) beforeBuffering() {
	if r.model&wire.Barriers != 0 || len(t.buffer) > wire.MaxSteps {
		t.use(r.barriers, read)
		t.step(op{kind: wire.OpBuffer, fence: len(t.buffer) > wire.MaxSteps})
	}
}

func (t *thread) enqueue(s *store) {
	s.cause, s.entry = t.cause, len(r.trace)-1
	t.buffer, t.lastStore, t.unfenced = append(t.buffer, s), s, true
	if t.flusher == nil {
		t.flusher = &actor{thread: t, op: op{kind: wire.OpFlush, act: t.flush}}
		r.newActor(t.flusher, mix(t.key, 0))
	}
	if len(t.buffer) == 1 {
		t.offerFlush()
	}
}

func (t *thread) offerFlush() {
	s := t.buffer[0]
	t.flusher.pending, t.flusher.after = true, s.cause
	t.flusher.use(s.objects[0], write)
	if s.size == 8 {
		t.flusher.use(s.objects[1], write)
	}
}

func (t *thread) flush() {
	s := t.buffer[0]
	s.flushed, t.buffer = r.events, t.buffer[1:]
	if s.act != nil {
		s.act()
	} else {
		if s.idle && s.load() != s.value {
			r.need(wire.Overwrites)
		}
		s.publish(s.value, s.knows)
	}
	if r.tracing {
		r.trace = append(r.trace, entry{thread: t, op: wire.OpFlush, of: s.entry})
	}
	if len(t.buffer) > 0 {
		t.offerFlush()
	}
}

// showBuffer writes the waiting stores to memory, so that the goroutine's plain reads see them too.
func (t *thread) showBuffer() {
	for _, s := range t.buffer {
		if s.act == nil {
			s.hidden = s.load()
			s.store(s.value)
		}
	}
}

// hideBuffer takes them out again. A plain write to such a cell has joined its newest store.
func (t *thread) hideBuffer() {
	for _, s := range slices.Backward(t.buffer) {
		if s.act == nil {
			s.value = s.load()
			s.store(s.hidden)
		}
	}
}

func (t *thread) buffers(o *object) bool {
	return slices.ContainsFunc(t.buffer, func(s *store) bool { return s.objects[0] == o || s.objects[1] == o })
}

// drain is a fence that no other goroutine can see.
func (t *thread) drain() {
	if t.unfenced {
		t.step(op{kind: wire.OpPause, fence: true})
	}
}

// attempt takes the step of an operation that runs a locked instruction only if it has work to do.
func (t *thread) attempt(kind wire.Op, plan func()) {
	if t.unfenced {
		t.step(op{kind: kind, plan: plan})
		plan()
		works := slices.ContainsFunc(t.uses, func(u use) bool { return u.mode != read })
		if t.uses = t.uses[:0]; !works {
			return
		}
	}
	t.step(op{kind: kind, plan: plan, fence: true})
}

// barrier returns when every store that any goroutine made before the call has reached memory.
//
//go:linkname barrier fencebench.barrier
func barrier() {
	defer leave()
	t := enter()
	r.need(wire.Barriers)
	t.use(r.barriers, commute)
	t.step(op{kind: wire.OpBarrier, fence: true})
	var earlier []*store
	for _, other := range r.threads {
		if other.lastStore != nil {
			earlier = append(earlier, other.lastStore)
		}
	}
	t.step(op{kind: wire.OpBarrier, drains: earlier})
	t.note(wire.OpBarrier, nil)
}

//go:linkname systemCall fencebench.systemCall
func systemCall(number, command uintptr) {
	const membarrier, global, privateExpedited, registerPrivateExpedited = 324, 1, 8, 16
	switch {
	case number != membarrier:
		unsupported("it makes a system call, as for files or the network")
	case command == global || command == privateExpedited:
		barrier()
	case command != registerPrivateExpedited:
		unsupported("it uses a command of membarrier that the model lacks")
	}
}
