package engine

import (
	"reflect"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A changeLog is what a goroutine needs to tell whether a loop's last pass changed anything.
// Its time is pass, which counts the passes of all the goroutine's loops.
type changeLog struct {
	pass        uint64
	heap        changes // by the time at which the memory was allocated, or 0 if that is long ago
	stack       changes // by depth
	written     []written
	fresh       [8]allocation
	allocations int
	held        uint64 // the sum of its locks' tenures
	steps       int
	sinceStep   int // passes
	readClockAt uint64
	slept       int64
	spin        spin
}

// A spin describes a pass that changed nothing.
type spin struct {
	began     index
	steps     int
	slept     int64
	readClock bool
	revived   bool
}

// A mark is the state at the start of a pass. It lives in the loop's frame, as eight words.
type mark struct {
	pass, locals   uint64
	event, wroteAt index
	steps          int
	slept          int64
}

type allocation struct {
	address, size uintptr
	pass          uint64
}

// written is memory that is about to be written, perhaps with what it holds already.
type written struct {
	at, size uintptr // an address, or a depth in the stack, which can move
	onStack  bool
	hash     uint64
}

// changes keeps, for any time, the least key that has changed since.
type changes []struct{ pass, key uint64 }

func (c *changes) add(pass, key uint64) {
	n := len(*c)
	for n > 0 && (*c)[n-1].key >= key {
		n--
	}
	*c = append((*c)[:n], struct{ pass, key uint64 }{pass, key})
}

func (c changes) below(key, since uint64) bool {
	for i := len(c) - 1; i >= 0 && c[i].pass >= since; i-- {
		if c[i].key < key {
			return true
		}
	}
	return false
}

func (t *thread) changed() { t.heap.add(t.pass, 0) }

//go:linkname somethingChanged fencebench.changed
func somethingChanged() { r.running.changed() }

// changedAt is no change to a pass that allocated the memory itself.
func (t *thread) changedAt(address uintptr) {
	var born uint64
	for _, a := range &t.fresh {
		if address-a.address < a.size {
			born = a.pass
		}
	}
	t.heap.add(t.pass, born)
}

//go:linkname allocated fencebench.allocated
func allocated(address, size uintptr) {
	t := r.running
	t.allocations++
	t.fresh[t.allocations%len(t.fresh)] = allocation{address, size, t.pass}
	if r.subtests > 0 || size > 1<<20 || t.allocations%1024 == 0 {
		enter()
		r.noteAllocation(address, size)
		r.checkLimits()
		leave()
	}
}

//go:linkname touchStack fencebench.touchStack
func touchStack(depth, size uintptr) {
	enter().willWrite(depth, size, true)
	leave()
}

func (t *thread) willWrite(at, size uintptr, onStack bool) {
	// Beyond these, a comparison would cost more than it is likely to gain.
	const mostWrites, mostBytes = 64, 512
	w := written{at: at, size: size, onStack: onStack}
	switch {
	case t.pass == 0:
	case len(t.written) < mostWrites && size <= mostBytes:
		w.hash = w.contents()
		t.written = append(t.written, w)
	default:
		t.noteChange(w)
	}
}

func (w written) contents() uint64 {
	if _, base := stackBounds(); w.onStack {
		return hash(0, pointer(base-w.at), w.size)
	}
	return hash(0, pointer(w.at), w.size)
}

func (t *thread) noteChange(w written) {
	if w.onStack {
		t.stack.add(t.pass, uint64(w.at))
	} else {
		t.changedAt(w.at)
	}
}

// settle finds out which plain writes changed anything, before another goroutine can write there.
func (t *thread) settle() {
	for _, w := range t.written {
		if w.contents() != w.hash {
			t.noteChange(w)
		}
	}
	t.written = t.written[:0]
}

// hash gives the same for a pointer into the stack before the stack moves and after.
func hash(h uint64, p unsafe.Pointer, size uintptr) uint64 {
	var at uintptr
	for ; at+8 <= size; at += 8 {
		lo, hi := stackBounds()
		v := *(*uintptr)(unsafe.Add(p, at))
		if lo <= v && v < hi {
			v = ^(hi - v)
		}
		h = mix(h, uint64(v))
	}
	for ; at < size; at++ {
		h = mix(h, uint64(*(*byte)(unsafe.Add(p, at))))
	}
	return h
}

// local adds the variable at a pointer to a hash.
//
//go:linkname local fencebench.local
func local(sum uint64, variable any) uint64 {
	if !modelled() {
		return 0
	}
	enter()
	sum = hash(sum, dataOf(variable), reflect.TypeOf(variable).Elem().Size())
	leave()
	return sum
}

// loop begins each pass of a loop. It gets a hash of the local variables that a pass may change.
//
//go:linkname loop fencebench.loop
func loop(m *mark, locals uint64) int { //nolint:unparam // a result lets the call stand in a loop's condition
	if !modelled() {
		return 0
	}
	t := enter()
	t.settle()
	state := mix(locals, t.held)
	same := m.pass != 0 && m.locals == state && m.event >= r.idleEvent &&
		!t.heap.below(m.pass, m.pass) && !t.stack.below(uint64(frameDepth()), m.pass)
	// After so many passes with no step, others get a turn: the loop may wait for a plain variable.
	const patience = 1 << 16
	if t.sinceStep++; same {
		t.idlePass(m)
	} else if t.sinceStep%patience == 0 {
		r.checkLimits()
		t.polite = true
		t.step(op{kind: wire.OpPause})
	}
	t.pass++
	*m = mark{t.pass, state, r.events, t.wroteAt, t.steps, t.slept}
	leave()
	return 0
}

// idlePass stops a goroutine whose next pass would be like its last, until another has done something.
func (t *thread) idlePass(m *mark) {
	readClock := t.readClockAt >= m.pass
	if half := r.idleAt + window/2; readClock && r.now < half && r.probing == nil {
		t.sleep(half - r.now) // so that a short deadline can pass while others are still at work
		return
	}
	t.spin = spin{began: m.event, steps: t.steps - m.steps, slept: t.slept - m.slept, readClock: readClock}
	t.wroteAt = m.wroteAt
	t.step(op{kind: wire.OpSpin})
}

func (t *thread) spinning() bool { return t.pending && t.kind == wire.OpSpin }

// roused reports whether a spinning goroutine should try again. In the complete search it never
// does: its pass conflicts with the write that it waits for, so another run has the write first.
func (t *thread) roused() bool {
	if r.model&wire.Wake != 0 {
		for _, other := range r.actors {
			if other.thread != t && other.wroteAt > t.spin.began {
				return true
			}
		}
	}
	return t.spin.revived
}

// stuck tries one more pass when nothing else can happen, and reports whether it was like the last.
func (r *run) stuck(t *thread) bool {
	r.probing = t
	traced, before := len(r.trace), t.spin
	defer func() { r.probing = nil }()
	r.step(&t.actor)
	for steps := 0; r.outcome == running && len(r.ready) == 0; {
		switch enabled := r.whoCanStep(); {
		case len(enabled) > 0 && enabled[len(enabled)-1] == t.flusher && enabled[0].thread == t:
			r.step(t.flusher)
		case len(enabled) == 0 && t.spinning():
			t.spin.slept, r.trace = before.slept, r.trace[:traced]
			return true
		case len(enabled) == 1 && enabled[0] == &t.actor && steps < before.steps:
			steps++
			r.step(&t.actor)
		default:
			return false
		}
	}
	return false
}
