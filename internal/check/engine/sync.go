package engine

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// The state of a lock is in its own first four bytes: a bit for the writer, and a count of readers.
const writer, reader = 1, 2

type lockState struct {
	readers clock // what the next writer learns
	holder  *thread
	// These count the times that the lock went to another goroutine, and that a writer let it go.
	handovers, unlocks uint64
}

// tenure is the same for two holds of a lock only if nobody had to be let in between them.
func (o *object) tenure(shared bool) uint64 {
	if shared {
		return mix(uint64(uintptr(unsafe.Pointer(o))), o.unlocks)
	}
	return mix(^uint64(uintptr(unsafe.Pointer(o))), o.handovers)
}

func noWriter(state uint32) bool  { return state&writer == 0 }
func noReaders(state uint32) bool { return state < reader }
func zero(state uint32) bool      { return state == 0 }

// primitive returns the object of something from package sync.
func primitive(p unsafe.Pointer) (*thread, *object) {
	_ = *(*byte)(p) // a nil one panics here, as the user's own fault
	t := enter()
	o := t.object(p)
	if o.lockState == nil {
		o.lockState = new(lockState)
	}
	return t, o
}

// set changes the state of a primitive. That races only with a plain write, such as its making.
func (t *thread) set(o *object, state uint32) {
	address := uintptr(unsafe.Pointer(o.state))
	t.access(address, 4, false, true)
	memory.word(address).save(0xf << (address % 8))
	*o.state = state
}

//go:linkname lock fencebench.lock
func lock(p unsafe.Pointer, shared, try bool) bool {
	defer leave()
	t, o := primitive(p)
	m, free, share := write, zero, uint32(writer)
	if shared {
		m, free, share = commute, noWriter, reader
	}
	if try {
		t.attempt(wire.OpLock, func() {
			if free(*o.state) {
				t.use(o, m)
			} else {
				t.use(o, read)
			}
		})
		if !free(*o.state) {
			t.note(wire.OpLock, o).outcome(wire.Refused)
			return false
		}
	} else {
		t.use(o, m)
		t.step(op{kind: wire.OpLock, fence: true, await: noWriter})
	}
	t.note(wire.OpLock, o)
	if t.knows.join(o.released); !shared {
		t.knows.join(o.readers)
	}
	t.set(o, *o.state+share)
	if o.holder != t {
		o.holder = t
		o.handovers++
	}
	t.held += o.tenure(shared)
	return true
}

// awaitReaders is the second half of RWMutex.Lock. The first has shut new readers out.
//
//go:linkname awaitReaders fencebench.awaitReaders
func awaitReaders(p unsafe.Pointer) {
	defer leave()
	t, o := primitive(p)
	if !noReaders(*o.state) {
		t.use(o, read)
		t.step(op{kind: wire.OpLock, await: noReaders})
		t.knows.join(o.readers)
	}
}

//go:linkname unlock fencebench.unlock
func unlock(p unsafe.Pointer, shared bool) {
	defer leave()
	t, o := primitive(p)
	m, notHeld, share, released := write, noWriter, uint32(writer), &o.released
	if shared {
		m, notHeld, share, released = commute, noReaders, reader, &o.readers
	}
	t.use(o, m)
	t.step(op{kind: wire.OpLock, fence: true})
	if notHeld(*o.state) {
		fatal("sync: unlock of a lock that is not held")
	}
	t.note(wire.OpLock, o)
	t.set(o, *o.state-share)
	released.join(t.release())
	if t.held -= o.tenure(shared); !shared {
		o.unlocks++
	}
}

// A WaitGroup's counter is the upper half of its state.
func counter(state unsafe.Pointer) (*thread, *object) { return primitive(unsafe.Add(state, 4)) }

//go:linkname groupAdd fencebench.groupAdd
func groupAdd(state unsafe.Pointer, delta int) {
	defer leave()
	t, o := counter(state)
	if delta < 0 {
		t.use(o, commute)
	} else {
		t.use(o, write)
	}
	t.step(op{kind: wire.OpLock, fence: true})
	t.note(wire.OpLock, o)
	t.changed()
	if t.set(o, *o.state+uint32(delta)); delta < 0 {
		o.released.join(t.release())
	}
	if int32(*o.state) < 0 {
		panic("sync: negative WaitGroup counter")
	}
}

