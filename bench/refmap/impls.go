package refmap

import (
	"sync"
	"weak"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/bench/refmap/internal/segmap"
	"github.com/fencebench/fencebench/refmap"
)

type impl[K comparable] struct {
	name  string
	build func() mapload.Map[K]
}

// impls lists the maps that differ once they are built.
func impls[K comparable]() []impl[K] {
	return []impl[K]{
		{"fenced", func() mapload.Map[K] { return segmap.NewFenced[K, mapload.Value](segmap.DefaultSegments) }},
		{"lazy", func() mapload.Map[K] { return must(refmap.New[K, mapload.Value]()) }},
		{"lazysoft", func() mapload.Map[K] { return must(refmap.New[K, mapload.Value](refmap.Soft())) }},
		{"syncmap", func() mapload.Map[K] { return new(syncMap[K]) }},
		{"mutex", func() mapload.Map[K] { return &mutexMap[K]{m: map[K]weak.Pointer[mapload.Value]{}} }},
	}
}

func must[M any](m M, err error) M {
	if err != nil {
		panic(err)
	}
	return m
}

// The two maps below keep dead entries for ever, which spares their stores some work.
// Those in bench/peers remove them.

type syncMap[K comparable] struct{ m sync.Map }

func (c *syncMap[K]) Load(k K) (*mapload.Value, bool) {
	ref, ok := c.m.Load(k)
	if !ok {
		return nil, false
	}
	v := ref.(weak.Pointer[mapload.Value]).Value()
	return v, v != nil
}

func (c *syncMap[K]) Store(k K, v *mapload.Value) { c.m.Store(k, weak.Make(v)) }

type mutexMap[K comparable] struct {
	mu sync.RWMutex
	m  map[K]weak.Pointer[mapload.Value]
}

func (c *mutexMap[K]) Load(k K) (*mapload.Value, bool) {
	c.mu.RLock()
	ref := c.m[k]
	c.mu.RUnlock()
	v := ref.Value()
	return v, v != nil
}

func (c *mutexMap[K]) Store(k K, v *mapload.Value) {
	ref := weak.Make(v)
	c.mu.Lock()
	c.m[k] = ref
	c.mu.Unlock()
}
