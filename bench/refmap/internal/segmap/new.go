// Package segmap is a weak-value map in the shape of Spring's ConcurrentReferenceHashMap,
// so that its constructor can be timed with and without the fences of Spring 5.1.3.
//
// It loads, stores and purges dead entries. Its constructor builds what Spring's does:
// the map, an array of segments, and six objects for each segment.
package segmap

import (
	"math/bits"
	"sync"
)

// DefaultSegments is Spring's default. With its default capacity, each segment has one bucket.
const DefaultSegments = 16

// NewFenced returns an empty map, with two fences for each segment.
// The number of segments is rounded up to a power of two.
func NewFenced[K comparable, V any](segments int) *Map[K, V] {
	return build(segments, fencedSegment[K, V])
}

// NewUnfenced is NewFenced without the fences.
func NewUnfenced[K comparable, V any](segments int) *Map[K, V] {
	return build(segments, unfencedSegment[K, V])
}

func build[K comparable, V any](segments int, newSegment func() *segment[K, V]) *Map[K, V] {
	m := &Map[K, V]{segments: make([]*segment[K, V], ceilPowerOfTwo(segments))}
	for i := range m.segments {
		m.segments[i] = newSegment()
	}
	return m
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// fencedSegment makes Spring 5.1.3's two volatile stores.
//
//go:noinline
func fencedSegment[K comparable, V any]() *segment[K, V] {
	s := &segment[K, V]{lock: new(sync.Mutex)}
	s.count.Store(0)
	s.manager = newManager()
	s.references.Store(newTable[K, V](1))
	return s
}

// unfencedSegment is as safe: no other goroutine can see s yet.
//
//go:noinline
func unfencedSegment[K comparable, V any]() *segment[K, V] {
	s := &segment[K, V]{lock: new(sync.Mutex)}
	s.count.StorePlain(0)
	s.manager = newManager()
	s.references.StorePlain(newTable[K, V](1))
	return s
}

// RebuildFenced repeats NewFenced's stores to each segment, on the memory that m already has.
// The map must be empty, and in use by no other goroutine.
//
//go:noinline
func (m *Map[K, V]) RebuildFenced() {
	for i, s := range m.segments {
		lock, manager, references := s.lock, s.manager, s.references.Load()
		*s = segment[K, V]{lock: lock}
		s.count.Store(0)
		s.manager = manager
		s.references.Store(references)
		m.segments[i] = s
	}
}

// RebuildUnfenced is RebuildFenced without the fences.
// It is written out so that neither loop holds a call or a test of the mode.
//
//go:noinline
func (m *Map[K, V]) RebuildUnfenced() {
	for i, s := range m.segments {
		lock, manager, references := s.lock, s.manager, s.references.Load()
		*s = segment[K, V]{lock: lock}
		s.count.StorePlain(0)
		s.manager = manager
		s.references.StorePlain(references)
		m.segments[i] = s
	}
}
