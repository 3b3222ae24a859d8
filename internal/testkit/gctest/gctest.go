// Package gctest helps tests that wait for the garbage collector.
package gctest

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"time"
)

// Metric reads one of the runtime's integer metrics.
func Metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Collect runs n collections, and after each waits for the cleanups that it queued.
func Collect(n int) {
	for range n {
		runtime.GC()
		queued := Metric("/gc/cleanups/queued:cleanups")
		// The counts are approximate, hence the deadline.
		for deadline := time.Now().Add(5 * time.Second); Metric("/gc/cleanups/executed:cleanups") < queued && time.Now().Before(deadline); {
			time.Sleep(50 * time.Microsecond)
		}
	}
}

// Until collects until done reports true, and fails the test if that takes 200 collections.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for range 200 {
		if Collect(1); done() {
			return
		}
	}
	t.Fatalf("after 200 collections, still waiting until %s", what)
}

// LiveHeap returns the bytes that are live once the cleanups have let go of what they held.
func LiveHeap() int64 {
	Collect(3)
	return int64(Metric("/gc/heap/live:bytes"))
}

// StallCleanups occupies the runtime's cleanup goroutines, of which it has a quarter of GOMAXPROCS.
func StallCleanups() (resume func()) {
	gate := make(chan struct{})
	for range max(runtime.GOMAXPROCS(0)/4, 1) {
		var stalled sync.WaitGroup
		stalled.Add(1)
		runtime.AddCleanup(new(*byte), func(struct{}) { stalled.Done(); <-gate }, struct{}{})
		runtime.GC()
		stalled.Wait()
	}
	return sync.OnceFunc(func() { close(gate) })
}