// groupWait is no fence, since the goroutine can always come late enough to find zero.
//
//go:linkname groupWait fencebench.groupWait
func groupWait(state unsafe.Pointer) {
	defer leave()
	t, o := counter(state)
	t.use(o, read)
	t.step(op{kind: wire.OpLock, await: zero})
	t.note(wire.OpLock, o)
	t.knows.join(o.released)
}

// A latch opens once, and orders what came before that with what follows a wait.
type latch struct {
	object
	shut uint32
}

func newLatch() *latch {
	l := &latch{shut: 1}
	l.state = &l.shut
	return l
}

func (t *thread) open(l *latch) {
	t.use(&l.object, write)
	t.step(op{kind: wire.OpLock, fence: true})
	l.shut, l.released = 0, t.release()
}

func (t *thread) wait(l *latch) {
	t.changed()
	t.use(&l.object, read)
	t.step(op{kind: wire.OpLock, fence: true, await: zero})
	t.knows.join(l.released)
}

//go:linkname condWait fencebench.condWait
func condWait(p unsafe.Pointer, unlock func()) {
	defer leave()
	t, o := primitive(p)
	t.use(o, write)
	t.step(op{kind: wire.OpLock, fence: true})
	t.note(wire.OpLock, o).outcome(wire.Waits)
	l := newLatch()
	o.waiters = append(o.waiters, l)
	t.set(o, *o.state)
	call(unlock)
	t.wait(l)
}

//go:linkname condWake fencebench.condWake
func condWake(p unsafe.Pointer, all bool) {
	defer leave()
	t, o := primitive(p)
	woken := func() []*latch {
		if all {
			return o.waiters
		}
		return o.waiters[:min(1, len(o.waiters))]
	}
	t.attempt(wire.OpLock, func() {
		if len(o.waiters) == 0 {
			t.use(o, read)
			return
		}
		t.use(o, write)
		for _, l := range woken() {
			t.use(&l.object, write)
		}
	})
	if len(o.waiters) == 0 {
		t.note(wire.OpLock, o).outcome(wire.Unheard)
		return
	}
	t.note(wire.OpLock, o)
	t.changed()
	knows := t.release()
	for _, l := range woken() {
		l.shut, l.released = 0, knows
	}
	o.waiters = o.waiters[len(woken()):]
}

type pooled struct {
	value any
	knows clock
}

// poolPut is no fence, but whoever gets the value sees the stores before it. So it queues behind them.
// The standard library's own pools stay empty, or every use of fmt would multiply the schedules.
//
//go:linkname poolPut fencebench.poolPut
func poolPut(p unsafe.Pointer, value any) {
	defer leave()
	t, o := primitive(p)
	if value == nil || !callSite().users {
		return
	}
	t.changed()
	t.set(o, *o.state)
	item := pooled{value, t.release()}
	put := func() { o.pooled = append(o.pooled, item) }
	if t.unfenced {
		t.beforeBuffering()
		t.note(wire.OpLock, o)
		t.enqueue(&store{cell: cell{objects: [2]*object{o}}, act: put})
		return
	}
	t.use(o, write)
	t.step(op{kind: wire.OpLock})
	t.note(wire.OpLock, o)
	put()
}

//go:linkname poolGet fencebench.poolGet
func poolGet(p unsafe.Pointer) any {
	defer leave()
	t, o := primitive(p)
	if !callSite().users {
		return nil
	}
	fix(string(wire.Pool))
	t.step(op{kind: wire.OpLock, plan: func() {
		if len(o.pooled) == 0 {
			t.use(o, read)
		} else {
			t.use(o, write)
		}
	}})
	t.note(wire.OpLock, o)
	if len(o.pooled) == 0 {
		return nil
	}
	t.changed()
	t.set(o, *o.state)
	item := o.pooled[len(o.pooled)-1]
	o.pooled = o.pooled[:len(o.pooled)-1]
	t.knows.join(item.knows)
	return item.value
}
