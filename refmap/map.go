package refmap

import (
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

// A Map is a concurrent map that holds its values weakly or softly, and its keys strongly.
// The zero value is an empty weak map. A Map must not be copied after first use.
type Map[K comparable, V any] struct {
	state atomic.Pointer[state[K, V]] // blank until the first write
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
		blank state[K, V]
		m     Map[K, V]
	})
	soft.blank.maxAge = maxAge
	soft.m.state.Store(&soft.blank)
	return &soft.m, nil
}

func (m *Map[K, V]) writable() *state[K, V] {
	for {
		s := m.state.Load()
		if !s.isBlank() {
			return s
		}
		m.state.CompareAndSwap(s, newState(s))
	}
}

// Load returns k's value and true, or nil and false if k has none or its value
// has been collected. It takes no lock and does not allocate.
func (m *Map[K, V]) Load(k K) (*V, bool) {
	s := m.state.Load()
	if s.isBlank() {
		checkHashable(k)
		return nil, false
	}
	// Nearly every hit is its home group's first candidate. That case is written out
	// here, with the integer hash, because the compiler inlines none of the general code.
	var hash uint64
	if word := (*uint64)(unsafe.Pointer(&k)); unsafe.Sizeof(k) == 8 && s.kind == integerKey {
		hash = mix(*word, *word, &s.secrets)
	} else {
		hash = s.hash(k)
	}
	g := s.table.Load().home(hash)
	g.overflow.Load() // starts the fetch of the group's second line
	if set := candidates(g.tags.Load(), tagOf(hash)); set != 0 {
		slot := &g.slots[firstSlot(set)]
		if e, ref := slot.entry.Load(), slot.value.Load(); e != nil && e.value == ref && e.key == k {
			if v := ref.Value(); v != nil {
				if e.pin != nil {
					s.keeper.Touch(e.pin, v)
				}
				return v, true
			}
		}
	}
	v := s.load(k, hash)
	return v, v != nil
}

// Store sets k's value. Storing nil deletes k.
func (m *Map[K, V]) Store(k K, v *V) {
	if v == nil {
		m.Delete(k)
		return
	}
	s := m.writable()
	if hash := s.hash(k); !refcore.Unequal(k) {
		s.store(k, hash, v, true)
	}
}

// LoadOrStore returns k's value and true if it has one. Otherwise it stores v,
// unless v is nil, and returns v and false. Racing callers all get the same value.
func (m *Map[K, V]) LoadOrStore(k K, v *V) (*V, bool) {
	if existing, ok := m.Load(k); ok || v == nil {
		return existing, ok
	}
	if refcore.Unequal(k) {
		return v, false
	}
	s := m.writable()
	if existing := s.store(k, s.hash(k), v, false); existing != nil {
		return existing, true
	}
	return v, false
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
	s := m.writable()
	return s.compute(k, s.hash(k), f)
}

// Delete removes k, if it is there.
func (m *Map[K, V]) Delete(k K) {
	if s := m.state.Load(); !s.isBlank() {
		s.delete(k, s.hash(k))
	} else {
		checkHashable(k)
	}
}

// Len returns the number of entries. It counts those whose values
// have been collected until the runtime runs their cleanups.
func (m *Map[K, V]) Len() int {
	if s := m.state.Load(); !s.isBlank() {
		return int(s.count.Load())
	}
	return 0
}

// All visits the keys that have live values, in no particular order, and takes no lock.
// The map may be written meanwhile, by the loop's body too. No key is visited twice, and each
// comes with its value at that moment; a key that is there throughout is visited, and one that
// is added may be. A visit does not count as a use of a soft value.
func (m *Map[K, V]) All() iter.Seq2[K, *V] {
	return func(yield func(K, *V) bool) {
		s := m.state.Load()
		if s.isBlank() {
			return
		}
		var keys []K
		groups := s.table.Load().groups
		for i := range groups {
			// A key that is deleted and stored again may change slots, but never its home group.
			keys = keys[:0]
			for e := range groups[i].entries() {
				if !slices.Contains(keys, e.key) {
					keys = append(keys, e.key)
				}
			}
			for _, k := range keys {
				if m.state.Load() != s {
					return
				}
				if _, v := s.peek(k, s.hash(k)); v != nil && !yield(k, v) {
					return
				}
			}
		}
	}
}

// Clear removes every entry in one atomic step.
func (m *Map[K, V]) Clear() {
	// A write that still holds the old state began before this, so it takes effect before it too.
	// If the swap fails, a racing Clear has done the work.
	if s := m.state.Load(); !s.isBlank() && m.state.CompareAndSwap(s, s.blank) {
		s.watcher.StopAll()
	}
}
