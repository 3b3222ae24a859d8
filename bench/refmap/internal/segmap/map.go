package segmap

import (
	"iter"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

// A Map holds its values weakly. Each method keeps the contract of refmap.Map's.
type Map[K comparable, V any] struct {
	segments []*segment[K, V]
	// generation counts the calls of Clear, so that readers see every segment empty at once.
	generation atomic.Uint64
}

// segmentOf uses the hash's top bits, and leaves the low ones to choose a bucket.
func (m *Map[K, V]) segmentOf(k K) (*segment[K, V], uint64) {
	hash := refcore.Hash(seed, k)
	return m.segments[int(hash>>48)&(len(m.segments)-1)], hash
}

// Load returns k's value, if it is live.
func (m *Map[K, V]) Load(k K) (*V, bool) {
	s, hash := m.segmentOf(k)
	for r := s.find(k, hash); r != nil && r.generation == m.generation.Load(); {
		if v := r.value.Value(); v != nil {
			return v, true
		}
		dead := r // perhaps only because it has just been replaced
		if r = s.find(k, hash); r == dead {
			break
		}
	}
	return nil, false
}

// Store sets k's value, or deletes k if v is nil.
func (m *Map[K, V]) Store(k K, v *V) {
	if v == nil || refcore.Unequal(k) {
		m.Delete(k)
		return
	}
	s, hash := m.segmentOf(k)
	s.lock.Lock()
	defer s.lock.Unlock()
	s.put(k, hash, v, m.generation.Load())
}

// LoadOrStore returns k's value and true, or stores and returns v.
func (m *Map[K, V]) LoadOrStore(k K, v *V) (*V, bool) {
	s, hash := m.segmentOf(k)
	s.lock.Lock()
	defer s.lock.Unlock()
	if existing, ok := m.Load(k); ok {
		return existing, true
	}
	if v != nil && !refcore.Unequal(k) {
		s.put(k, hash, v, m.generation.Load())
	}
	return v, false
}

// LoadOrCompute returns k's value, which one of the racing callers computes if there is none.
func (m *Map[K, V]) LoadOrCompute(k K, f func() (*V, error)) (*V, error) {
	s, hash := m.segmentOf(k)
	return s.flights.Do(refcore.Slot[K, V]{
		Key:   k,
		Lock:  s.lock,
		Load:  func() *V { v, _ := m.Load(k); return v },
		Store: func(v *V) { s.put(k, hash, v, m.generation.Load()) },
	}, f)
}

// Delete removes k.
func (m *Map[K, V]) Delete(k K) {
	s, hash := m.segmentOf(k)
	s.lock.Lock()
	defer s.lock.Unlock()
	s.flights.Detach(k)
	if r := s.find(k, hash); r != nil {
		s.remove(r.watch)
	}
}

// Len adds up the segments' counts.
func (m *Map[K, V]) Len() int {
	n := 0
	for _, s := range m.segments {
		n += int(s.count.Load())
	}
	return n
}

// All visits the keys that have live values.
func (m *Map[K, V]) All() iter.Seq2[K, *V] {
	return func(yield func(K, *V) bool) {
		for _, s := range m.segments {
			buckets := s.references.Load().buckets
			for i := range buckets {
				for r := buckets[i].Load(); r != nil; r = r.next {
					if v, ok := m.Load(r.key); ok && !yield(r.key, v) {
						return
					}
				}
			}
		}
	}
}

// Clear removes every entry.
func (m *Map[K, V]) Clear() {
	for _, s := range m.segments {
		s.lock.Lock()
	}
	m.generation.Add(1)
	for _, s := range m.segments {
		s.clear()
		s.lock.Unlock()
	}
}
