package engine

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A cell is the four or eight bytes of an atomic operation.
type cell struct {
	p       unsafe.Pointer
	size    uintptr
	objects [2]*object
}

func (t *thread) cell(p unsafe.Pointer, size uintptr) cell {
	c := cell{p: p, size: size}
	for i := range size / 4 {
		c.objects[i] = t.object(unsafe.Add(p, 4*i))
	}
	return c
}

func (c *cell) halves() []*object { return c.objects[:c.size/4] }

func (c *cell) load() uint64 {
	if c.size == 4 {
		return uint64(*(*uint32)(c.p))
	}
	return *(*uint64)(c.p)
}

func (c *cell) store(v uint64) {
	if c.size == 4 {
		*(*uint32)(c.p) = uint32(v)
	} else {
		*(*uint64)(c.p) = v
	}
}

// publish writes a value, and what a goroutine learns by loading it.
func (c *cell) publish(v uint64, knows clock) {
	c.store(v)
	for _, o := range c.halves() {
		o.released = knows
	}
}

func (a *actor) useCell(c *cell, m mode) {
	for _, o := range c.halves() {
		a.use(o, m)
	}
}

type ordering uint8

const (
	sequential ordering = iota
	release
	opaque
)

// weakOrder comes from varhandle, just before the atomic operation that it is about.
//
//go:linkname weakOrder fencebench.order
func weakOrder(isOpaque bool) {
	if modelled() {
		if r.running.ordering = release; isOpaque {
			r.running.ordering = opaque
		}
	}
}

// atomically does an operation of sync/atomic, and returns the cell's old value.
//
//go:linkname atomically fencebench.atomically
func atomically(verb string, p unsafe.Pointer, size uintptr, operand, expected uint64) uint64 {
	t := r.running
	ordering := t.ordering
	t.ordering = sequential
	_ = *(*byte)(p) // a nil cell panics here, as the user's own fault
	defer leave()
	enter()
	if uintptr(p)%4 != 0 {
		r.refuse("it uses a cell that is not aligned")
	}
	c := t.cell(p, size)
	mask := ^uint64(0) >> (64 - 8*size)
	operand, expected = operand&mask, expected&mask
	switch {
	case verb == "Load":
		return t.load(&c, ordering)
	case verb == "Store" && (ordering != sequential || t.weakens(&c)):
		t.storeLater(c, operand, ordering)
		return 0
	case verb == "CompareAndSwap":
		return t.compareAndSwap(c, expected, operand)
	}
	t.useCell(&c, write)
	t.step(op{kind: wire.OpUpdate, fence: true})
	old := c.load()
	switch verb {
	case "Store":
		t.note(wire.OpStore, c.objects[0]).number(operand)
		t.overwrite(&c, operand)
		return 0
	case "Add":
		operand = (old + operand) & mask
	case "And":
		operand &= old
	case "Or":
		operand |= old
	}
	t.note(wire.OpUpdate, c.objects[0]).number(old, operand)
	t.acquire(&c)
	t.overwrite(&c, operand)
	return old
}

func (t *thread) load(c *cell, ordering ordering) uint64 {
	t.useCell(c, read)
	t.step(op{kind: wire.OpLoad})
	if ordering != opaque {
		t.acquire(c)
	}
	t.access(uintptr(c.p), c.size, false, true)
	t.mayOvertake(c.objects[0])
	t.note(wire.OpLoad, c.objects[0]).number(c.load())
	return c.load()
}

// compareAndSwap is only a load to other goroutines when it fails, but it is a fence either way.
func (t *thread) compareAndSwap(c cell, expected, v uint64) uint64 {
	t.step(op{kind: wire.OpUpdate, fence: true, plan: func() {
		if c.load() == expected {
			t.useCell(&c, write)
		} else {
			t.useCell(&c, read)
		}
	}})
	t.acquire(&c)
	old := c.load()
	if old == expected {
		t.note(wire.OpUpdate, c.objects[0]).number(old, v)
		t.overwrite(&c, v)
	} else {
		t.note(wire.OpUpdate, c.objects[0]).number(old).outcome(wire.Refused)
		t.access(uintptr(c.p), c.size, false, true)
	}
	return old
}

// acquire learns from the store that a load reads, and from no other.
func (t *thread) acquire(c *cell) {
	for _, o := range c.halves() {
		if !t.buffers(o) {
			t.knows.join(o.released)
		}
	}
}

func (t *thread) overwrite(c *cell, v uint64) {
	t.access(uintptr(c.p), c.size, true, true)
	if c.load() != v {
		t.changedAt(uintptr(c.p))
	}
	c.publish(v, t.release())
}
