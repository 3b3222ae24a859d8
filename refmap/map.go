package refmap

import (
	"iter"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

// A Map is a concurrent map that holds its values weakly or softly, and its keys strongly.
// The zero value is an empty weak map. A Map must not be copied after first use.
type Map[K comparable, V any] struct {
	core refcore.Map[K, V] // one pointer, which is nil until the first write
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
		blank refcore.Contents[K, V]
		m     Map[K, V]
	})
	soft.m.core.Soften(&soft.blank, maxAge)
	return &soft.m, nil
}

// Load returns k's value and true, or nil and false if k has none or its value
// has been collected. It takes no lock and does not allocate.
func (m *Map[K, V]) Load(k K) (*V, bool) { return m.core.Load(k) }

// Store sets k's value. Storing nil deletes k.
func (m *Map[K, V]) Store(k K, v *V) { m.core.Write(k, v, nil) }

// Swap sets k's value, and returns the value that k had and whether it had one. Swapping in nil deletes k.
func (m *Map[K, V]) Swap(k K, v *V) (previous *V, loaded bool) {
	m.core.Write(k, v, func(current *V) bool {
		previous = current
		return true
	})
	return previous, previous != nil
}

// CompareAndSwap sets k's value to next if it is the pointer old, and reports whether it did.
// As in [sync.Map], it fails if k has no value, even when old is nil: use [Map.LoadOrStore] for that.
// A nil next deletes k.
func (m *Map[K, V]) CompareAndSwap(k K, old, next *V) bool {
	return m.core.Write(k, next, func(current *V) bool { return current == old && old != nil })
}

// LoadOrStore returns k's value and true if it has one. Otherwise it stores v,
// unless v is nil, and returns v and false. Racing callers all get the same value.
func (m *Map[K, V]) LoadOrStore(k K, v *V) (*V, bool) {
	for {
		if existing, ok := m.Load(k); ok || v == nil {
			return existing, ok
		}
		if m.core.Write(k, v, func(current *V) bool { return current == nil }) {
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
	return m.core.Compute(k, f)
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
func (m *Map[K, V]) Len() int { return m.core.Len() }

// All visits the keys that have live values, in no particular order, and takes no lock.
// The map may be written meanwhile, by the loop's body too. No key is visited twice, and each
// comes with its value at that moment; a key that is there throughout is visited, and one that
// is added may be. A visit does not count as a use of a soft value.
func (m *Map[K, V]) All() iter.Seq2[K, *V] { return m.core.All }

// Clear removes every entry in one atomic step.
func (m *Map[K, V]) Clear() { m.core.Clear() }

// A map's code is compiled in the package that uses it, where the compiler can inline only those of
// refcore's helpers that were inlined here too. Without these two uses, a load takes twice as long.
var _, _ = (*Map[int, byte]).Load, (*Map[string, byte]).Load
