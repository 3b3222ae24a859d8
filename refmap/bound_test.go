package refmap_test

import (
	"flag"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

// Each load stores values that nobody keeps, and whose sizes the map cannot see.
func TestSoftMapsKeepTheirBoundWithoutALimit(t *testing.T) {
	if testing.Short() || strconv.IntSize == 32 {
		t.Skip("allocates gigabytes")
	}
	for name, load := range map[string]struct{ writers, maps, small, size int }{
		"small values and then large": {1, 1, 300_000, 64 << 10},
		"four writers of 4 MB":        {4, 1, 0, 4e6},
		"5,000 maps":                  {4, 5000, 0, 64 << 10},
		"5,000 maps of 4 MB":          {4, 5000, 0, 4e6},
	} {
		t.Run(name, func(t *testing.T) {
			setCollector(t, 100, math.MaxInt64)
			maps := make([]*refmap.Map[int, []byte], load.maps)
			for i := range maps {
				maps[i] = newSoft[[]byte](t)
				maps[i].Store(-1, new([]byte))
			}
			bound := 512<<20 + 4*uint64(gctest.LiveHeap())
			for k := range load.small {
				maps[0].Store(-k, new(make([]byte, 16)))
			}
			var stores atomic.Int64
			peaks := make([]uint64, load.writers)
			var writers sync.WaitGroup
			for w := range peaks {
				writers.Go(func() {
					for k := stores.Add(1); k*int64(load.size) < *boundBytes && peaks[w] <= bound; k = stores.Add(1) {
						maps[int(k)%len(maps)].Store(int(k), new(make([]byte, load.size)))
						peaks[w] = max(peaks[w], gctest.Metric("/gc/heap/live:bytes"))
					}
				})
			}
			writers.Wait()
			t.Logf("the live heap peaked at %d MiB and ended at %d, and the bound is %d", slices.Max(peaks)>>20, gctest.Metric("/gc/heap/live:bytes")>>20, bound>>20)
			if slices.Max(peaks) > bound {
				t.Fail()
			}
		})
	}
}

var boundBytes = flag.Int64("bound.bytes", 2<<30, "how much each load of TestSoftMapsKeepTheirBoundWithoutALimit stores")

func TestAProgramThatOutgrowsTheMarkIsHeldUpOnce(t *testing.T) {
	if testing.Short() || strconv.IntSize == 32 {
		t.Skip("allocates a gigabyte")
	}
	setCollector(t, 100, math.MaxInt64)
	m := newSoft[value](t, refmap.MaxAge(math.MaxInt))
	m.Store(0, new(value))
	ballast := make([]byte, 600<<20+4*gctest.LiveHeap())
	before := gctest.Metric("/gc/cycles/forced:gc-cycles")
	for k := range 20 {
		time.Sleep(time.Millisecond)
		m.Store(k, new(value))
	}
	if forced := gctest.Metric("/gc/cycles/forced:gc-cycles") - before; forced < 1 || forced > 4 {
		t.Errorf("%d collections were forced, want 1 to 4", forced)
	}
	gctest.Until(t, "the map holds values again", func() bool {
		fill(m, 100)
		gctest.Collect(2)
		return m.Len() == 100
	})
	runtime.KeepAlive(ballast)
}
