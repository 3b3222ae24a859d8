package refmap

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	shardBits = 5
	shards    = 1 << shardBits
)

// A table is one shard's array of slots. It takes any number of readers, and the writer that holds the shard's lock.
type table[K comparable, V any] struct {
	slots
	*shard[K, V]
}

// A shard outlasts its tables. It has a cache line to itself, which readers never touch.
type shard[K comparable, V any] struct {
	mu      sync.Mutex
	count   atomic.Int64 // of entries, dead ones included
	used    int          // slots that are not free: the entries and the tombstones
	strayed int          // the distances from home of the slots used since the last rehash
	flights flights[K, V]
	_       [24]byte
}

// A table is rehashed when half of its slots are used, into one that is 30% full.
func (t *table[K, V]) full() bool { return t.used >= int(t.n/2) }
func slotsFor(entries int) int    { return entries*10/3 + 4 }

// crowded reports whether probes have been about three times as long as chance would make them.
func (t *table[K, V]) crowded() bool { return t.strayed > int(t.n/2)+16 }

// find returns k's slot and its ref, or nil and a tombstone if k has no entry.
func (c *contents[K, V]) find(t *table[K, V], k K, hash uint64) (*slot, ref) {
	if t == nil {
		return nil, tombstone
	}
	for s := range t.matching(hash) {
		var box unsafe.Pointer
		if c.boxed() {
			if box = s.loadBox(); box == nil || *(*K)(box) != k {
				continue
			}
		}
		if r := s.loadRef(); r != tombstone && (box == nil || s.loadBox() == box) {
			return s, r
		}
	}
	return nil, tombstone
}

// keysAt appends the keys that have s's hash, unless s is not the first slot with that hash.
// A boxed key that is deleted and stored again may move among those slots, so they are read together.
func (c *contents[K, V]) keysAt(keys []K, t *table[K, V], s *slot) []K {
	if !c.boxed() {
		return append(keys, integerOf[K](s.hash))
	}
	first := true
	for other := range t.matching(s.hash) {
		if first && other != s {
			break
		}
		first = false
		if k := (*K)(other.loadBox()); k != nil && !slices.Contains(keys, *k) {
			keys = append(keys, *k)
		}
	}
	return keys
}

func (c *contents[K, V]) tableOf(hash uint64) *atomic.Pointer[table[K, V]] {
	return &c.tables[hash>>(64-shardBits)]
}

// lock locks the shard whose table is in cell, which it makes at its first use, and returns the table.
func (c *contents[K, V]) lock(cell *atomic.Pointer[table[K, V]]) *table[K, V] {
	if cell.Load() == nil {
		cell.CompareAndSwap(nil, &table[K, V]{newSlots(slotsFor(0), c.boxed(), c.firstMultiplier()), new(shard[K, V])})
	}
	cell.Load().mu.Lock()
	return cell.Load()
}

// The methods below need the shard's lock.

// insert adds a key that has no entry. The ref goes in last, and so publishes the entry.
func (c *contents[K, V]) insert(t *table[K, V], k K, hash uint64, r ref) {
	if t.full() || t.crowded() {
		c.purge(t)
		t = c.rehash(t)
		c.tableOf(hash).Store(t)
	}
	s, distance := t.vacancy(hash)
	if s.loadRef() == free {
		s.hash = hash
		t.used++
		t.strayed += distance
	}
	if c.boxed() {
		atomic.StorePointer(s.box(), c.newBox(k))
	}
	s.swapRef(r)
	t.count.Add(1)
}

// remove turns an entry into a tombstone.
func (c *contents[K, V]) remove(t *table[K, V], s *slot) {
	c.retire(s.swapRef(tombstone))
	if c.boxed() {
		atomic.StorePointer(s.box(), nil)
	}
	t.count.Add(-1)
}

// purge removes the entries whose values have been collected.
func (c *contents[K, V]) purge(t *table[K, V]) {
	for s := range t.entries {
		if s.loadRef().dead() {
			c.remove(t, s)
		}
	}
}

// rehash returns a copy of t that fits its entries. Any one multiplier crowds some sets of keys
// together, and an attacker could choose those, so a multiplier that does badly gives way to a random one.
func (c *contents[K, V]) rehash(t *table[K, V]) *table[K, V] {
	multiplier, redraw := t.multiplier, t.crowded()
	t.used, t.strayed = int(t.count.Load()), 0
	// The limit rises, because no multiplier can part keys that have one hash.
	for limit := t.used/2 + 8; ; limit, redraw = 2*limit, true {
		if redraw {
			multiplier = rand.Uint64() | 1
		}
		if next := newSlots(slotsFor(t.used), c.boxed(), multiplier); next.fill(&t.slots, limit) {
			return &table[K, V]{next, t.shard}
		}
	}
}

// shrink rehashes the table in cell if it is mostly empty.
func (c *contents[K, V]) shrink(cell *atomic.Pointer[table[K, V]]) {
	if t := cell.Load(); 3*slotsFor(int(t.count.Load())) <= int(t.n) {
		cell.Store(c.rehash(t))
	}
}
