package asmtest_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

func publish(cell *atomic.Uint64, v uint64) { cell.Store(v) }

//go:noinline
func callee() {}

func fenceInLoop(cell *atomic.Uint64, n uint64) {
	for i := range n {
		publish(cell, i)
	}
}

func fenceAfterLoop(cell *atomic.Uint64, cells []int, n int) {
	for i := range n {
		cells[i] = i
	}
	cell.Add(1)
	callee()
}

func fenceInSwitch(cell *atomic.Uint64, ops []int) (sum int) {
	for _, op := range ops {
		switch op {
		case 0:
			sum += 3
		case 1:
			sum *= 5
		case 2:
			sum ^= 7
		case 3:
			cell.Add(1)
		case 4:
			sum -= 11
		case 5:
			sum <<= 2
		case 6:
			sum |= 64
		case 7:
			sum >>= 1
		}
	}
	return sum
}

func TestFenceCarriesItsInliningChain(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	loop := asmtest.FuncOf(t, fenceInLoop).InLoops()
	fences := loop.Fences()
	if len(fences) != 1 || fences[0].Op != "XCHG" {
		t.Fatalf("want one XCHG:\n%s", loop)
	}
	const pkg = "github.com/fencebench/fencebench/internal/testkit/asmtest_test."
	var chain []string
	for _, f := range fences[0].Source {
		chain = append(chain, f.Function)
	}
	if want := []string{"sync/atomic.(*Uint64).Store", pkg + "publish", pkg + "fenceInLoop"}; !slices.Equal(chain, want) {
		t.Errorf("chain = %q, want %q", chain, want)
	}
	if !fences[0].From(".publish") || fences[0].From("callee") {
		t.Errorf("From disagrees with the chain %q", chain)
	}
}

func TestLoopsLeaveOutPanicsAndStackGrowth(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	fenceAfterLoop(new(atomic.Uint64), nil, 0)
	asmtest.FuncOf(t, fenceAfterLoop)
	f := asmtest.Func(t, `_test\.fenceAfterLoop$`)
	if len(f.Insts.Fences()) != 1 || len(f.Insts.Calls()) != 3 {
		t.Fatalf("want a fence, and calls to callee, a panic and morestack:\n%s", f.Insts)
	}
	loop := f.InLoops()
	if len(loop.Where(disasm.Inst.IsStore)) != 1 || len(loop.Fences())+len(loop.Calls()) > 0 {
		t.Errorf("want one store, no fence and no call:\n%s", loop)
	}
}

func TestLoopsFollowJumpTables(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if loop := asmtest.FuncOf(t, fenceInSwitch).InLoops(); len(loop.Fences()) != 1 {
		t.Errorf("want one fence:\n%s", loop)
	}
}
