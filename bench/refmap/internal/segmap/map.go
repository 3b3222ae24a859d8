package segmap

import (
	"hash/maphash"
	"weak"
)

// A Map holds its values weakly.
type Map[K comparable, V any] struct {
	segments []*segment[K, V]
}

var seed = maphash.MakeSeed()

// segmentOf uses the hash's top bits, and leaves the low ones to choose a bucket.
func (m *Map[K, V]) segmentOf(k K) (*segment[K, V], uint64) {
	hash := maphash.Comparable(seed, k)
	return m.segments[int(hash>>48)&(len(m.segments)-1)], hash
}

// Load returns k's value, if it is live.
func (m *Map[K, V]) Load(k K) (*V, bool) {
	s, hash := m.segmentOf(k)
	for dead := (*reference[K, V])(nil); ; {
		r := s.find(k, hash)
		if r == nil || r == dead {
			return nil, false
		}
		if v := r.value.Value(); v != nil {
			return v, true
		}
		dead = r // perhaps only because it has just been replaced, so look again
	}
}

// Store sets k's value, which must not be nil.
func (m *Map[K, V]) Store(k K, v *V) {
	s, hash := m.segmentOf(k)
	s.put(reference[K, V]{key: k, hash: hash, value: weak.Make(v)})
}
