package mapconformance

import (
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

func TestEntryStaysAsLongAsItsValue(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		goroutines := runtime.NumGoroutine()
		m := build[int, value](v)
		values := fill(m, 100)
		gctest.Collect(4)
		wantLen(t, m, 100)
		if now := runtime.NumGoroutine(); now > goroutines {
			t.Errorf("goroutines rose from %d to %d", goroutines, now)
		}
		clear(values[50:])
		awaitLen(t, m, 50)
		for k, want := range values {
			wantLoad(t, m, k, want)
		}
	})
}

func TestHeapReturnsWhenValuesDie(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		before := gctest.LiveHeap()
		values := fill(m, scaled(15_000))
		growth := gctest.LiveHeap() - before
		runtime.KeepAlive(values)
		awaitLen(t, m, 0)
		// A table that did not shrink would be about a tenth of the growth, so the bound is tighter.
		if left := gctest.LiveHeap() - before; left > growth/100+40<<10 {
			t.Errorf("%d bytes are left of a growth of %d", left, growth)
		}
		runtime.KeepAlive(m)
	})
}

// stallCleanups occupies the runtime's cleanup goroutines, of which it has a quarter of GOMAXPROCS.
func stallCleanups() (resume func()) {
	gate := make(chan struct{})
	for range max(runtime.GOMAXPROCS(0)/4, 1) {
		var stalled sync.WaitGroup
		stalled.Add(1)
		runtime.AddCleanup(new(value), func(struct{}) { stalled.Done(); <-gate }, struct{}{})
		runtime.GC()
		stalled.Wait()
	}
	return sync.OnceFunc(func() { close(gate) })
}

func TestLateCleanupSparesNewerEntry(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		old := fill(m, 4)
		gctest.Collect(4) // until a soft map lets go
		resume := stallCleanups()
		defer resume()
		runtime.KeepAlive(old)
		runtime.GC()
		wantLen(t, m, 4)
		wantLoad(t, m, 0, nil)
		for k := range m.All() {
			t.Errorf("All visited dead key %d", k)
		}

		newer := new(value)
		m.Store(0, newer)
		m.LoadOrStore(1, newer)
		must(m.LoadOrCompute(2, returning(newer, nil)))
		resume()
		awaitLen(t, m, 3)
		gctest.Collect(1)
		for k := range 3 {
			wantLoad(t, m, k, newer)
		}
	})
}

// cleanupsOn counts the cleanups that are queued when the values die. A few others may be among them.
func cleanupsOn(values []*value) int {
	gctest.Collect(5)
	before := gctest.Metric("/gc/cleanups/queued:cleanups")
	clear(values)
	gctest.Collect(2)
	return int(gctest.Metric("/gc/cleanups/queued:cleanups") - before)
}

func TestNoCleanupOutlivesItsEntry(t *testing.T) {
	const n = 500
	everyKey := func(f func(m referenceMap[int, value], k int)) func(*referenceMap[int, value]) {
		return func(m *referenceMap[int, value]) {
			for k := range n {
				f(*m, k)
			}
		}
	}
	for name, removeAll := range map[string]func(*referenceMap[int, value]){
		"kept":     func(*referenceMap[int, value]) {}, // shows that the count works
		"dropped":  func(m *referenceMap[int, value]) { *m = nil },
		"cleared":  func(m *referenceMap[int, value]) { (*m).Clear() },
		"deleted":  everyKey(referenceMap[int, value].Delete),
		"replaced": everyKey(func(m referenceMap[int, value], k int) { m.Store(k, &global) }),
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, v variant) {
				m := build[int, value](v)
				values := fill(m, n)
				removeAll(&m)
				if got := cleanupsOn(values); name == "kept" && got < n || name != "kept" && got > n/10 {
					t.Errorf("%d cleanups ran for %d values", got, n)
				}
				runtime.KeepAlive(m)
			})
		})
	}
}

func TestDroppedMapIsCollectedWithItsKeys(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[*value, value](v)
		// Neither a key nor a value that reaches the map may keep it alive.
		live, cyclic := new(value), &value{holds: m}
		key := &value{holds: cyclic}
		m.Store(key, live)
		m.Store(cyclic, cyclic)
		weakKey := weak.Make(key)
		// Collections back to back are the hardest case, since cleanups then overlap them.
		for range 100 {
			if runtime.GC(); weakKey.Value() == nil {
				break
			}
		}
		if weakKey.Value() != nil {
			t.Error("the key outlived its map")
		}
		runtime.KeepAlive(live)
	})
}

func TestKeyThatReachesItsValuePinsIt(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[*value, value](v)
		pinned := &value{id: 7}
		m.Store(&value{holds: pinned}, pinned)
		ref := weak.Make(pinned)
		gctest.Collect(5)
		wantLen(t, m, 1)
		for k := range m.All() {
			m.Delete(k)
		}
		awaitDeath(t, "the value of a deleted key", ref)
		runtime.KeepAlive(m)
	})
}

func TestOneValueUnderManyKeysAndInManyMaps(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		shared := []*value{new(value)}
		all := make([]referenceMap[int, value], 30)
		for i := range all {
			all[i] = build[int, value](v)
			for k := range 50 {
				all[i].Store(k, shared[0])
			}
			all[i].Delete(i)
		}
		all[1].Clear()
		clear(all[10:])
		gctest.Collect(3)
		wantLen(t, all[0], 49)
		wantLoad(t, all[9], 0, shared[0])
		if got := cleanupsOn(shared); got > 100 {
			t.Errorf("%d cleanups ran for one value", got)
		}
		for _, m := range all[:10] {
			awaitLen(t, m, 0)
		}
	})
}
