package refmap

import (
	"iter"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// A Map is a concurrent map that holds its values weakly or softly, and its keys strongly.
// The zero value is an empty weak map. A Map must not be copied after first use.
type Map[K comparable, V any] struct {
	contents atomic.Pointer[contents[K, V]] // blank until the first write
}

// New returns an empty map, which is weak unless [Soft] is among the options.
// It makes one small allocation, and leaves the rest to the first write.
func New[K comparable, V any](opts ...Option) (m *Map[K, V], err error) {
	if opts == nil { // in this form, New just fits the compiler's budget for inlining
		m = new(Map[K, V])
	} else {
		m, err = newWithOptions[K, V](opts)
	}
	return
}

func newWithOptions[K comparable, V any](opts []Option) (*Map[K, V], error) {
	maxAge, err := maxAgeOf(opts)
	if err != nil {
		return nil, err
	}
	if maxAge == 0 {
		return new(Map[K, V]), nil
	}
	soft := new(struct {
		blank contents[K, V]
		m     Map[K, V]
	})
	soft.blank.maxAge = maxAge
	soft.m.contents.Store(&soft.blank)
	return &soft.m, nil
}

// Store sets k's value. Storing nil deletes k.
func (m *Map[K, V]) Store(k K, v *V) { m.write(k, v, nil) }

// Swap sets k's value, and returns the value that k had and whether it had one. Swapping in nil deletes k.
func (m *Map[K, V]) Swap(k K, v *V) (previous *V, loaded bool) {
	m.write(k, v, func(current *V) bool {
		previous = current
		return true
	})
	return previous, previous != nil
}

// CompareAndSwap sets k's value to next if it is the pointer old, and reports whether it did.
// As in [sync.Map], it fails if k has no value, even when old is nil: use [Map.LoadOrStore] for that.
// A nil next deletes k.
func (m *Map[K, V]) CompareAndSwap(k K, old, next *V) bool {
	return m.write(k, next, func(current *V) bool { return current == old && old != nil })
}

// LoadOrStore returns k's value and true if it has one. Otherwise it stores v,
// unless v is nil, and returns v and false. Racing callers all get the same value.
func (m *Map[K, V]) LoadOrStore(k K, v *V) (*V, bool) {
	for {
		if existing, ok := m.Load(k); ok || v == nil {
			return existing, ok
		}
		if m.write(k, v, func(current *V) bool { return current == nil }) {
			return v, false
		}
	}
}

// LoadOrCompute returns k's value. If it has none, one of the racing callers runs f,
// with no lock held, and stores the result; the others wait for it and share its outcome.
//
//   - If f returns an error they all get nil and that error, and if it returns
//     a nil value they all get nil. Neither is stored, so a later call runs its own f.
//   - If f panics or calls [runtime.Goexit], only its own caller is affected. The others retry.
//   - If k is given a value while f runs, that value wins: the waiters get it
//     at once, and f's caller gets it when f returns without an error.
//   - If k is deleted or the map is cleared while f runs, the result goes to those
//     already waiting but is not stored, since it may be stale.
//
// f may use the map freely, except that computations which wait for themselves, by calling
// LoadOrCompute for their own key or for each other's, deadlock, as they would in [sync.Once].
func (m *Map[K, V]) LoadOrCompute(k K, f func() (*V, error)) (*V, error) {
	if v, ok := m.Load(k); ok {
		return v, nil
	}
	if unequal(k) {
		return outcome(f)
	}
	c := m.writable()
	return c.compute(k, c.hash(k), f)
}

// Delete removes k, if it is there.
func (m *Map[K, V]) Delete(k K) { m.Store(k, nil) }

// LoadAndDelete removes k, and returns the value that it had and whether it had one.
// Like Delete, it keeps a computation that is under way for k from storing its result.
func (m *Map[K, V]) LoadAndDelete(k K) (*V, bool) { return m.Swap(k, nil) }

// CompareAndDelete removes k if its value is the pointer old, and reports whether it did.
// It fails if k has no value, even when old is nil.
func (m *Map[K, V]) CompareAndDelete(k K, old *V) bool { return m.CompareAndSwap(k, old, nil) }

// Len returns the number of entries. It may count some whose values the latest collection took.
// The first call after a collection purges the map, and so takes time in proportion to its size.
func (m *Map[K, V]) Len() int {
	c := m.contents.Load()
	if c.isBlank() {
		return 0
	}
	// The listener may be late, or may not have heard of the latest collection.
	if cycle := gcwatch.Collections(); cycle != c.countedAt.Load() {
		c.purgeAll()
		c.countedAt.Store(cycle)
	}
	return c.count()
}

func (c *contents[K, V]) count() (n int) {
	for i := range c.tables {
		if t := c.tables[i].Load(); t != nil {
			n += int(t.count.Load())
		}
	}
	return n
}

// All visits the keys that have live values, in no particular order, and takes no lock.
// The map may be written meanwhile, by the loop's body too. No key is visited twice, and each
// comes with its value at that moment; a key that is there throughout is visited, and one that
// is added may be. A visit does not count as a use of a soft value.
func (m *Map[K, V]) All() iter.Seq2[K, *V] { return m.all }

func (m *Map[K, V]) all(yield func(K, *V) bool) {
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
				if v, r := c.peek(k, c.hash(k)); v != nil && !yield(k, valueOf[V](r, v)) {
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

// write gives k the value v, or deletes k if v is nil, and reports whether it did. If accept is
// not nil, it is first shown k's value, or nil, with a lock held, and may refuse the write.
// A key that is not equal to itself counts as written, but is not stored.
func (m *Map[K, V]) write(k K, v *V, accept func(current *V) bool) bool {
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

func (m *Map[K, V]) writable() *contents[K, V] {
	for {
		c := m.contents.Load()
		if !c.isBlank() {
			return c
		}
		m.contents.CompareAndSwap(c, newContents(c))
	}
}
