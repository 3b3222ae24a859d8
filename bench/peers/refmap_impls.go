package main

import (
	"runtime"
	"sync"
	"weak"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/refmap"
)

// mapPeers are the maps that do refmap's job: they hold weak pointers and remove the dead ones.
var mapPeers = []string{"syncmap", "xsync"}

func newMap[K comparable](impl string) mapload.Map[K] {
	switch impl {
	case "weak":
		return new(refmap.Map[K, mapload.Value])
	case "soft":
		m, _ := refmap.New[K, mapload.Value](refmap.Soft())
		return m
	case "syncmap":
		m := new(weakSyncMap[K])
		m.onDeath = m.remove
		return m
	case "xsync":
		m := &weakXsyncMap[K]{m: xsync.NewMap[K, watched]()}
		m.onDeath = m.remove
		return m
	case "xsyncleaky":
		return leakyXsyncMap[K]{xsync.NewMap[K, weak.Pointer[mapload.Value]]()}
	}
	panic("no map is named " + impl)
}

// A watched value has a cleanup that removes its entry, as package weak's authors advise for a cache.
// A store stops the cleanup of the entry that it replaces, or a long-lived value would collect them without end.
type watched struct {
	value   weak.Pointer[mapload.Value]
	cleanup runtime.Cleanup
}

type watchedKey[K comparable] struct {
	key   K
	value weak.Pointer[mapload.Value]
}

func watch[K comparable](k K, v *mapload.Value, remove func(watchedKey[K])) watched {
	p := weak.Make(v)
	return watched{p, runtime.AddCleanup(v, remove, watchedKey[K]{k, p})}
}

type weakSyncMap[K comparable] struct {
	m       sync.Map
	onDeath func(watchedKey[K]) // remove, bound once so that a store does not allocate a closure
}

func (c *weakSyncMap[K]) Load(k K) (*mapload.Value, bool) {
	e, ok := c.m.Load(k)
	if !ok {
		return nil, false
	}
	v := e.(watched).value.Value()
	return v, v != nil
}

func (c *weakSyncMap[K]) Store(k K, v *mapload.Value) {
	if old, ok := c.m.Swap(k, watch(k, v, c.onDeath)); ok {
		old.(watched).cleanup.Stop()
	}
	runtime.KeepAlive(v)
}

func (c *weakSyncMap[K]) remove(dead watchedKey[K]) {
	if e, ok := c.m.Load(dead.key); ok && e.(watched).value == dead.value {
		c.m.CompareAndDelete(dead.key, e)
	}
}

type weakXsyncMap[K comparable] struct {
	m       *xsync.Map[K, watched]
	onDeath func(watchedKey[K])
}

func (c *weakXsyncMap[K]) Load(k K) (*mapload.Value, bool) {
	e, _ := c.m.Load(k)
	v := e.value.Value()
	return v, v != nil
}

func (c *weakXsyncMap[K]) Store(k K, v *mapload.Value) {
	if old, ok := c.m.LoadAndStore(k, watch(k, v, c.onDeath)); ok {
		old.cleanup.Stop()
	}
	runtime.KeepAlive(v)
}

func (c *weakXsyncMap[K]) remove(dead watchedKey[K]) {
	c.m.Compute(dead.key, func(e watched, _ bool) (watched, xsync.ComputeOp) {
		if e.value == dead.value {
			return e, xsync.DeleteOp
		}
		return e, xsync.CancelOp
	})
}

// A leakyXsyncMap never removes a dead entry. It shows how much of the peers' cost is their cleanups.
type leakyXsyncMap[K comparable] struct {
	m *xsync.Map[K, weak.Pointer[mapload.Value]]
}

func (c leakyXsyncMap[K]) Load(k K) (*mapload.Value, bool) {
	p, _ := c.m.Load(k)
	v := p.Value()
	return v, v != nil
}

func (c leakyXsyncMap[K]) Store(k K, v *mapload.Value) { c.m.Store(k, weak.Make(v)) }
