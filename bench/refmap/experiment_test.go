package refmap

import (
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestCasesCheckTheirResult(t *testing.T) {
	e := Experiment()
	// The large maps run the same code as the small ones, and are slow to set up.
	e.Cases = slices.DeleteFunc(e.Cases, func(c lab.Case) bool { return strings.Contains(c.Name, "size=65536") })
	casetest.RunEach(t, e)
}

// fences counts fences. An atomic store of a pointer is a call, for the sake of its write barrier.
func fences(f disasm.Func) int {
	return len(f.Insts.Where(func(in disasm.Inst) bool { return in.Fence || in.Call == "sync/atomic.StorePointer" }))
}

func TestConstructorsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	const shape = `\[go\.shape\.int,go\.shape\.\[8\]uint64\]`
	for pattern, want := range map[string]int{
		`segmap\.fencedSegment` + shape + `$`:              2,
		`segmap\.unfencedSegment` + shape + `$`:            0,
		`segmap\.\(\*Map` + shape + `\)\.RebuildFenced$`:   2,
		`segmap\.\(\*Map` + shape + `\)\.RebuildUnfenced$`: 0,
		`bench/refmap\.newLazy$`:                           0,
	} {
		if f := asmtest.Func(t, pattern); fences(f) != want {
			t.Errorf("%s: want %d fences:\n%s", f.Name, want, f.Insts)
		}
	}
}

func TestEveryConstructionAllocatesOnTheHeap(t *testing.T) {
	const n = 50
	want := map[string]float64{"fenced": 98, "unfenced": 98, "fencedprealloc": 0, "unfencedprealloc": 0, "lazy": 1, "lazysoft": 1}
	for _, c := range newCases() {
		w := c.Start()
		if got := testing.AllocsPerRun(5, func() { w.Step(n) }) / n; got != want[strings.TrimPrefix(c.Name, newName(""))] {
			t.Errorf("%s makes %v allocations an operation", c.Name, got)
		}
	}
}

func TestPreallocatedCaseRebuildsOnceAnOperation(t *testing.T) {
	rebuilds := 0
	if preallocated("", func(*segmented) { rebuilds++ }, 1).Start().Step(7); rebuilds != 7 {
		t.Errorf("%d rebuilds in 7 operations", rebuilds)
	}
}
