package refmap_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

var global value

func TestNilValueMeansAbsence(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		if got, loaded := m.LoadOrStore(1, nil); got != nil || loaded {
			t.Errorf("LoadOrStore of nil = %p, %t on an empty map", got, loaded)
		}
		wantLen(t, m, 0)
		m.Store(1, &global)
		if got, loaded := m.LoadOrStore(1, nil); got != &global || !loaded {
			t.Errorf("LoadOrStore of nil = %p, %t; want the value stored", got, loaded)
		}
		m.Store(1, nil)
		wantLoad(t, m, 1, nil)
		wantLen(t, m, 0)
	})
}

func neverStored[K comparable](t *testing.T, v variant, k K) {
	m := build[K, value](v)
	m.Store(k, &global)
	if got, loaded := m.LoadOrStore(k, &global); got != &global || loaded {
		t.Errorf("LoadOrStore(%v) = %p, %t; want the value offered", k, got, loaded)
	}
	if got := must(m.LoadOrCompute(k, returning(&global, nil))); got != &global {
		t.Errorf("LoadOrCompute(%v) = %p, want the value computed", k, got)
	}
	if _, loaded := m.Swap(k, &global); loaded || m.CompareAndSwap(k, &global, &global) || m.CompareAndDelete(k, &global) {
		t.Errorf("%v was found", k)
	}
	wantLoad(t, m, k, nil)
	m.Delete(k)
	wantLen(t, m, 0)
}

func TestNaNKeyIsNeverStored(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		neverStored(t, v, math.NaN())
		neverStored[any](t, v, math.NaN())
		neverStored(t, v, struct{ x, y float64 }{1, math.NaN()})
	})
}

// wantDistinct checks that the keys, but for the last, are distinct, and that the last equals the first.
func wantDistinct[K comparable](t *testing.T, v variant, keys ...K) {
	t.Helper()
	m := build[K, value](v)
	values := make([]*value, len(keys))
	for i, k := range keys {
		values[i] = new(value)
		m.Store(k, values[i])
	}
	values[0] = values[len(keys)-1]
	wantLen(t, m, len(keys)-1)
	for i, k := range keys {
		wantLoad(t, m, k, values[i])
	}
}

func TestKeysCompareAsInBuiltInMap(t *testing.T) {
	type name string
	type pair struct {
		small int8
		any
	}
	long := strings.Repeat("long", 100)
	each(t, func(t *testing.T, v variant) {
		wantDistinct(t, v, 0, 1, math.Copysign(0, -1))
		wantDistinct(t, v, 0, 1, float32(math.Copysign(0, -1)))
		wantDistinct[int64](t, v, 1, 0, -1, 1<<32+1, 1)
		wantDistinct[uint32](t, v, 1, 0, 1<<31, 1)
		wantDistinct[int32](t, v, -1, 0, 1, -1)
		wantDistinct[int8](t, v, 1, 0, -1, 1)
		wantDistinct(t, v, struct{}{}, struct{}{})
		wantDistinct(t, v, long, "", "a", long[:16], long[:17], long[:128], strings.Clone(long))
		wantDistinct(t, v, "short", "", "s", name(strings.Clone("short")))
		wantDistinct[any](t, v, nil, 1, int8(1), "1", &global, nil)
		wantDistinct(t, v, pair{1, nil}, pair{2, nil}, pair{1, 1}, pair{1, nil})
	})
}

func TestUnhashableKeyPanicsAndHoldsNoLock(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[any, value](v)
		for _, bad := range []any{[]int{1}, [2]any{nil, func() {}}} {
			for name, call := range map[string]func(){
				"Load":             func() { m.Load(bad) },
				"Store":            func() { m.Store(bad, &global) },
				"LoadOrStore":      func() { m.LoadOrStore(bad, &global) },
				"LoadOrCompute":    func() { must(m.LoadOrCompute(bad, returning(&global, nil))) },
				"Swap":             func() { m.Swap(bad, &global) },
				"LoadAndDelete":    func() { m.LoadAndDelete(bad) },
				"CompareAndSwap":   func() { m.CompareAndSwap(bad, nil, &global) },
				"CompareAndDelete": func() { m.CompareAndDelete(bad, nil) },
				"Delete":           func() { m.Delete(bad) },
			} {
				m.Clear()
				if panicOf(call) == nil {
					t.Errorf("%s(%T) did not panic on an empty map", name, bad)
				}
				m.Store(1, &global)
				if panicOf(call) == nil {
					t.Errorf("%s(%T) did not panic", name, bad)
				}
				wantLen(t, m, 1)
			}
		}
	})
}

