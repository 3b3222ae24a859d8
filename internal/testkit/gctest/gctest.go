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

// Collect runs n collections, and after each waits for the finalizers and cleanups that it queued.
func Collect(n int) {
	for range n {
		runtime.GC()
		for _, kind := range []string{"finalizers", "cleanups"} {
			queued := Metric("/gc/" + kind + "/queued:" + kind)
			// The counts are approximate, hence the deadline.
			for deadline := time.Now().Add(5 * time.Second); Metric("/gc/"+kind+"/executed:"+kind) < queued && time.Now().Before(deadline); {
				time.Sleep(50 * time.Microsecond)
			}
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

// LiveHeap returns the bytes that are live once finalizers and cleanups have let go of what they held.
func LiveHeap() int64 {
	Collect(3)
	// The metric /gc/heap/live is now and then some per cent too high. What the sweep has left is exact.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// StallFinalizers occupies the runtime's finalizer goroutine.
func StallFinalizers() (resume func()) {
	stalled, gate := make(chan struct{}), make(chan struct{})
	runtime.SetFinalizer(new(*byte), func(**byte) { close(stalled); <-gate })
	runtime.GC()
	<-stalled
	return sync.OnceFunc(func() { close(gate) })
}
