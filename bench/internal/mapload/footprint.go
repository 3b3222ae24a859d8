package mapload

import (
	"math"
	"runtime"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

// BytesPerEntry returns what m adds to the live heap for each of size entries, apart from their keys' and values' own bytes.
// The runtime's records lie outside the heap, and are not counted: one for a weak pointer, and one for a cleanup.
func BytesPerEntry[K comparable](m Map[K], key func(int) K, size int) float64 {
	items := make([]Item[K], size)
	for i := range items {
		items[i] = Item[K]{key(i), new(Value)}
	}
	before := liveHeap()
	for _, item := range items {
		m.Store(item.key, item.value)
	}
	after := liveHeap()
	runtime.KeepAlive(items)
	runtime.KeepAlive(m)
	return (after - before) / float64(size)
}

// liveHeap collects until the heap stops falling, since maps that were dropped go only after their cleanups have run.
func liveHeap() float64 {
	for last := int64(math.MaxInt64); ; {
		live := gctest.LiveHeap()
		if live > last-1024 {
			return float64(live)
		}
		last = live
	}
}
