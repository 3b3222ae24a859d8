package refmap

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

var (
	refmapKeyKinds = []string{"int", "string"}
	refmapSizes    = []int{1024, 65536} // powers of two
	refmapCores    = []string{"one", "all"}
)

const refmapStoreEvery = 16

func refmapIntKey(i int) int       { return i }
func refmapStringKey(i int) string { return "item-" + strconv.Itoa(i) }

func refmapLoadCases() []lab.Case {
	return append(refmapLoadCasesOf("int", refmapIntKey), refmapLoadCasesOf("string", refmapStringKey)...)
}

func refmapLoadCasesOf[K comparable](kind string, key func(int) K) (cases []lab.Case) {
	for _, cores := range refmapCores {
		for _, size := range refmapSizes {
			for _, impl := range refmapImpls[K]() {
				cases = append(cases, lab.Case{
					Name: refmapLoadName(impl.name, kind, size, cores),
					Full: cores == "all" || impl.name != "lazy" && impl.name != "syncmap",
					Skip: refmapSkip(cores),
					Run:  refmapUse(impl, key, size, cores, refmapLoads[K]),
				})
			}
		}
	}
	return cases
}

func refmapMixedCases() (cases []lab.Case) {
	for _, cores := range refmapCores {
		for _, impl := range refmapImpls[int]() {
			cases = append(cases, lab.Case{
				Name: fmt.Sprintf("RefmapMixed/impl=%s/cores=%s", impl.name, cores),
				Full: cores == "one" || impl.name != "lazy" && impl.name != "syncmap" && impl.name != "mutex",
				Skip: refmapSkip(cores),
				Run:  refmapUse(impl, refmapIntKey, refmapSizes[0], cores, refmapMixed),
			})
		}
	}
	return cases
}

func refmapSkip(cores string) string {
	if cores == "all" {
		return needs.TwoCPUs()
	}
	return ""
}

// A refmapItem is one key and the value that it was given, which the item keeps alive.
type refmapItem[K comparable] struct {
	key   K
	value *refmapValue
}

// A refmapLoop performs the operations numbered from first up to end.
type refmapLoop[K comparable] func(m refmapCache[K], items []refmapItem[K], first, end int)

// refmapUse shares b.N operations among the cores. The map lasts for one measurement,
// because a large one left alive would slow every later case's collections.
func refmapUse[K comparable](impl refmapImpl[K], key func(int) K, size int, cores string, loop refmapLoop[K]) func(*testing.B) {
	var m refmapCache[K]
	var items []refmapItem[K]
	return func(b *testing.B) {
		if m == nil {
			m = impl.build()
			items = refmapFill(m, key, size)
			runtime.GC() // so that no collection begun by the filling runs on into the timing
			refmapLoads(m, items, 0, size)
		}
		workers := 1
		if cores == "all" {
			workers = runtime.GOMAXPROCS(0)
		}
		b.ReportAllocs()
		b.ResetTimer()
		var wg sync.WaitGroup
		share := b.N / workers
		for w := 1; w < workers; w++ {
			first := w * size / workers
			wg.Go(func() { loop(m, items, first, first+share) })
		}
		loop(m, items, 0, b.N-share*(workers-1))
		wg.Wait()
		if b.StopTimer(); !refmapCalledAgain(b) {
			m, items = nil, nil
			refmapTidy(b)
		}
	}
}

// refmapCalledAgain reports whether package testing will call the case again
// with a larger b.N, as it does until a call lasts as long as -benchtime.
func refmapCalledAgain(b *testing.B) bool {
	benchtime, err := time.ParseDuration(flag.Lookup("test.benchtime").Value.String())
	return err == nil && b.Elapsed() < benchtime // the other form, such as 100x, is a count
}

// refmapFill returns the items in a shuffled order, which no prefetcher can follow,
// and with keys made afresh, so that equal strings do not share an address.
func refmapFill[K comparable](m refmapCache[K], key func(int) K, size int) []refmapItem[K] {
	values := make([]*refmapValue, size)
	for i := range values {
		values[i] = new(refmapValue)
		m.Store(key(i), values[i])
	}
	items := make([]refmapItem[K], size)
	for at, i := range rand.New(rand.NewPCG(1, 2)).Perm(size) {
		items[at] = refmapItem[K]{key(i), values[i]}
	}
	return items
}

func refmapLoads[K comparable](m refmapCache[K], items []refmapItem[K], first, end int) {
	for i := first; i < end; i++ {
		item := &items[i&(len(items)-1)]
		if v, _ := m.Load(item.key); v != item.value {
			panic("refmap: a load did not return the value stored")
		}
	}
}

// refmapMixed gives a key another item's value at each store, and a different one on the next pass.
func refmapMixed(m refmapCache[int], items []refmapItem[int], first, end int) {
	mask := len(items) - 1
	for i := first; i < end; i++ {
		key, pass := items[i&mask].key, i/len(items)
		if (i+pass)%refmapStoreEvery == 0 {
			m.Store(key, items[(i+pass+1)&mask].value)
		} else if _, ok := m.Load(key); !ok {
			panic("refmap: a load missed a live value")
		}
	}
}
