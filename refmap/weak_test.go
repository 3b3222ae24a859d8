package refmap_test

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

// This runs last, because the runtime never returns the memory of its records for so many values.
func TestHeapReturnsAfterAMillionValuesDie(t *testing.T) {
	if testing.Short() || raceDetector || strconv.IntSize == 32 {
		t.Skip("too slow under -short and -race and on 32-bit targets, where TestHeapReturnsWhenValuesDie checks a smaller map")
	}
	var m refmap.Map[int, value]
	before := gctest.LiveHeap()
	values := make([]*value, 1_000_000)
	for k := range values {
		values[k] = new(value)
		m.Store(k, values[k])
	}
	runtime.GC()
	growth := int64(gctest.Metric("/gc/heap/live:bytes")) - before
	runtime.KeepAlive(values)
	gctest.Until(t, "the entries leave", func() bool { return m.Len() == 0 })
	left := gctest.LiveHeap() - before
	t.Logf("%d bytes are left of a growth of %d", left, growth)
	if left > growth/100 {
		t.Error("over 1% is left")
	}
	runtime.KeepAlive(&m)
}
