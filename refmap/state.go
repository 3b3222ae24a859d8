package refmap

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

// A state is a map's contents from its first write until Clear. Only the Map and
// calls in progress hold it, so it dies with the Map wherever the Map is allocated.
//
// A blank state has only maxAge. It stands where an empty weak map has nil.
type state[K comparable, V any] struct {
	hasher[K]
	table  atomic.Pointer[table[K, V]]
	keeper *refcore.Keeper[V] // nil in a weak map
	blank  *state[K, V]       // what Clear goes back to
	maxAge int

	// Readers own the cache line above, and writers the one below.
	mu      sync.Mutex
	count   atomic.Int64
	flights refcore.Flights[K, V]
	watcher *refcore.Watcher
	_       [32]byte
}

func newState[K comparable, V any](blank *state[K, V]) *state[K, V] {
	s := &state[K, V]{hasher: newHasher[K](), blank: blank}
	s.table.Store(newTable[K, V](1))
	s.watcher = refcore.NewWatcher(s, (*state[K, V]).evict)
	if blank != nil {
		s.keeper = refcore.NewKeeper[V](blank.maxAge)
	}
	return s
}

func (s *state[K, V]) isBlank() bool { return s == nil || s.maxAge != 0 }

// peek returns k's entry and value, or nils, without counting a use.
func (s *state[K, V]) peek(k K, hash uint64) (*entry[K, V], *V) {
	var dead *entry[K, V]
	for {
		e := s.table.Load().find(k, hash)
		if e == nil || e == dead {
			return nil, nil
		}
		if v := e.value.Value(); v != nil {
			return e, v
		}
		dead = e // perhaps only because it has just been replaced, so look again
	}
}

func (s *state[K, V]) load(k K, hash uint64) *V {
	e, v := s.peek(k, hash)
	if v != nil && e.pin != nil {
		s.keeper.Touch(e.pin, v)
	}
	return v
}

// store maps k to v and returns nil; or, unless it may replace it, returns k's live value.
// The runtime's share of the work, which is most of it, is done outside the lock.
func (s *state[K, V]) store(k K, hash uint64, v *V, replace bool) (existing *V) {
	e := s.newEntry(k, hash, v)
	unwanted := e
	s.mu.Lock()
	if !replace {
		existing = s.load(k, hash)
	}
	if existing == nil {
		unwanted = s.put(e)
		s.flights.Settle(k, v)
	}
	s.mu.Unlock()
	runtime.KeepAlive(v)
	s.retire(unwanted)
	s.stored()
	return existing
}

func (s *state[K, V]) compute(k K, hash uint64, f func() (*V, error)) (*V, error) {
	defer s.stored()
	return s.flights.Do(refcore.Slot[K, V]{
		Key:   k,
		Lock:  &s.mu,
		Load:  func() *V { return s.load(k, hash) },
		Store: func(v *V) { s.retire(s.put(s.newEntry(k, hash, v))) },
	}, f)
}

func (s *state[K, V]) delete(k K, hash uint64) {
	s.mu.Lock()
	s.flights.Detach(k)
	e := s.table.Load().find(k, hash)
	if e != nil {
		s.remove(e.watch)
	}
	s.mu.Unlock()
	s.retire(e)
}

// evict runs when a value has died. It goes by the watch, not the key, and so spares a newer entry.
func (s *state[K, V]) evict(w *refcore.Watch) {
	s.mu.Lock()
	e := s.remove(w)
	s.mu.Unlock()
	s.retire(e)
}

func (s *state[K, V]) newEntry(k K, hash uint64, v *V) *entry[K, V] {
	e := &entry[K, V]{key: k}
	e.value, e.watch = refcore.Observe(s.watcher, v, hash)
	if s.keeper != nil {
		e.pin = new(refcore.Pin[V])
		s.keeper.Touch(e.pin, v)
	}
	return e
}

// retire lets go of what an entry, if there is one, still has once it is out of the table.
func (s *state[K, V]) retire(e *entry[K, V]) {
	if e == nil {
		return
	}
	e.watch.Stop()
	if e.pin != nil {
		s.keeper.Retire(e.pin)
	}
}

func (s *state[K, V]) stored() {
	if s.keeper != nil {
		s.keeper.Stored()
	}
}

// put returns the entry that e replaced, if any. Like remove and recount, it needs the lock.
func (s *state[K, V]) put(e *entry[K, V]) *entry[K, V] {
	t := s.table.Load()
	if old := t.find(e.key, e.watch.Hash); old != nil {
		g, i := t.locate(old.watch)
		return g.slots[i].swap(e)
	}
	t.insert(e)
	s.recount(+1)
	return nil
}

func (s *state[K, V]) remove(w *refcore.Watch) *entry[K, V] {
	e := s.table.Load().remove(w)
	if e != nil {
		s.recount(-1)
	}
	return e
}

func (s *state[K, V]) recount(change int64) {
	t := s.table.Load()
	if next := t.fitted(int(s.count.Add(change))); next != t {
		s.table.Store(next)
	}
}
