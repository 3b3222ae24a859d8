package refmap

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/refcore"
)

func TestLayout(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is tuned for 64-bit targets")
	}
	var s state[int, int]
	got := [...]uintptr{unsafe.Sizeof(Map[int, int]{}), unsafe.Sizeof(group[int, int]{}), unsafe.Offsetof(s.mu), unsafe.Sizeof(s)}
	if want := [...]uintptr{8, 128, 64, 128}; got != want {
		t.Errorf("the Map, a group, the readers' part of the state and the state take %v bytes, want %v", got, want)
	}
}

func TestReadsTakeNoLock(t *testing.T) {
	for _, opts := range [][]Option{nil, {Soft()}} {
		m, _ := New[int, [2]string](opts...)
		v := new([2]string)
		m.Store(1, v)
		s := m.state.Load()
		s.mu.Lock() // a read that took it would hang the test
		loaded, _ := m.Load(1)
		_, found := m.Load(2)
		existing, _ := m.LoadOrStore(1, new([2]string))
		computed, _ := m.LoadOrCompute(1, nil)
		visited := 0
		for range m.All() {
			visited++
		}
		if loaded != v || found || existing != v || computed != v || visited != 1 || m.Len() != 1 {
			t.Errorf("got %p, %t, %p, %p and %d visits", loaded, found, existing, computed, visited)
		}
		s.mu.Unlock()
	}
}

// A reader can find a slot between the writer's two stores.
func TestLoadIgnoresAStaleCopyOfTheWeakPointer(t *testing.T) {
	var m Map[int, [2]string]
	want, other := new([2]string), new([2]string)
	m.Store(1, want)
	m.Store(2, other)
	slots := &m.state.Load().table.Load().groups[0].slots
	slots[0].value.Store(slots[1].value.Load())
	if got, _ := m.Load(1); got != want {
		t.Errorf("got %p, want %p", got, want)
	}
	runtime.KeepAlive(other)
}

func chainLength[K comparable, V any](g *group[K, V]) (n int) {
	for ; g != nil; g = g.overflow.Load() {
		n++
	}
	return n
}

func TestCollidingEntriesOverflowAndLeaveNoEmptyGroup(t *testing.T) {
	tab := newTable[int, int](1)
	entries := make([]*entry[int, int], 4*slotsPerGroup)
	for k := range entries {
		entries[k] = &entry[int, int]{key: k, watch: &refcore.Watch{Hash: uint64(k%2) << 57}}
		tab.insert(entries[k])
	}
	gone := func(k int) bool { return k/slotsPerGroup == 2 || k == 0 }
	for k, e := range entries {
		if gone(k) && (tab.remove(e.watch) != e || tab.remove(e.watch) != nil) {
			t.Errorf("entry %d was not removed exactly once", k)
		}
	}
	for k, e := range entries {
		if got := tab.find(k, e.watch.Hash); gone(k) != (got == nil) || got != nil && got != e {
			t.Errorf("find(%d) = %v", k, got)
		}
	}
	if n := chainLength(&tab.groups[0]); n != 3 {
		t.Errorf("the chain has %d groups, want 3", n)
	}
}

// wantSpread checks the bits that choose a group and those that make a tag. With random
// hashes, either bound would fail in fewer than one run in a billion.
func wantSpread[K comparable](t *testing.T, name string, key func(int) K) {
	t.Helper()
	h := newHasher[K]()
	var groups [1024]int
	var tags [256]int
	for i := range len(groups) * maxPerGroup {
		hash := h.hash(key(i))
		groups[hash%uint64(len(groups))]++
		tags[tagOf(hash)]++
	}
	if group, tag := slices.Max(groups[:]), slices.Max(tags[:]); group > 28 || tag > 90 {
		t.Errorf("%s: %d keys share a group and %d a tag", name, group, tag)
	}
}

func TestPatternedKeysSpread(t *testing.T) {
	for shift := 0; shift < 52; shift += 3 {
		wantSpread(t, fmt.Sprint("int64 << ", shift), func(i int) int64 { return int64(i) << shift })
	}
	wantSpread(t, "uint32", func(i int) uint32 { return uint32(i) << 20 })
	// Every byte of every length must count.
	for length := 2; length <= 18; length++ {
		for at := range length - 1 {
			wantSpread(t, fmt.Sprintf("bytes %d and %d of %d", at, at+1, length), func(i int) string {
				b := make([]byte, length)
				b[at], b[at+1] = byte(i%64), byte(i/64)
				return string(b)
			})
		}
	}
}

// A cleanup can be past the point where Stop would cancel it when a writer replaces its entry.
func TestEvictionUnderWaySparesNewerEntry(t *testing.T) {
	var m Map[int, [2]string]
	old, newer := new([2]string), new([2]string)
	m.Store(1, old)
	s := m.state.Load()
	late := s.table.Load().find(1, s.hash(1)).watch
	m.Store(1, newer)
	s.evict(late)
	if got, _ := m.Load(1); got != newer || m.Len() != 1 {
		t.Errorf("got %p among %d entries, want %p", got, m.Len(), newer)
	}
	runtime.KeepAlive(old)
}
