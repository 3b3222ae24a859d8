package refmap

import (
	"flag"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

func TestRefmapCasesCheckTheirResult(t *testing.T) {
	for _, c := range Experiment().Cases {
		if strings.Contains(c.Name, "size=65536") || c.Full && testing.Short() {
			continue // the same code as a case that does run, and slow to set up
		}
		t.Run(c.Name, func(t *testing.T) {
			if c.Skip != "" {
				t.Skip(c.Skip)
			}
			for _, n := range []int{1, 101} {
				c.Run(&testing.B{N: n})
			}
		})
	}
}

func TestRefmapCaseFillsOnceAndLeavesNothing(t *testing.T) {
	benchtime := flag.Lookup("test.benchtime").Value
	defer func(old string) { _ = benchtime.Set(old) }(benchtime.String())
	if err := benchtime.Set("20ms"); err != nil {
		t.Fatal(err)
	}
	var built []weak.Pointer[refmapSyncMap[int]]
	run := refmapUse(refmapImpl[int]{build: func() refmapCache[int] {
		m := new(refmapSyncMap[int])
		built = append(built, weak.Make(m))
		return m
	}}, refmapIntKey, 1024, "one", refmapLoads[int])
	testing.Benchmark(run)
	gctest.Until(t, "the map is collected", func() bool { return built[0].Value() == nil })
	if len(built) != 1 {
		t.Errorf("%d maps were filled, want 1", len(built))
	}
	runtime.KeepAlive(run)
}

// refmapFences counts fences. An atomic store of a pointer is a call, for the sake of its write barrier.
func refmapFences(f disasm.Func) int {
	return len(f.Insts.Where(func(in disasm.Inst) bool { return in.Fence || in.Call == "sync/atomic.StorePointer" }))
}

func TestRefmapConstructorsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	const shape = `\[go\.shape\.int,go\.shape\.\[8\]uint64\]`
	for pattern, want := range map[string]int{
		`segmap\.fencedSegment` + shape + `$`:              2,
		`segmap\.unfencedSegment` + shape + `$`:            0,
		`segmap\.\(\*Map` + shape + `\)\.RebuildFenced$`:   2,
		`segmap\.\(\*Map` + shape + `\)\.RebuildUnfenced$`: 0,
		`bench/refmap\.refmapNewLazy$`:                     0,
		`refmap\.\(\*Map` + shape + `\)\.Load$`:            0,
	} {
		if f := asmtest.Func(t, pattern); refmapFences(f) != want {
			t.Errorf("%s: want %d fences:\n%s", f.Name, want, f.Insts)
		}
	}
}

func TestRefmapNewCasesAllocateOnTheHeap(t *testing.T) {
	const n = 50
	want := map[string]float64{"fenced": 98, "unfenced": 98, "lazy": 1, "lazysoft": 1}
	for _, c := range refmapNewCases() {
		b := &testing.B{N: n}
		got := testing.AllocsPerRun(5, func() { c.Run(b) }) / n
		// The prealloc cases build one map before they start.
		if want, ok := want[strings.TrimPrefix(c.Name, refmapNewName(""))]; ok && got != want || !ok && got > 2 {
			t.Errorf("%s makes %v allocations an operation", c.Name, got)
		}
	}
}

// A refmapRecorder notes the stores that reach a map.
type refmapRecorder struct {
	refmapCache[int]
	stores, repeats int
}

func (r *refmapRecorder) Store(k int, v *refmapValue) {
	if old, _ := r.Load(k); old == v {
		r.repeats++
	}
	r.stores++
	r.refmapCache.Store(k, v)
}

func TestRefmapMixedChangesOneValueInSixteen(t *testing.T) {
	m := &refmapRecorder{refmapCache: new(refmapSyncMap[int])}
	items := refmapFill(m, refmapIntKey, 1024)
	m.stores = 0
	if refmapMixed(m, items, 0, 40*1024); m.stores != 40*1024/16 || m.repeats != 0 {
		t.Errorf("%d stores, of which %d changed nothing", m.stores, m.repeats)
	}
}
