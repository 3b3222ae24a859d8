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
	tidy    bool         // whether bringHome has nothing new to try
	flights flights[K, V]
	_       [16]byte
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
		t.tidy = t.tidy && distance == 0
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

// rehash returns a copy of t that fits its entries.
func (c *contents[K, V]) rehash(t *table[K, V]) *table[K, V] {
	return c.rehashInto(t, slotsFor(int(t.count.Load())), t.multiplier)
}

// rehashInto returns a copy of t with n slots. Any one multiplier crowds some sets of keys
// together, and an attacker could choose those, so a multiplier that does badly gives way to a random one.
func (c *contents[K, V]) rehashInto(t *table[K, V], n int, multiplier uint64) *table[K, V] {
	redraw := t.crowded()
	t.used, t.strayed, t.tidy = int(t.count.Load()), 0, false
	// The limit rises, because no multiplier can part keys that have one hash.
	for limit := t.used/2 + 8; ; limit, redraw = 2*limit, true {
		if redraw {
			multiplier = rand.Uint64() | 1
		}
		if next := newSlots(n, c.boxed(), multiplier); next.fill(&t.slots, limit) {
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

const (
	// smallShard is the most entries for which one multiplier does much better than another.
	// A map with more has left a core's caches, and its loads wait for memory instead.
	smallShard = 256
	// draws is the number of multipliers to try. Each costs a few cycles for each entry.
	draws = 64
)

// bringHome rehashes a small table with the multiplier that leaves the fewest entries away from home. By chance a fifth
// of them are, and the CPU mispredicts every load of those. The search is too slow for writers, so it follows a collection.
func (c *contents[K, V]) bringHome(cell *atomic.Pointer[table[K, V]]) {
	t := cell.Load()
	if t.tidy || t.count.Load() > smallShard {
		return
	}
	hashes := make([]uint64, 0, smallShard)
	for s := range t.entries {
		hashes = append(hashes, s.hash)
	}
	best, fewest := t.slots, t.sharedHomes(hashes)
	for i := 0; i < draws && fewest > 0; i++ {
		other := slots{n: t.n, multiplier: rand.Uint64() | 1}
		if shared := other.sharedHomes(hashes); shared < fewest {
			best, fewest = other, shared
		}
	}
	if best != t.slots {
		cell.Store(c.rehashInto(t, int(t.n), best.multiplier))
	}
	t.tidy = true
}

// sharedHomes counts the hashes whose home is that of an earlier one. The table must be small, and have been shrunk.
func (a *slots) sharedHomes(hashes []uint64) (shared int) {
	var taken [3 * (smallShard*10/3 + 4)]uint8
	for _, hash := range hashes {
		shared += int(taken[a.home(hash)])
		taken[a.home(hash)] = 1
	}
	return shared
}
