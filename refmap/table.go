package refmap

import (
	"iter"
	"math/bits"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

// An entry never changes once it is in a table.
type entry[K comparable, V any] struct {
	key   K
	value refcore.Ref[V]
	pin   *refcore.Pin[V] // nil in a weak map
	watch *refcore.Watch
}

const (
	slotsPerGroup = 7
	maxPerGroup   = 4 // the mean beyond which a table doubles

	lowBits  = 0x01_0101_0101_0101
	highBits = 0x80_8080_8080_8080
)

// A slot keeps a copy of its entry's weak pointer, so that a reader can fetch what that
// points to while it is still waiting for the entry. The copy counts only if the entry agrees.
type slot[K comparable, V any] struct {
	entry atomic.Pointer[entry[K, V]]
	value refcore.AtomicRef[V]
}

// swap puts e, which may be nil, in the slot, and returns the entry that was there.
func (s *slot[K, V]) swap(e *entry[K, V]) *entry[K, V] {
	var value refcore.Ref[V]
	if e != nil {
		value = e.value
	}
	s.value.Store(value)
	return s.entry.Swap(e)
}

// A group fills two cache lines. Byte i of tags holds seven bits of the hash of slot i's key, or 0.
// A tag is set before its slot and cleared after it, so the slot alone decides what a reader finds.
type group[K comparable, V any] struct {
	tags     atomic.Uint64
	slots    [slotsPerGroup]slot[K, V]
	overflow atomic.Pointer[group[K, V]]
}

// A table takes any number of readers and one writer. An entry stays in its slot, and
// a table that has been replaced stays as it was, so a reader never misses an entry in transit.
type table[K comparable, V any] struct {
	groups []group[K, V] // a power of two of them
}

func newTable[K comparable, V any](groups int) *table[K, V] {
	return &table[K, V]{make([]group[K, V], groups)}
}

func tagOf(hash uint64) uint64 { return hash>>57 | 0x80 }

// candidates sets the top bit of each byte of tags that equals tag, and rarely of the byte above one.
func candidates(tags, tag uint64) uint64 {
	diff := tags ^ tag*lowBits
	return (diff - lowBits) &^ diff & highBits
}

func firstSlot(set uint64) int { return bits.TrailingZeros64(set) / 8 }

func (t *table[K, V]) home(hash uint64) *group[K, V] {
	return &t.groups[hash&uint64(len(t.groups)-1)]
}

// find returns k's entry, or nil.
func (t *table[K, V]) find(k K, hash uint64) *entry[K, V] {
	for g := t.home(hash); g != nil; g = g.overflow.Load() {
		for set := candidates(g.tags.Load(), tagOf(hash)); set != 0; set &= set - 1 {
			if e := g.slots[firstSlot(set)].entry.Load(); e != nil && e.key == k {
				return e
			}
		}
	}
	return nil
}

// locate returns the place of the entry that w watches. The group is nil if that entry has left.
func (t *table[K, V]) locate(w *refcore.Watch) (*group[K, V], int) {
	for g := t.home(w.Hash); g != nil; g = g.overflow.Load() {
		for set := candidates(g.tags.Load(), tagOf(w.Hash)); set != 0; set &= set - 1 {
			if i := firstSlot(set); g.slots[i].entry.Load().watch == w {
				return g, i
			}
		}
	}
	return nil, 0
}

// insert adds an entry whose key is absent.
func (t *table[K, V]) insert(e *entry[K, V]) {
	for g := t.home(e.watch.Hash); ; g = g.overflow.Load() {
		tags := g.tags.Load()
		if free := ^tags & highBits; free != 0 {
			i := firstSlot(free)
			g.tags.Store(tags | tagOf(e.watch.Hash)<<(8*i))
			g.slots[i].swap(e)
			return
		}
		if g.overflow.Load() == nil {
			g.overflow.Store(new(group[K, V]))
		}
	}
}

// remove takes out and returns the entry that w watches, or nil if it has left.
func (t *table[K, V]) remove(w *refcore.Watch) *entry[K, V] {
	g, i := t.locate(w)
	if g == nil {
		return nil
	}
	e := g.slots[i].swap(nil)
	g.tags.Store(g.tags.Load() &^ (0xff << (8 * i)))
	if before := t.home(w.Hash); g != before && g.tags.Load() == 0 {
		for before.overflow.Load() != g {
			before = before.overflow.Load()
		}
		before.overflow.Store(g.overflow.Load())
	}
	return e
}

// fitted returns t, or a copy of a better size for its count of entries. It reads
// no weak pointer, which during a collection would keep every dead value alive.
func (t *table[K, V]) fitted(count int) *table[K, V] {
	groups := len(t.groups)
	switch {
	case count > groups*maxPerGroup:
		groups *= 2
	case count < groups/2:
		groups = max(groups/4, 1)
	default:
		return t
	}
	next := newTable[K, V](groups)
	for i := range t.groups {
		for e := range t.groups[i].entries() {
			next.insert(e)
		}
	}
	return next
}

// entries visits g and its overflow.
func (g *group[K, V]) entries() iter.Seq[*entry[K, V]] {
	return func(yield func(*entry[K, V]) bool) {
		for g := g; g != nil; g = g.overflow.Load() {
			for i := range g.slots {
				if e := g.slots[i].entry.Load(); e != nil && !yield(e) {
					return
				}
			}
		}
	}
}
