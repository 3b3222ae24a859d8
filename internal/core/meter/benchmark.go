package meter

import (
	"flag"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Benchmark measures step in place of a loop over b.N, and reports its cost. It returns that cost and,
// in the call whose result package testing prints, the reason if it is not in exact cycles.
func Benchmark(b *testing.B, step func(n int)) (r Reading, why string) {
	b.Helper()
	in := calibrated()
	if r.Why = in.unavailable; r.Why == "" {
		r = inSlices(b, in, step)
	}
	if r.Cycles == 0 {
		// One call is right for any step. A single operation has been timed in that way already.
		if r.Ops != 1 || b.N != 1 {
			b.ResetTimer()
			b.StartTimer()
			step(b.N)
			b.StopTimer()
			r.Ops += b.N
		}
		r.Nanos, why = float64(b.Elapsed())/float64(b.N), "cycles are not counted: "+r.Why
	} else {
		b.ReportMetric(r.Cycles, r.Unit())
		b.ReportMetric(r.Nanos, "ns/op")
		// Package testing would divide the count of b.SetBytes by a time that includes the probes, and has no getter for it.
		if bytes := reflect.ValueOf(b).Elem().FieldByName("bytes"); bytes.CanInt() && bytes.Int() > 0 {
			b.ReportMetric(1e3*float64(bytes.Int())/r.Nanos, "MB/s")
		}
		why = "the cycles are not exact: " + r.Why
	}
	if r.Why == "" || !lastCall(b) {
		return r, ""
	}
	return r, why
}

// lastCall reports whether package testing, which calls a benchmark with a growing b.N, will stop here.
func lastCall(b *testing.B) bool {
	benchtime := "1s"
	if f := flag.Lookup("test.benchtime"); f != nil {
		benchtime = f.Value.String()
	}
	if count, err := strconv.Atoi(strings.TrimSuffix(benchtime, "x")); err == nil {
		return b.N >= count
	}
	d, _ := time.ParseDuration(benchtime)
	return b.Elapsed() >= d || b.N >= 1e9
}

// inSlices returns no cycles, and why, if the step does not suit them.
func inSlices(b *testing.B, in *instrument, step func(n int)) Reading {
	b.Helper()
	runtime.GC() // one that the set-up began would pass for a busy goroutine
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	wanted, count := b.N, &b.N
	defer func() { *count = wanted }()
	// A step that loops over b.N, as RunParallel does, then performs n operations too.
	w := newWatch(b, in, func(n int) { *count = n; step(n) })

	b.ResetTimer()
	b.StartTimer()
	for start, look := time.Now(), lookEvery; w.ops < wanted; {
		w.slice()
		passed, why := time.Since(start), ""
		// Slices can cost an unsuitable step a thousand times its own time, so it is not left to finish them.
		switch {
		case b.Elapsed() < passed-clockStep():
			b.Fatal("the step stops or resets the timer, or calls b.Loop; do the set-up before cycles.Benchmark, which handles the timer itself")
		case w.slices == screeningSlices:
			why = w.unsuitable()
		case passed > look:
			why, look = w.elsewhere(), passed+lookEvery
		}
		if why != "" {
			return Reading{Why: why, Ops: w.ops}
		}
	}
	b.StopTimer()
	*count = wanted
	last := lastCall(b)

	wait := max(Settling, b.Elapsed())
	// A step that would fill most of the wait is not repeated.
	for start := time.Now(); w.all.count == 0 || last && !w.finished() && 2*w.shortest < float64(wait) && time.Since(start) < wait; {
		w.slice()
	}
	if last {
		if why := w.unsuitable(); why != "" {
			return Reading{Why: why, Ops: w.ops}
		}
	}
	return w.result()
}

// clockStep is how far package time may be from the clock of package testing.
func clockStep() time.Duration {
	if runtime.GOOS == "windows" {
		return 20 * time.Millisecond
	}
	return 0
}
