package engine

import (
	"reflect"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A clock says, for each goroutine, how much of its past happened before this point.
type clock []uint32

func (c *clock) join(other clock) {
	for len(*c) < len(other) {
		*c = append(*c, 0)
	}
	for i, time := range other {
		(*c)[i] = max((*c)[i], time)
	}
}

func (c clock) covers(thread int, time uint32) bool { return thread < len(c) && time <= c[thread] }

// release returns what the goroutine knows, for another to acquire.
func (t *thread) release() clock {
	known := append(clock(nil), t.knows...)
	t.knows[t.number]++
	return known
}

// A word is what the run has done to eight aligned bytes.
type word struct {
	address   uintptr
	original  [8]byte
	objects   *[2]*object
	accesses  int32 // the first of a list
	writtenAt int32 // the era
	dirty     uint8 // the bytes to restore from original
}

// An access is one that a later one may race with.
type access struct {
	next          int32
	time          uint32
	thread        int16
	bytes         uint8
	write, atomic bool
}

// A shadow finds data races, and undoes a run's writes so that the next starts from the same memory.
type shadow struct {
	table    []int32 // open addressing, into words
	words    []word
	accesses []access
	traced   map[int32]entry
	maps     []func()
	touches  int
}

var memory shadow

func (m *shadow) slot(address uintptr) *int32 {
	for i := address * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		if slot := &m.table[i&uintptr(len(m.table)-1)]; *slot == 0 || m.words[*slot-1].address == address {
			return slot
		}
	}
}

// word returns a pointer that is good until the next call.
func (m *shadow) word(address uintptr) *word {
	if 2*len(m.words) >= len(m.table) {
		if len(m.words) >= wire.MaxTouched/8 {
			r.cut(wire.OutOfMemory)
		}
		m.table = make([]int32, max(256, 2*len(m.table)))
		for i := range m.words {
			*m.slot(m.words[i].address) = int32(i + 1)
		}
	}
	slot := m.slot(address &^ 7)
	if *slot == 0 {
		m.words = append(m.words, word{address: address &^ 7})
		*slot = int32(len(m.words))
	}
	return &m.words[*slot-1]
}

// object returns the one that stands for the four bytes at p.
func (t *thread) object(p unsafe.Pointer) *object {
	w := memory.word(uintptr(p))
	if w.objects == nil {
		w.objects = new([2]*object)
	}
	o := &w.objects[uintptr(p)/4%2]
	if *o == nil {
		*o = &object{state: (*uint32)(p), user: t}
	}
	(*o).shared = (*o).shared || (*o).user != t
	return *o
}

// save comes before a write to these bytes.
func (w *word) save(bytes uint8) {
	w.writtenAt = r.era
	copyBytes(&w.original, (*[8]byte)(pointer(w.address)), bytes&^w.dirty)
	w.dirty |= bytes
}

func copyBytes(to, from *[8]byte, bytes uint8) {
	if bytes == 0xff {
		*to = *from
		return
	}
	for i := 0; bytes != 0; i, bytes = i+1, bytes>>1 {
		if bytes&1 != 0 {
			to[i] = from[i]
		}
	}
}

func (m *shadow) undo() {
	for i := range m.words {
		w := &m.words[i]
		copyBytes((*[8]byte)(pointer(w.address)), &w.original, w.dirty)
	}
	for _, restore := range m.maps {
		restore()
	}
	clear(m.table)
	clear(m.words)
	m.words, m.accesses, m.maps, m.traced = m.words[:0], m.accesses[:0], nil, nil
}

// access ends the run if this use of memory races with an earlier one.
func (t *thread) access(address, size uintptr, write, atomic bool) {
	t.lastAccess = t.knows[t.number]
	for end := address + size; address < end; address = address&^7 + 8 {
		a := access{time: t.lastAccess, thread: int16(t.number), write: write, atomic: atomic}
		a.bytes = uint8(1<<min(end-address, 8)-1) << (address % 8)
		w := memory.word(address)
		if t.record(w, a); write {
			w.save(a.bytes)
		}
	}
}

func (t *thread) record(w *word, a access) {
	m, free := &memory, int32(0)
	for link := &w.accesses; *link != 0; {
		old := &m.accesses[*link-1]
		before := t.knows.covers(int(old.thread), old.time)
		if !before && old.bytes&a.bytes != 0 && (old.write || a.write) && (!old.atomic || !a.atomic) {
			if r.tracing {
				r.trace = append(r.trace, m.traced[*link], t.accessEntry(a))
			}
			r.fail(wire.Race, "")
		}
		// Whatever races with the old access would race with the new one too.
		if before && old.bytes&^a.bytes == 0 && (a.write || !old.write) && (old.atomic || !a.atomic) {
			free, *link = *link, old.next
		} else {
			link = &old.next
		}
	}
	if free == 0 {
		m.accesses = append(m.accesses, a)
		free = int32(len(m.accesses))
	}
	a.next, w.accesses = w.accesses, free
	m.accesses[free-1] = a
	if r.tracing {
		if m.traced == nil {
			m.traced = map[int32]entry{}
		}
		m.traced[free] = t.accessEntry(a)
	}
}

func (t *thread) accessEntry(a access) entry {
	e := entry{thread: t, op: wire.OpRead, stack: callers()}
	if a.write {
		e.op = wire.OpWrite
	}
	return e
}

// touch comes before each plain access to memory that is not on the goroutine's stack.
//
//go:linkname touch fencebench.touch
func touch(address, size uintptr, write bool) {
	if address < 4096 {
		return // a nil pointer, for which the access itself panics
	}
	if memory.touches++; memory.touches%(1<<16) == 0 {
		r.checkLimits()
	}
	r.running.access(address, size, write, false)
	if write {
		r.running.willWrite(address, size, false)
	}
}

//go:linkname cleared fencebench.cleared
func cleared(x any) {
	if !modelled() {
		return
	}
	if t := reflect.TypeOf(x); t != nil && t.Kind() == reflect.Slice {
		enter()
		size := t.Elem().Size()
		leave()
		s := *(*[]byte)(dataOf(x))
		report(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*size, true)
	}
}

// mapWrite comes before a change to a map. The runtime changes its insides unseen, so it is cloned.
//
//go:linkname mapWrite fencebench.mapWrite
func mapWrite(header unsafe.Pointer, size uintptr, typ unsafe.Pointer) {
	defer leave()
	t := enter()
	t.changed()
	address := uintptr(header)
	if lo, hi := stackBounds(); lo <= address && address < hi {
		return
	}
	if memory.word(address).dirty == 0 {
		clone := cloneMap(typ, pointer(address))
		memory.maps = append(memory.maps, func() { copy(bytesAt(pointer(address), size), bytesAt(clone, size)) })
	}
	t.access(address, 8, true, false)
}
