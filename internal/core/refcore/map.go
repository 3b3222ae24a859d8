package refcore

import (
	"sync/atomic"
	"unsafe"
)

// A Map is refmap.Map, whose documentation is the contract. The zero value is an empty weak map.
type Map[K comparable, V any] struct {
	contents atomic.Pointer[Contents[K, V]] // blank until the first write
}

// Soften makes a new map soft. The caller supplies zero Contents, so that both can share one allocation.
func (m *Map[K, V]) Soften(blank *Contents[K, V], maxAge int) {
	blank.maxAge = maxAge
	m.contents.Store(blank)
}

func (m *Map[K, V]) writable() *Contents[K, V] {
	for {
		c := m.contents.Load()
		if !c.isBlank() {
			return c
		}
		m.contents.CompareAndSwap(c, newContents(c))
	}
}

// Load returns k's value, if it is live.
//
// The compiler inlines none of the general code, and calls would be much of a load's cost. So the probe
// is written out here for each kind of key, and only the rare outcomes are left to loadSlowly.
func (m *Map[K, V]) Load(k K) (*V, bool) {
	c := m.contents.Load()
	if c == nil {
		return m.loadSlowly(k)
	}
	var r ref
	if unsafe.Sizeof(k) <= 8 && c.kind == integerKey {
		hash := hashInteger(k)
		t := c.tableOf(hash).Load()
		if t == nil {
			return nil, false
		}
		for i := t.home(hash); ; i = t.after(i) {
			s := (*slot)(unsafe.Add(t.first, i*inlineStride))
			if r = s.loadRef(); r.word == nil {
				return nil, false
			}
			if s.hash == hash {
				break
			}
		}
	} else {
		var hash, head, tail uint64
		text, short := (*string)(unsafe.Pointer(&k)), false
		switch isString := unsafe.Sizeof(k) == unsafe.Sizeof("") && c.kind == stringKey; {
		case isString && isShort(*text):
			short = true
			head, tail = ends(*text)
			hash = c.mix(head, tail) + uint64(len(*text))
		case isString:
			hash = c.hashString(*text)
		case c.maxAge == 0:
			hash = hashComparable(c.seed, k)
		default:
			return m.loadSlowly(k)
		}
		t := c.tableOf(hash).Load()
		if t == nil {
			return nil, false
		}
		var s *slot
		for i := t.home(hash); ; i = t.after(i) {
			if s = (*slot)(unsafe.Add(t.first, i*boxedStride)); s.loadRef().word == nil {
				return nil, false
			}
			if s.hash == hash {
				break
			}
		}
		box := s.loadBox()
		if r = s.loadRef(); box == nil || s.loadBox() != box {
			return m.loadSlowly(k)
		}
		if short {
			if stored := (*shortBox)(box); len(stored.key) != len(*text) || stored.head != head || stored.tail != tail {
				return m.loadSlowly(k)
			}
		} else if *(*K)(box) != k {
			return m.loadSlowly(k)
		}
	}
	if !r.isPin() {
		if v := r.weak().Value(); v != nil {
			return (*V)(unsafe.Pointer(v)), true
		}
	} else if v := r.pin().value.Load(); v != nil {
		if c.keeper != nil {
			c.keeper.touch(r.pin(), v)
		}
		return (*V)(unsafe.Pointer(v)), true
	}
	return m.loadSlowly(k)
}

func (m *Map[K, V]) loadSlowly(k K) (*V, bool) {
	c := m.contents.Load()
	if c.isBlank() {
		checkHashable(k)
		return nil, false
	}
	v := c.load(k, c.hash(k))
	return v, v != nil
}

// Write gives k the value v, or deletes k if v is nil, and reports whether it did. If accept is
// not nil, it is first shown k's value, or nil, with a lock held, and may refuse the write.
// A key that is not equal to itself counts as written, but is not stored.
func (m *Map[K, V]) Write(k K, v *V, accept func(current *V) bool) bool {
	c := m.contents.Load()
	if v == nil && c.isBlank() || unequal(k) {
		checkHashable(k)
		return accept == nil || accept(nil)
	}
	if c.isBlank() {
		c = m.writable()
	}
	return c.write(k, c.hash(k), v, accept)
}

// Compute returns k's value, which one of the racing callers computes if there is none.
func (m *Map[K, V]) Compute(k K, f func() (*V, error)) (*V, error) {
	if unequal(k) {
		return outcome(f)
	}
	c := m.writable()
	return c.compute(k, c.hash(k), f)
}

// Len returns the number of entries. The first call after a collection purges, since the
// Listener may be late or may not have heard of that collection.
func (m *Map[K, V]) Len() int {
	c := m.contents.Load()
	if c.isBlank() {
		return 0
	}
	if cycle := collections(); cycle != c.countedAt.Load() {
		c.purgeAll()
		c.countedAt.Store(cycle)
	}
	return c.count()
}

func (c *Contents[K, V]) count() (n int) {
	for i := range c.tables {
		if t := c.tables[i].Load(); t != nil {
			n += int(t.count.Load())
		}
	}
	return n
}

// All visits the keys that have live values.
func (m *Map[K, V]) All(yield func(K, *V) bool) {
	c := m.contents.Load()
	if c.isBlank() {
		return
	}
	var keys []K
	for i := range c.tables {
		t := c.tables[i].Load()
		for j := uintptr(0); t != nil && j < t.n; j++ {
			if t.at(j).loadRef() == free {
				continue
			}
			keys = c.keysAt(keys[:0], t, t.at(j))
			for _, k := range keys {
				if m.contents.Load() != c {
					return
				}
				if v, _ := c.peek(k, c.hash(k)); v != nil && !yield(k, v) {
					return
				}
			}
		}
	}
}

// Clear removes every entry in one atomic step.
func (m *Map[K, V]) Clear() {
	// A write that still holds the old contents began before this, so it takes effect before it too.
	// If the swap fails, a racing Clear has done the work.
	if c := m.contents.Load(); !c.isBlank() {
		m.contents.CompareAndSwap(c, c.blank)
	}
}