func staysUntilDeleted[V any](t *testing.T, v variant, immortal *V) {
	m := build[int, V](v)
	m.Store(1, immortal)
	wantLen(t, m, 1)
	gctest.Collect(5)
	if got, ok := m.Load(1); got != immortal || !ok {
		t.Errorf("a pointer to %T was collected", *new(V))
	}
	if wantLen(t, m, 1); !m.CompareAndDelete(1, immortal) {
		t.Errorf("a pointer to %T was not deleted", *new(V))
	}
	wantLoad(t, m, 1, nil)
	wantLen(t, m, 0)
}

func TestValuesOutsideTheHeapStay(t *testing.T) {
	staysUntilDeleted(t, "weak", new(struct{}))
	each(t, func(t *testing.T, v variant) {
		fill(build[int, value](v), 1) // so that the map has seen where the heap is
		staysUntilDeleted(t, v, &global)
		staysUntilDeleted(t, v, runtime.FuncForPC(reflect.ValueOf(runtime.Gosched).Pointer()))
		staysUntilDeleted(t, v, unsafe.StringData("a constant is in read-only memory"))
	})
}

func TestMappedMemoryStays(t *testing.T) {
	mapped := must(mmap.MapRegion(nil, 4096, mmap.RDWR, mmap.ANON, 0))
	t.Cleanup(func() { _ = mapped.Unmap() })
	each(t, func(t *testing.T, v variant) { staysUntilDeleted(t, v, &mapped[8]) })
}

func TestInteriorPointerLivesWithItsAllocation(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		whole := new([3]value)
		for i := range whole {
			whole[i].id = i
			m.Store(i, &whole[i])
		}
		m.Delete(0)
		first := &whole[0]
		gctest.Collect(5)
		if got, ok := m.Load(2); !ok || got.id != 2 {
			t.Errorf("Load(2) = %v, %t while element 0 is in use", got, ok)
		}
		runtime.KeepAlive(first)
		awaitLen(t, m, 0)
	})
}

func TestTinyValuesDieInBatches(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, int32](v)
		kept := new(int32)
		m.Store(0, kept)
		for k := 1; k < 400; k++ {
			m.Store(k, new(int32))
		}
		gctest.Until(t, "all but the neighbours of live data leave", func() bool { return m.Len() < 40 })
		wantLoad(t, m, 0, kept)
	})
}

func TestValueWithFinalizerMissesAndLeaves(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		revived := make(chan *value, 1)
		doomed := new(value)
		runtime.SetFinalizer(doomed, func(v *value) { revived <- v })
		m.Store(1, doomed)
		gctest.Until(t, "the finalizer runs", func() bool { return len(revived) == 1 })
		wantLoad(t, m, 1, nil)
		again := <-revived
		m.Store(2, again)
		wantLoad(t, m, 2, again)
		awaitLen(t, m, 0)
	})
}

// The runtime packs small allocations without pointers into blocks, which live as long as any part does.
func tinyValuesDie[K comparable](t *testing.T, name string, key func(i int) K) {
	t.Run(name, func(t *testing.T) {
		const n = 2000
		m := build[K, int32]("weak")
		for i := range n {
			m.Store(key(1000+i), new(int32))
		}
		kept := new([4]int32)
		m.Store(key(300), &kept[0])
		gctest.Collect(3)
		if m.Len() > n/50 {
			t.Errorf("%d of %d values that nobody holds are alive", m.Len(), n)
		}
		wantLoad(t, m, key(300), &kept[0])
	})
}

func TestNoKeyKeepsATinyValueAlive(t *testing.T) {
	type named struct {
		id    int
		names [2]string
		_     string
	}
	tinyValuesDie(t, "int16", func(i int) int16 { return int16(i) })
	tinyValuesDie(t, "float", func(i int) float64 { return float64(i) })
	tinyValuesDie(t, "small struct", func(i int) struct{ a, b int32 } { return struct{ a, b int32 }{1, int32(i)} })
	tinyValuesDie(t, "string", strconv.Itoa)
	tinyValuesDie(t, "three bytes", func(i int) string { return string([]byte{1, byte(i), byte(i >> 8)}) })
	tinyValuesDie(t, "strings in a struct", func(i int) named { return named{id: i, names: [2]string{"", strconv.Itoa(i)}} })
	tinyValuesDie(t, "integer in an interface", func(i int) any { return i })
	tinyValuesDie(t, "string in an interface", func(i int) any { return named{names: [2]string{strconv.Itoa(i)}} })
	tinyValuesDie(t, "interface with methods", func(i int) fmt.Stringer { return time.Duration(i) })
}

func TestASoftSetAges(t *testing.T) {
	m, member := build[int, struct{}]("soft"), new(struct{})
	for k := range 100 {
		m.Store(k, member)
	}
	gctest.Until(t, "the unused members go", func() bool {
		wantLoad(t, m, 7, member)
		return m.Len() == 1
	})
	if err := m.CheckInvariants(); err != nil {
		t.Error(err)
	}
	if all := maps.Collect(m.All()); all[7] != member || !m.CompareAndDelete(7, member) {
		t.Errorf("the member that is left is not the one stored: %v", all)
	}
}
