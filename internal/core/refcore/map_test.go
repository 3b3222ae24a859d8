package refcore

import (
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"
	"weak"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

type value [8]uint64

func newMap[K comparable](soft bool) *Map[K, value] {
	m := new(Map[K, value])
	if soft {
		m.Soften(new(Contents[K, value]), 1)
	}
	return m
}

func TestLayout(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is tuned for 64-bit targets")
	}
	got := [...]uintptr{unsafe.Sizeof(Map[int, int]{}), unsafe.Sizeof(bucket{}), unsafe.Sizeof(shard[int, int]{})}
	if want := [...]uintptr{8, 128, 64}; got != want {
		t.Errorf("the Map, a bucket and a shard take %v bytes, want %v", got, want)
	}
}

func TestClearedReadsTheRuntimesHandle(t *testing.T) {
	if !handlesAreAddresses {
		t.Fatal("this Go has changed weak.Pointer, so a purge now keeps values alive through a collection")
	}
	v := new(value)
	p := weak.Make(v)
	if runtime.GC(); Cleared(p) {
		t.Error("cleared while the value is in use")
	}
	runtime.KeepAlive(v)
	if runtime.GC(); !Cleared(p) {
		t.Error("not cleared after a collection")
	}
}

func TestReadsTakeNoLock(t *testing.T) {
	for _, soft := range []bool{false, true} {
		m, v := newMap[int](soft), new(value)
		m.Write(1, v, nil)
		for i := range shards {
			defer m.contents.Load().lock(uint64(i)).mu.Unlock() // a read that took one would hang the test
		}
		loaded, _ := m.Load(1)
		_, found := m.Load(2)
		visited := 0
		for range m.All {
			visited++
		}
		if loaded != v || found || visited != 1 {
			t.Errorf("got %p, %t and %d visits", loaded, found, visited)
		}
	}
}

// colliding returns n keys that share a shard and a tag, and have the first bucket for their home in a small table.
func colliding[K comparable](c *Contents[K, value], key func(int) K, n int) (keys []K) {
	for i := 0; len(keys) < n; i++ {
		if hash := c.hash(key(i)); hash%shards == 0 && tagOf(hash) == 0x80 && uint32(hash)>>28 == 0 {
			keys = append(keys, key(i))
		}
	}
	return keys
}

func same(i int) int { return i }

func overflows[K comparable](t *testing.T, key func(int) K) {
	m := newMap[K](false)
	c := m.writable()
	keys, values := colliding(c, key, 2*slotsPerBucket+1), make([]value, 2*slotsPerBucket+1)
	for i, k := range keys {
		m.Write(k, &values[i], nil)
	}
	if c.tables[0].Load().buckets[0].next().next() == nil {
		t.Fatal("the keys did not fill three buckets")
	}
	m.Write(keys[0], nil, nil)
	m.Write(keys[slotsPerBucket], nil, nil)
	m.Write(keys[slotsPerBucket], &values[slotsPerBucket], nil)
	for i, k := range keys {
		if got, ok := m.Load(k); ok != (i != 0) || ok && got != &values[i] {
			t.Errorf("key %d: got %p, %t", i, got, ok)
		}
	}
}

func TestCollidingKeysOverflow(t *testing.T) {
	overflows(t, same)
	overflows(t, strconv.Itoa)
}

// takeTurns has two keys with one tag replace each other in a bucket, while a reader looks for both.
func takeTurns[K comparable](t *testing.T, key func(int) K) {
	m := newMap[K](false)
	keys, values := colliding(m.writable(), key, 2), [2]*value{new(value), new(value)}
	var done atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for i := range 100_000 {
			m.Write(keys[i%2], values[i%2], nil)
			m.Write(keys[i%2], nil, nil)
		}
		done.Store(true)
	})
	defer wg.Wait()
	for i := 0; !done.Load(); i++ {
		if got, ok := m.Load(keys[i%2]); ok && got != values[i%2] {
			t.Fatal("a reader got the other key's value")
		}
	}
}

func TestAReusedSlotNeverMisleadsAReader(t *testing.T) {
	takeTurns(t, same)
	takeTurns(t, strconv.Itoa)
}

func slots[K comparable](c *Contents[K, value]) (n int) {
	for i := range c.tables {
		if t := c.tables[i].Load(); t != nil {
			n += len(t.buckets) * slotsPerBucket
		}
	}
	return n
}

// The cleanup goroutine is held up throughout, so the writers must purge for themselves.
func TestDeadEntriesStayBoundedUnderWriters(t *testing.T) {
	const writers, each, rounds = 8, 500, 30
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer gctest.StallCleanups()()
	for soft, lifetime := range map[bool]int{false: 1, true: 4} { // in rounds
		m := newMap[int](soft)
		for round := range rounds {
			var wg sync.WaitGroup
			for w := range writers {
				wg.Go(func() {
					for i := range each {
						m.Write((round*writers+w)*each+i, new(value), nil)
					}
				})
			}
			wg.Wait()
			c, live := m.contents.Load(), lifetime*writers*each
			if c.count() > 3*live || slots(c) > 4*live {
				t.Fatalf("soft: %t: %d entries in %d slots, of which at most %d are live", soft, c.count(), slots(c), live)
			}
			runtime.GC()
		}
	}
}

func TestReplacedSoftValuesLeaveFewPins(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	m, v := newMap[int](true), new(value)
	for range 20 * minClutter {
		m.Write(1, v, nil)
	}
	k := m.contents.Load().keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	n := len(k.pins)
	for p := k.arrivals.Load(); p != nil; p = p.next {
		n++
	}
	if n > 2*minClutter {
		t.Errorf("%d pins are listed for one entry", n)
	}
}
