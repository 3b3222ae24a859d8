package mapload

import (
	"math"
	"runtime"
	"runtime/metrics"
	"time"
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
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	for last := math.Inf(1); ; {
		runtime.GC()
		for metrics.Read(sample); sample[2].Value.Uint64() < sample[1].Value.Uint64(); metrics.Read(sample) {
			time.Sleep(100 * time.Microsecond)
		}
		live := float64(sample[0].Value.Uint64())
		if live > last-1024 {
			return live
		}
		last = live
	}
}
