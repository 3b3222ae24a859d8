package refmap_test

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

func newSoft[V any](t *testing.T, opts ...refmap.Option) *refmap.Map[int, V] {
	t.Helper()
	m, err := refmap.New[int, V](append(opts, refmap.Soft())...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func setCollector(t *testing.T, percent int, limit int64) {
	oldPercent, oldLimit := debug.SetGCPercent(percent), debug.SetMemoryLimit(limit)
	t.Cleanup(func() {
		debug.SetGCPercent(oldPercent)
		debug.SetMemoryLimit(oldLimit)
		debug.FreeOSMemory()
	})
}

func TestSoftValueGoesWhenItAges(t *testing.T) {
	for age, opts := range map[int][]refmap.Option{16: nil, 3: {refmap.MaxAge(3)}} {
		setCollector(t, -1, math.MaxInt64) // so that the test's collections are the only ones
		m := newSoft[value](t, opts...)
		m.Clear() // must leave the map soft, before its first use and after
		m.Store(0, new(value))
		m.Clear()
		m.Store(1, new(value))
		m.LoadOrStore(2, new(value))
		if _, err := m.LoadOrCompute(3, func() (*value, error) { return new(value), nil }); err != nil {
			t.Fatal(err)
		}
		m.Store(4, new(value))
		collections := 0
		gctest.Until(t, "the unused values go", func() bool {
			if _, ok := m.Load(4); !ok {
				t.Fatal("a value in use was collected")
			}
			for range m.All() { //nolint:revive // a visit is no use, and must not keep the others
			}
			if collections++; collections <= age && m.Len() != 4 {
				t.Fatalf("with MaxAge %d, %d of 4 values are left after %d collections", age, m.Len(), collections)
			}
			return m.Len() == 1
		})
		if collections > 2*(age+3) {
			t.Errorf("with MaxAge %d, the values took %d collections to go", age, collections)
		}
	}
}

func TestLoadTakesHoldOfAnAgedValueAgain(t *testing.T) {
	setCollector(t, -1, math.MaxInt64)
	m := newSoft[value](t, refmap.MaxAge(3))
	v := new(value)
	m.Store(1, v)
	gctest.Collect(12)
	m.Load(1)
	runtime.KeepAlive(v)
	if gctest.Collect(3); m.Len() != 1 {
		t.Fatal("the value was collected just after a use")
	}
	gctest.Until(t, "it ages again", func() bool { return m.Len() == 0 })
}

func TestSoftMapLetsGoOfRemovedValuesAtOnce(t *testing.T) {
	m := newSoft[value](t, refmap.MaxAge(math.MaxInt))
	for name, remove := range map[string]func(){
		"Delete":        func() { m.Delete(1) },
		"Store":         func() { m.Store(1, new(value)) },
		"Clear":         m.Clear,
		"Swap":          func() { m.Swap(1, new(value)) },
		"LoadAndDelete": func() { m.LoadAndDelete(1) },
	} {
		v := new(value)
		m.Store(1, v)
		ref := weak.Make(v)
		if gctest.Collect(3); ref.Value() == nil {
			t.Fatal("the value was not held")
		}
		remove()
		gctest.Until(t, "the value goes after "+name, func() bool { return ref.Value() == nil })
	}
	runtime.KeepAlive(m)
}

const blockSize = 128 << 10

type block [blockSize]byte

// inUse is what the runtime counts against its limit.
func inUse() int64 {
	return int64(gctest.Metric("/memory/classes/total:bytes") - gctest.Metric("/memory/classes/heap/released:bytes"))
}

// feed stores blocks that total the given bytes, uses a hot key now and then, and returns the median and peak of memory.
func feed(t *testing.T, m *refmap.Map[int, block], bytes int64) (median, peak int64) {
	const hot = -1
	var samples []int64
	m.Store(hot, new(block))
	for k := range int(bytes / blockSize) {
		m.Store(k, new(block))
		m.Load(k) // so that the hot key is not the only one ever loaded
		if k%16 != 0 {
			continue
		}
		if _, ok := m.Load(hot); !ok {
			t.Fatalf("the hot key was lost after %d stores", k)
		}
		samples = append(samples, inUse())
	}
	slices.Sort(samples)
	return samples[len(samples)/2], slices.Max(samples)
}

func TestSoftMapStaysNearTheMemoryLimit(t *testing.T) {
	const limit = 96 << 20
	for _, c := range []struct {
		name           string
		percent, procs int
	}{{"GOGC=100", 100, 2}, {"GOGC=off", -1, 2}, {"GOMAXPROCS=1", 100, 1}} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("allocates a gigabyte")
			}
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(c.procs))
			debug.FreeOSMemory()
			own := inUse() // mostly the runtime's records of earlier tests, which it never returns
			setCollector(t, c.percent, own+limit)
			m := newSoft[block](t, refmap.MaxAge(math.MaxInt)) // so that only pressure can help
			median, peak := feed(t, m, 10*(own+limit))
			gctest.Collect(2)
			t.Logf("median %d MiB and peak %d under a limit of %d, with %d MiB held at the end", median>>20, peak>>20, (own+limit)>>20, m.Len()*blockSize>>20)
			if median > (own+limit)*11/10 || peak > (own+limit)*3/2 {
				t.Error("memory did not stay near the limit")
			}
			if m.Len()*blockSize < limit/10 {
				t.Error("the map holds too little to be of use")
			}
		})
	}
}

