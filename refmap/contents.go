package refmap

import (
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// # Layout
//
// The table uses lock striping: a key's hash chooses one of 32 shards, and each shard has its own
// mutex and its own array of slots. The array uses open addressing with linear probing, so a bucket
// is one slot: a search starts at the key's home slot, and walks right until it meets the key or a free slot.
//
//	Map ──> contents
//	        ┌────────────┐
//	        │ hasher     │     table            shard
//	        │ tables[0]  │     ┌────────────┐   ┌───────────────────────┐
//	        │ tables[1]  ├────>│ shard      ├──>│ mutex, count, flights │  writers only
//	        │ ...        │     │ multiplier │   └───────────────────────┘
//	        │ tables[31] │     │ slots      ├─┐
//	        └────────────┘     └────────────┘ │
//	   ┌──────────────────────────────────────┘
//	   v
//	   ┌──────┬───────┬───────────┬───────┬──────┬──────┬─────
//	   │ free │ entry │ tombstone │ entry │ free │ free │ ...     at most half are in use
//	   └──────┴───────┴───────────┴───────┴──────┴──────┴─────
//
// An integer key can be worked out from its hash, so its slot takes 16 bytes: four to a cache line.
// Any other key is boxed: the slot has a third word, which points to a copy of the key.
//
//	byte 0        8        16       24
//	     ┌────────┬────────┬╌╌╌╌╌╌╌╌┐
//	     │ hash   │ ref    │ box    ├╌╌> key
//	     └────────┴───┬────┴╌╌╌╌╌╌╌╌┘
//	                  ├──> the runtime's handle ╌╌> value    in a weak map
//	                  └──> pin ──> value                     in a soft map
//
// The ref is the value's weak pointer or, in a soft map, a pointer to a pin, which can hold the
// value strongly too. Removing an entry leaves a tombstone, so that searches still walk past it.
//
// # Readers
//
// A reader takes no lock, and its search has no fence. It reads a slot's key and then its ref, so it must
// know that the slot was not given to another key in between.
//
//   - A tombstone is reused only for the same hash. For an integer, that means the same key.
//   - Two boxed keys may have one hash, so a reader loads the box's address again after the ref. That
//     is free of the ABA problem, because the collector cannot reuse the address while the reader holds it.
//
// When half of the slots are in use, a writer rehashes the shard's live entries into a new
// array, which may be larger or smaller. The old array is left as it was for readers still in it.
//
// # Dead entries
//
// The runtime clears a weak pointer when its value is collected, and tells nobody. So a shard is
// purged of such entries at two moments: by the writer that is about to rehash it, which bounds the
// table however fast the writers run, and by a listener after a collection, which empties an idle map.

// contents are what a Map holds from its first write until Clear. Only the Map and calls in
// progress point to them, so they die with the Map wherever the Map is allocated.
//
// Blank contents have only maxAge. They stand where an empty weak map has nil.
type contents[K comparable, V any] struct {
	hasher[K]
	keeper *keeper         // nil in a weak map
	blank  *contents[K, V] // what Clear goes back to
	maxAge int
	tables [shards]atomic.Pointer[table[K, V]]

	listener  gcwatch.Listener
	countedAt atomic.Uint64 // the last collection after which Len purged
}

func newContents[K comparable, V any](blank *contents[K, V]) *contents[K, V] {
	c := &contents[K, V]{hasher: newHasher[K](), blank: blank}
	if blank != nil {
		c.keeper = newKeeper(blank.maxAge)
	}
	c.listener.Listen(c.collected)
	return c
}

func (c *contents[K, V]) isBlank() bool { return c == nil || c.maxAge != 0 }

// peek returns the target of k's ref, or nil, and the ref. It does not count as a use.
func (c *contents[K, V]) peek(k K, hash uint64) (*byte, ref) {
	for dead := tombstone; ; {
		_, r := c.find(c.tableOf(hash).Load(), k, hash)
		if r == tombstone || r == dead {
			return nil, r
		}
		if v := r.target(); v != nil {
			return v, r
		}
		dead = r // perhaps only because it has just been replaced, so look again
	}
}

func (c *contents[K, V]) load(k K, hash uint64) *V {
	v, r := c.peek(k, hash)
	if v != nil && c.keeper != nil {
		c.keeper.touch(r.pin(), v)
	}
	return valueOf[V](r, v)
}

// write gives k the value v, or deletes k if v is nil. If accept is not nil, it is shown k's
// value, or nil, and the write happens only if it agrees.
// Making the weak pointer is most of the work, and is done outside the lock.
func (c *contents[K, V]) write(k K, hash uint64, v *V, accept func(*V) bool) (written bool) {
	r := c.newRef(v)
	t := c.lock(c.tableOf(hash))
	s, old := c.find(t, k, hash)
	if written = accept == nil || accept(valueOf[V](old, old.target())); !written {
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
func (c *contents[K, V]) put(t *table[K, V], s *slot, k K, hash uint64, r ref) {
	if s == nil {
		c.insert(t, k, hash, r)
	} else {
		c.retire(s.swapRef(r))
	}
}

func (c *contents[K, V]) newRef(value *V) ref {
	switch v := (*byte)(unsafe.Pointer(value)); {
	case v == nil:
		return tombstone
	case unsafe.Sizeof(*value) == 0 && c.keeper != nil && unsafe.Pointer(v) == noSize:
		return standInRef(c.keeper.pin(&new([tinyBlock]byte)[0]))
	case !collectable(v):
		return pinRef(permanentPin(v))
	case c.keeper == nil:
		return weakRef(weak.Make(v))
	default:
		return pinRef(c.keeper.pin(v))
	}
}

// retire lets go of a value that has left the table, or never entered it.
func (c *contents[K, V]) retire(r ref) {
	if c.keeper != nil && r.isPin() {
		c.keeper.retire(r.pin())
	}
}

// stored must follow each store, with no lock held.
func (c *contents[K, V]) stored() {
	if c.keeper != nil {
		c.keeper.stored()
	}
}

func (c *contents[K, V]) collected() {
	if c.keeper != nil {
		c.keeper.collected()
	}
	c.purgeAll()
}

func (c *contents[K, V]) purgeAll() {
	for i := range c.tables {
		if cell := &c.tables[i]; cell.Load() != nil {
			t := c.lock(cell)
			c.purge(t)
			c.shrink(cell)
			c.bringHome(cell)
			t.mu.Unlock()
		}
	}
}
