package locks

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

// Each case checks that every thread did every operation.
func TestCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

func TestMoreWorkTakesMoreInstructions(t *testing.T) {
	casetest.InstructionsPerOp(t, slices.DeleteFunc(cases(1), func(c lab.Case) bool { return c.Timing != lab.Cycles }))
}

func TestEveryCPUIsMeasuredOnce(t *testing.T) {
	for cpus, want := range map[int][]string{1: {"1", "2", "all"}, 2: {"1", "2"}, 6: {"1", "2", "all"}, 8: {"1", "2", "8"}, 64: {"1", "2", "all"}} {
		var got []string
		for _, c := range cases(cpus) {
			if rest, threads, _ := lab.Cut(c.Name, "threads"); rest == "Counter/by=add" && !c.Full {
				got = append(got, threads)
			} else if threads == "all" && c.Full && c.Skip == "" {
				t.Errorf("on %d CPUs, --full measures %s as well", cpus, c.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("on %d CPUs the threads are %v, want %v", cpus, got, want)
		}
	}
}

func TestALostCountIsReported(t *testing.T) {
	w := countingCase("add", func(c *counter, n int) { countByAdd(c, n-1) }, 2).Start()
	w.Before()
	w.Step(5)
	defer func() {
		if got := recover(); got != "locks: counted 8, want 10" {
			t.Errorf("the check said %v", got)
		}
	}()
	w.Check(5)
}

// The lesson explains each cost by these numbers. RWMutex.Lock and channels are not inlined, so theirs are not in the loop.
func TestLockedInstructionsAreAsTheLessonSays(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	for _, tc := range []struct {
		code disasm.Func
		want int
	}{
		{asmtest.FuncOf(t, countByRelease), 0},
		{asmtest.FuncOf(t, countByAdd), 1},
		{asmtest.FuncOf(t, countByCAS), 1},
		{asmtest.FuncOf(t, countByMutex), 2},
		{asmtest.FuncOf(t, readByLoad), 0},
		{asmtest.FuncOf(t, readByRWMutex), 2},
	} {
		loop := tc.code.InLoops()
		got := len(loop.Fences())
		if got != tc.want {
			t.Errorf("%s has %d locked instructions, want %d:\n%s", tc.code.Name, got, tc.want, loop)
		}
	}
}

func TestACounterHasOneCacheLineToItself(t *testing.T) {
	if size := unsafe.Sizeof(counter{}); size > 64 {
		t.Errorf("a counter is %d bytes", size)
	}
	counters := make([]*counter, 100)
	for i := range counters {
		if counters[i] = newCounter(); uintptr(unsafe.Pointer(counters[i]))%linePair != 0 {
			t.Fatalf("a counter lies at %p", counters[i])
		}
	}
}
