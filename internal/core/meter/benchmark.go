package meter

import (
	"reflect"
	"runtime"
	"testing"
	"time"
)

// shortestWait is the least time that a benchmark waits for a free core, however short its -benchtime.
const shortestWait = 20 * time.Millisecond

// Benchmark performs b.N operations in slices and reports their cost. It returns that cost,
// and why it is not in exact cycles if the cause is other than a shared core.
func Benchmark(b *testing.B, step func(n int)) (r Reading, why string) {
	in := calibrated()
	if in.unavailable != "" {
		b.ResetTimer()
		step(b.N)
		b.StopTimer()
		return Reading{Nanos: float64(b.Elapsed()) / float64(b.N), Ops: b.N}, "cycles are not counted: " + in.unavailable
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	s := newSeries(step, keptSlices)
	var w waiter
	allocatedBefore := allocated()

	// Package testing sees exactly b.N operations, so its counts of allocations are right.
	b.ResetTimer()
	b.StartTimer()
	for p := in.probe(); s.ops < b.N; {
		p = s.slice(in, p, min(s.size, b.N-s.ops))
		w.note(p)
	}
	b.StopTimer()

	wait := max(shortestWait, b.Elapsed())
	deadline := time.Now().Add(wait)
	// A step that would fill most of the wait is not repeated.
	for p := in.probe(); s.all.count == 0 || !s.settled(Slices) && 2*s.shortest < float64(wait) && time.Now().Before(deadline); {
		p = s.slice(in, p, s.size)
		w.note(p)
	}

	// A byte for each operation shows in B/op. The floor leaves out what the runtime allocates for itself.
	if allocated()-allocatedBefore >= uint64(max(s.ops, 16<<10)) {
		r = Reading{Nanos: s.spent / float64(s.ops), Ops: s.ops}
		why = "cycles are not counted: the step allocates, and a median of slices would hide its collections, so ns/op is the mean"
	} else {
		r = s.reading()
		b.ReportMetric(r.Cycles, r.Unit())
		if s.tooLong() {
			why = "the cycles count as shared: one operation takes over " + LongestSlice.String() + ", too long to tell that the core stayed free"
		}
	}
	b.ReportMetric(r.Nanos, "ns/op")
	// Package testing would divide the count of b.SetBytes by a time that includes the probes, and has no getter for it.
	if bytes := reflect.ValueOf(b).Elem().FieldByName("bytes"); bytes.CanInt() && bytes.Int() > 0 {
		b.ReportMetric(1e3*float64(bytes.Int())/r.Nanos, "MB/s")
	}
	return r, why
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
