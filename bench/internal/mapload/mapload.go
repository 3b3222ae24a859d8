// Package mapload holds the work that the reference maps are given, for the lesson and for the peers.
package mapload

import (
	"math/rand/v2"
	"runtime"
	"strconv"

	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/lab"
)

// A Value is too large for the tiny allocator, so that each one dies on its own.
type Value [8]uint64

// A Map is a map under test. Every one is called through this interface.
type Map[K comparable] interface {
	Load(K) (*Value, bool)
	Store(K, *Value)
}

// IntKey returns key number i.
func IntKey(i int) int { return i }

// ScatteredKey returns key number i, which looks random.
func ScatteredKey(i int) uint64 { return rand.NewPCG(uint64(i), 0).Uint64() }

// URLKey returns key number i, of about 40 bytes.
func URLKey(i int) string { return "https://example.com/some/path/" + StringKey(i) }

// StringKey returns key number i.
func StringKey(i int) string { return "item-" + strconv.Itoa(i) }

// An Item is one key and the value that it was given, which the item keeps alive.
type Item[K comparable] struct {
	key   K
	value *Value
}

// Fill stores size values, where size is a power of two. It returns the items in a shuffled order,
// which no prefetcher can follow, and with keys made afresh, so that equal strings do not share an address.
func Fill[K comparable](m Map[K], key func(int) K, size int) []Item[K] {
	values := make([]*Value, size)
	for i := range values {
		values[i] = &Value{uint64(i)}
		m.Store(key(i), values[i])
	}
	items := make([]Item[K], size)
	for at, i := range rand.New(rand.NewPCG(1, 2)).Perm(size) {
		items[at] = Item[K]{key(i), values[i]}
	}
	return items
}

// A Loop performs the operations numbered from first up to end.
type Loop[K comparable] func(m Map[K], items []Item[K], first, end int)

// Loads is a Loop of loads that hit.
func Loads[K comparable](m Map[K], items []Item[K], first, end int) {
	for i := first; i < end; i++ {
		item := &items[i&(len(items)-1)]
		if v, _ := m.Load(item.key); v != item.value {
			panic("refmap: a load did not return the value stored")
		}
	}
}

// RandomLoads is Loads in an order that does not repeat, so the CPU cannot learn how each search will branch.
func RandomLoads[K comparable](m Map[K], items []Item[K], first, end int) {
	random := rand.NewPCG(uint64(first), 0).Uint64()
	for range end - first {
		random = random*6364136223846793005 + 1 // Knuth's generator, which costs next to nothing
		item := &items[int(random>>40)&(len(items)-1)]
		if v, _ := m.Load(item.key); v != item.value {
			panic("refmap: a load did not return the value stored")
		}
	}
}

// Mixed returns a Loop in which one operation in storeEvery is a store.
// A store gives a key another item's value, and a different one on the next pass.
func Mixed(storeEvery int) Loop[int] {
	return func(m Map[int], items []Item[int], first, end int) {
		mask := len(items) - 1
		for i, untilStore := first, storeEvery-first%storeEvery; i < end; i++ {
			key := items[i&mask].key
			if untilStore--; untilStore == 0 {
				untilStore = storeEvery
				// The passes shift the stores along the keys, so that every key has its share.
				pass := i / len(items)
				m.Store(items[(i+pass)&mask].key, items[(i+2*pass+1)&mask].value)
			} else if _, ok := m.Load(key); !ok {
				panic("refmap: a load missed a live value")
			}
		}
	}
}

// Churn returns a Loop like Mixed's, but each store is of a new value that nobody keeps, so a load may miss.
func Churn(storeEvery int) Loop[int] {
	return func(m Map[int], items []Item[int], first, end int) {
		mask := len(items) - 1
		for i, untilStore := first, storeEvery-first%storeEvery; i < end; i++ {
			key := items[i&mask].key
			if untilStore--; untilStore == 0 {
				untilStore = storeEvery
				key = items[(i+i/len(items))&mask].key
				m.Store(key, &Value{uint64(key)})
			} else if v, ok := m.Load(key); ok && v[0] != uint64(key) {
				panic("refmap: a load returned another key's value")
			}
		}
	}
}

// Open fills m and returns the workload that runs loop on it, on one thread or on every CPU.
func Open[K comparable](m Map[K], key func(int) K, size int, everyCPU bool, loop Loop[K]) lab.Workload {
	items := Fill(m, key, size)
	runtime.GC() // so that no collection begun by the filling runs on into the timing
	threads := 1
	if everyCPU {
		threads = runtime.GOMAXPROCS(0)
	}
	w := team.Divided(threads, func(thread, first, end int) {
		offset := thread * size / threads
		loop(m, items, offset+first, offset+end)
	})
	if start := w.Before; size <= cached {
		w.Before = func() {
			for _, item := range items {
				m.Load(item.key)
			}
			start()
		}
	}
	return w
}

// cached is the largest map that is meant to be timed in a core's own caches. Other cases evict it
// between turns, and a turn of some microseconds would be over before it had brought every entry back.
const cached = 1024
