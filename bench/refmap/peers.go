package refmap

import (
	"sync"
	"weak"

	"github.com/fencebench/fencebench/bench/refmap/internal/segmap"
	"github.com/fencebench/fencebench/refmap"
)

// A refmapCache is a map under test. Every one is called through this interface.
type refmapCache[K comparable] interface {
	Load(K) (*refmapValue, bool)
	Store(K, *refmapValue)
}

type refmapImpl[K comparable] struct {
	name  string
	build func() refmapCache[K]
}

func refmapImpls[K comparable]() []refmapImpl[K] {
	return []refmapImpl[K]{
		{"fenced", func() refmapCache[K] { return refmapMust(segmap.NewFenced[K, refmapValue](segmap.DefaultSegments)) }},
		{"unfenced", func() refmapCache[K] { return refmapMust(segmap.NewUnfenced[K, refmapValue](segmap.DefaultSegments)) }},
		{"lazy", func() refmapCache[K] { return refmapMust(refmap.New[K, refmapValue]()) }},
		{"lazysoft", func() refmapCache[K] { return refmapMust(refmap.New[K, refmapValue](refmap.Soft())) }},
		{"syncmap", func() refmapCache[K] { return new(refmapSyncMap[K]) }},
		{"mutex", func() refmapCache[K] { return &refmapMutexMap[K]{m: map[K]weak.Pointer[refmapValue]{}} }},
	}
}

// The two peers attach no cleanup. That spares their stores the work, and they keep dead entries for ever.

type refmapSyncMap[K comparable] struct{ m sync.Map }

func (c *refmapSyncMap[K]) Load(k K) (*refmapValue, bool) {
	ref, ok := c.m.Load(k)
	if !ok {
		return nil, false
	}
	v := ref.(weak.Pointer[refmapValue]).Value()
	return v, v != nil
}

func (c *refmapSyncMap[K]) Store(k K, v *refmapValue) { c.m.Store(k, weak.Make(v)) }

type refmapMutexMap[K comparable] struct {
	mu sync.RWMutex
	m  map[K]weak.Pointer[refmapValue]
}

func (c *refmapMutexMap[K]) Load(k K) (*refmapValue, bool) {
	c.mu.RLock()
	ref := c.m[k]
	c.mu.RUnlock()
	v := ref.Value()
	return v, v != nil
}

func (c *refmapMutexMap[K]) Store(k K, v *refmapValue) {
	ref := weak.Make(v)
	c.mu.Lock()
	c.m[k] = ref
	c.mu.Unlock()
}
