package refmap

import (
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

type value [8]uint64

func newMap[K comparable](soft bool) *Map[K, value] {
	m := new(Map[K, value])
	if soft {
		m, _ = New[K, value](Soft(), MaxAge(1))
	}
	return m
}

func TestLayout(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is tuned for 64-bit targets")
	}
	got := [...]uintptr{unsafe.Sizeof(Map[int, int]{}), inlineStride, boxedStride, unsafe.Sizeof(shard[int, int]{})}
	if want := [...]uintptr{8, 16, 24, 64}; got != want {
		t.Errorf("the Map, a slot, a boxed slot and a shard take %v bytes, want %v", got, want)
	}
}

func TestReadsTakeNoLock(t *testing.T) {
	for _, soft := range []bool{false, true} {
		m, v := newMap[int](soft), new(value)
		m.write(1, v, nil)
		c := m.contents.Load()
		for i := range shards {
			defer c.lock(&c.tables[i]).mu.Unlock() // a read that took one would hang the test
		}
		loaded, _ := m.Load(1)
		_, found := m.Load(2)
		visited := 0
		for range m.All() {
			visited++
		}
		if loaded != v || found || visited != 1 {
			t.Errorf("got %p, %t and %d visits", loaded, found, visited)
		}
	}
}

// colliding returns a map in which all strings that start alike have one hash, and n such strings.
func colliding(n int) (*Map[string, value], []string) {
	const prefix = "8 bytes:"
	m, keys := newMap[string](false), make([]string, n)
	m.writable().words[0].head, _ = ends(prefix) // which makes one factor of the product zero
	for i := range keys {
		keys[i] = fmt.Sprintf("%s%08d", prefix, i)
	}
	return m, keys
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	m, keys := colliding(100)
	if c := m.contents.Load(); c.hash(keys[0]) != c.hash(keys[1]) {
		t.Fatal("the keys do not collide")
	}
	want := map[string]*value{}
	for _, k := range keys {
		want[k] = new(value)
		m.write(k, want[k], nil)
	}
	m.write(keys[0], nil, nil)
	delete(want, keys[0])
	for _, k := range keys {
		if got, _ := m.Load(k); got != want[k] {
			t.Errorf("%s: got %p, want %p", k, got, want[k])
		}
	}
	unseen := maps.Clone(want)
	for k := range m.All() {
		if unseen[k] == nil {
			t.Fatalf("%s was visited twice", k)
		}
		delete(unseen, k)
		// Another key takes k's slot, so k moves to a later one.
		m.write(k, nil, nil)
		m.write(keys[0], want[k], nil)
		m.write(k, want[k], nil)
		m.write(keys[0], nil, nil)
	}
	if len(unseen) != 0 {
		t.Errorf("%d keys were not visited", len(unseen))
	}
}

func TestAReusedSlotNeverMisleadsAReader(t *testing.T) {
	m, keys := colliding(2)
	values := [2]*value{new(value), new(value)}
	var done atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for i := range 100_000 {
			m.write(keys[i%2], values[i%2], nil)
			m.write(keys[i%2], nil, nil)
		}
		done.Store(true)
	})
	defer wg.Wait()
	for i := 0; !done.Load(); i++ {
		if got, ok := m.Load(keys[i%2]); ok && got != values[i%2] {
			t.Fatal("a reader got the other key's value")
		}
	}
	if used := m.contents.Load().tableOf(m.contents.Load().hash(keys[0])).Load().used; used != 1 {
		t.Errorf("the keys used %d slots, and so did not take turns in one", used)
	}
}

func slotCount[K comparable](c *contents[K, value]) (n int) {
	for i := range c.tables {
		if t := c.tables[i].Load(); t != nil {
			n += int(t.n)
		}
	}
	return n
}

// The finalizer goroutine is held up throughout, so the writers must purge for themselves.
func TestDeadEntriesStayBoundedUnderWriters(t *testing.T) {
	const writers, each, rounds = 8, 500, 30
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer gctest.StallFinalizers()()
	for soft, lifetime := range map[bool]int{false: 1, true: 4} { // in rounds
		m := newMap[int](soft)
		for round := range rounds {
			var wg sync.WaitGroup
			for w := range writers {
				wg.Go(func() {
					for i := range each {
						m.write((round*writers+w)*each+i, new(value), nil)
					}
				})
			}
			wg.Wait()
			c, live := m.contents.Load(), lifetime*writers*each
			if c.count() > 3*live || slotCount(c) > 5*live {
				t.Fatalf("soft: %t: %d entries in %d slots, of which at most %d are live", soft, c.count(), slotCount(c), live)
			}
			runtime.GC()
		}
	}
}

func TestReplacedSoftValuesLeaveFewPins(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	m, v := newMap[int](true), new(value)
	for range 20 * minClutter {
		m.write(1, v, nil)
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
