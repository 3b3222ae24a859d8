package marks

import (
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestMarksCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

// marksWantLoop counts a loop's MOV stores, its fences and its calls to sync/atomic, which fence
// inside. It allows no other call but the write barrier's, whose own stores go to R11.
func marksWantLoop(t *testing.T, f disasm.Func, stores, fences, atomicCalls int) {
	t.Helper()
	loop := f.InLoops()
	gotStores := loop.Where(func(in disasm.Inst) bool { return in.IsStore() && !strings.HasSuffix(in.Text, "(R11)") })
	calls := loop.Calls().Where(func(in disasm.Inst) bool { return !strings.HasPrefix(in.Call, "runtime.gcWriteBarrier") })
	atomic := calls.Where(func(in disasm.Inst) bool { return in.Call == "sync/atomic.StorePointer" })
	if len(gotStores) != stores || len(loop.Fences()) != fences || len(atomic) != atomicCalls || len(calls) != atomicCalls {
		t.Errorf("%s: want %d stores, %d fences and %d calls to sync/atomic:\n%s", f.Name, stores, fences, atomicCalls, loop)
	}
}

func TestMarksLoopsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	marksWantLoop(t, asmtest.FuncOf(t, marksLinkVolatile), 0, 3, 1)
	marksWantLoop(t, asmtest.FuncOf(t, marksArraysVolatile), 0, 3, 1)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	marksWantLoop(t, asmtest.FuncOf(t, marksLinkVolatileIndex), 3, 1, 0)
	marksWantLoop(t, asmtest.FuncOf(t, marksArraysVolatileIndex), 3, 1, 0)
	marksWantLoop(t, asmtest.FuncOf(t, marksArraysRelease), 4, 0, 0)
	for _, op := range marksOps() {
		stores := 4
		if op.want.Name != "" {
			stores++
		}
		if op.want.Tagged {
			stores += 3
		}
		marksWantLoop(t, asmtest.FuncOf(t, op.loop), stores, 0, 0)
	}
}
