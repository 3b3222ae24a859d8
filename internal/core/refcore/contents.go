package refcore

import (
	"sync/atomic"
	"unsafe"
	"weak"
)

// Contents are what a Map holds from its first write until Clear. Only the Map and calls in
// progress point to them, so they die with the Map wherever the Map is allocated.
//
// Blank contents have only maxAge. They stand where an empty weak map has nil.
type Contents[K comparable, V any] struct {
	hasher[K]
	keeper *keeper         // nil in a weak map
	blank  *Contents[K, V] // what Clear goes back to
	maxAge int
	tables [shards]atomic.Pointer[table[K, V]]

	listener  Listener
	countedAt atomic.Uint64 // the last collection after which Len purged
}

func newContents[K comparable, V any](blank *Contents[K, V]) *Contents[K, V] {
	c := &Contents[K, V]{hasher: newHasher[K](), blank: blank}
	if blank != nil {
		c.keeper = newKeeper(blank.maxAge)
	}
	c.listener.Listen(c.collected)
	return c
}

func (c *Contents[K, V]) isBlank() bool { return c == nil || c.maxAge != 0 }

// peek returns k's value, or nil, and its ref. It does not count as a use.
func (c *Contents[K, V]) peek(k K, hash uint64) (*V, ref) {
	for dead := tombstone; ; {
		_, r := c.find(c.tableOf(hash).Load(), k, hash)
		if r == tombstone || r == dead {
			return nil, r
		}
		if v := r.value(); v != nil {
			return (*V)(unsafe.Pointer(v)), r
		}
		dead = r // perhaps only because it has just been replaced, so look again
	}
}

func (c *Contents[K, V]) load(k K, hash uint64) *V {
	v, r := c.peek(k, hash)
	if v != nil && c.keeper != nil {
		c.keeper.touch(r.pin(), (*byte)(unsafe.Pointer(v)))
	}
	return v
}

// write gives k the value v, or deletes k if v is nil. If accept is not nil, it is shown k's
// value, or nil, and the write happens only if it agrees.
// Making the weak pointer is most of the work, and is done outside the lock.
func (c *Contents[K, V]) write(k K, hash uint64, v *V, accept func(*V) bool) (written bool) {
	r := c.newRef(v)
	t := c.lock(c.tableOf(hash))
	s, old := c.find(t, k, hash)
	if written = accept == nil || accept((*V)(unsafe.Pointer(old.value()))); !written {
		c.retire(r)
	} else if v != nil {
		c.put(t, s, k, hash, r)
		t.flights.settle(k, v)
	} else {
		t.flights.detach(k)
		if s != nil {
			c.remove(t, s)
			c.shrink(c.tableOf(hash))
		}
	}
	t.mu.Unlock()
	if v != nil {
		c.stored()
	}
	return written
}

// put needs the lock, and k's slot as find gave it.
func (c *Contents[K, V]) put(t *table[K, V], s *slot, k K, hash uint64, r ref) {
	if s == nil {
		c.insert(t, k, hash, r)
	} else {
		c.retire(s.swapRef(r))
	}
}

func (c *Contents[K, V]) newRef(value *V) ref {
	switch v := (*byte)(unsafe.Pointer(value)); {
	case v == nil:
		return tombstone
	case !collectable(v):
		return pinRef(permanentPin(v))
	case c.keeper == nil:
		return weakRef(weak.Make(v))
	default:
		p := &pin{weak: weak.Make(v)}
		c.keeper.touch(p, v)
		return pinRef(p)
	}
}

// retire lets go of a value that has left the table, or never entered it.
func (c *Contents[K, V]) retire(r ref) {
	if c.keeper != nil && r.isPin() {
		c.keeper.retire(r.pin())
	}
}

// stored must follow each store, with no lock held.
func (c *Contents[K, V]) stored() {
	if c.keeper != nil {
		c.keeper.stored()
	}
}

func (c *Contents[K, V]) collected() {
	if c.keeper != nil {
		c.keeper.collected()
	}
	c.purgeAll()
}

func (c *Contents[K, V]) purgeAll() {
	for i := range c.tables {
		if cell := &c.tables[i]; cell.Load() != nil {
			t := c.lock(cell)
			c.purge(t)
			c.shrink(cell)
			t.mu.Unlock()
		}
	}
}
