package marks

import (
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

func TestMoreWorkTakesMoreInstructions(t *testing.T) {
	perOp := casetest.InstructionsPerOp(t, cases())
	for _, op := range operations() {
		bare, tagged := operationCase(strings.TrimSuffix(op.name, "tag")), operationCase(op.name)
		if _, ran := perOp[tagged]; ran && op.want.Tagged && perOp[tagged] < perOp[bare]+3 {
			t.Errorf("%s takes %v instructions and %s %v, but a tag is three more stores", tagged, perOp[tagged], bare, perOp[bare])
		}
	}
}

// wantLoop counts a loop's MOV stores, its fences and its calls to sync/atomic, which fence
// inside. It allows no other call but the write barrier's, whose own stores go to R11.
func wantLoop(t *testing.T, f disasm.Func, stores, fences, atomicCalls int) {
	t.Helper()
	loop := f.InLoops()
	gotStores := loop.Where(func(in disasm.Inst) bool { return in.IsStore() && !strings.HasSuffix(in.Text, "(R11)") })
	calls := loop.Calls().Where(func(in disasm.Inst) bool { return !strings.HasPrefix(in.Call, "runtime.gcWriteBarrier") })
	atomic := calls.Where(func(in disasm.Inst) bool { return in.Call == "sync/atomic.StorePointer" })
	if len(gotStores) != stores || len(loop.Fences()) != fences || len(atomic) != atomicCalls || len(calls) != atomicCalls {
		t.Errorf("%s: want %d stores, %d fences and %d calls to sync/atomic:\n%s", f.Name, stores, fences, atomicCalls, loop)
	}
}

func TestLoopsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	wantLoop(t, asmtest.FuncOf(t, linkVolatile), 0, 3, 1)
	wantLoop(t, asmtest.FuncOf(t, arraysVolatile), 0, 3, 1)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	wantLoop(t, asmtest.FuncOf(t, linkVolatileIndex), 3, 1, 0)
	wantLoop(t, asmtest.FuncOf(t, arraysVolatileIndex), 3, 1, 0)
	wantLoop(t, asmtest.FuncOf(t, arraysRelease), 4, 0, 0)
	for _, op := range operations() {
		stores := 4
		if op.want.Name != "" {
			stores++
		}
		if op.want.Tagged {
			stores += 3
		}
		wantLoop(t, asmtest.FuncOf(t, op.loop), stores, 0, 0)
	}
}