func TestStoresForceFewCollectionsInAProgramThatIsPastItsLimit(t *testing.T) {
	m, ballast := newSoft[value](t), make([]byte, 64<<20)
	defer runtime.KeepAlive(ballast)
	// The runtime may begin all four itself, and then none counts as forced.
	for range 20 {
		setCollector(t, 100, math.MaxInt64)
		values := fill(m, 10_000)
		setCollector(t, 100, 32<<20)
		before := gctest.Metric("/gc/cycles/forced:gc-cycles")
		for range 20 {
			time.Sleep(time.Millisecond)
			m.Store(0, values[0])
		}
		if forced := gctest.Metric("/gc/cycles/forced:gc-cycles") - before; forced > 4 {
			t.Fatalf("%d collections were forced, want at most 4", forced)
		} else if forced > 0 {
			return
		}
	}
	t.Error("no collection was forced")
}

func TestIdleSoftMapYieldsToTheProgram(t *testing.T) {
	m := newSoft[value](t, refmap.MaxAge(math.MaxInt))
	fill := func() {
		for k := range 1000 {
			m.Store(k, new(value))
		}
	}
	fill()
	debug.FreeOSMemory()
	setCollector(t, 100, inUse()+64<<20)
	ballast := make([]byte, 60<<20)
	gctest.Until(t, "the map lets go", func() bool { return m.Len() <= 1 })
	runtime.KeepAlive(ballast)

	gctest.Collect(4)
	fill()
	if gctest.Collect(4); m.Len() != 1000 {
		t.Errorf("with room again, the map holds %d of 1000 values", m.Len())
	}
}

// Go lowers GOMAXPROCS by itself when a container's limit falls, and then loses the cleanups
// that a processor had queued when it went away.
func TestMapsAgeAfterGOMAXPROCSFalls(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m := newSoft[value](t, refmap.MaxAge(1))
	m.Store(0, new(value))
	var garbage [4][]*value
	for try := range 40 {
		runtime.GOMAXPROCS(len(garbage))
		var allocators sync.WaitGroup
		for a := range garbage {
			allocators.Go(func() {
				garbage[a] = make([]*value, 10_000)
				for i := range 100_000 {
					garbage[a][i%10_000] = new(value)
				}
			})
		}
		time.Sleep(time.Duration(try%8) * time.Millisecond)
		runtime.GOMAXPROCS(1)
		allocators.Wait()
		v := new(value)
		m.Store(1, v)
		awaitDeath(t, "an idle map's value", weak.Make(v))
	}
	runtime.KeepAlive(m)
}
