package refmap_test

import (
	"maps"
	"runtime"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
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

func TestDeadValueCountsAsAbsent(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		old := fill(m, 4)
		gctest.Collect(4)                  // until a soft map lets go
		resume := gctest.StallFinalizers() // so that the dead entries stay in the table
		defer resume()
		runtime.KeepAlive(old)
		runtime.GC()
		wantLoad(t, m, 0, nil)
		for k := range m.All() {
			t.Errorf("All visited dead key %d", k)
		}

		newer := new(value)
		_, swapped := m.Swap(0, newer)
		_, loaded := m.LoadOrStore(1, newer)
		must(m.LoadOrCompute(2, returning(newer, nil)))
		if _, deleted := m.LoadAndDelete(3); swapped || loaded || deleted {
			t.Errorf("a dead value was found by Swap: %t, LoadOrStore: %t, LoadAndDelete: %t", swapped, loaded, deleted)
		}
		resume()
		gctest.Collect(1)
		wantLen(t, m, 3)
		for k := range 3 {
			wantLoad(t, m, k, newer)
		}
	})
}

func TestLenIsExactAfterACollection(t *testing.T) {
	m := build[int, value]("weak")
	values := fill(m, 100)
	defer gctest.StallFinalizers()()
	clear(values[30:])
	runtime.GC()
	wantLen(t, m, 30)
	runtime.KeepAlive(values)
}

// A purge that asked each weak pointer for its value would keep the value alive through the next collection.
func TestPurgingKeepsNoValueAlive(t *testing.T) {
	m := build[int, value]("weak")
	meanwhile(t, func() { m.Len() })
	for range 20 {
		values := fill(m, 2000)
		runtime.GC()
		runtime.KeepAlive(values)
		runtime.GC()
		// The collector reads a preempted goroutine's registers as pointers, which may spare a few.
		if n := len(maps.Collect(m.All())); n > 10 {
			t.Fatalf("%d values outlived a whole collection", n)
		}
	}
}

func TestEveryWayOutLetsGoOfTheKeyAndTheValue(t *testing.T) {
	type keyed = refmap.Map[*value, value]
	for name, remove := range map[string]func(m *keyed, k, v *value){
		"death":            func(*keyed, *value, *value) {},
		"Delete":           func(m *keyed, k, _ *value) { m.Delete(k) },
		"LoadAndDelete":    func(m *keyed, k, _ *value) { m.LoadAndDelete(k) },
		"CompareAndDelete": func(m *keyed, k, v *value) { m.CompareAndDelete(k, v) },
		"Swap":             func(m *keyed, k, _ *value) { m.Swap(k, nil) },
		"CompareAndSwap":   func(m *keyed, k, v *value) { m.CompareAndSwap(k, v, nil) },
		"Clear":            func(m *keyed, _, _ *value) { m.Clear() },
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, variant variant) {
				m, k, v := build[*value, value](variant), new(value), new(value)
				if name != "death" {
					k.holds = v // so that only the removal can free them
				}
				m.Store(k, v)
				remove(m, k, v)
				weakKey, weakValue := weak.Make(k), weak.Make(v)
				// Nothing calls the map from here on.
				awaitDeath(t, "the key", weakKey)
				awaitDeath(t, "the value", weakValue)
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
		// Collections back to back are the hardest case, since finalizers then overlap them.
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
		all := make([]*refmap.Map[int, value], 30)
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
		clear(shared)
		for _, m := range all[:10] {
			awaitLen(t, m, 0)
		}
	})
}
