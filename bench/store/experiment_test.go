package store

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

// The two-thread cases run the loop of the direct call, and package team tests that each thread runs it.
func TestMoreWorkTakesMoreInstructions(t *testing.T) {
	perOp := casetest.InstructionsPerOp(t, slices.Concat(ladderCases(), fenceCases(), dispatchCases()))
	ladders := [][]string{{dispatchName("direct", "volatile"), dispatchName("handle", "volatile"), dispatchName("adapter", "volatile")}}
	for _, r := range ladder() {
		var names []string
		for _, linger := range lingers {
			names = append(names, ladderName(r.name, linger))
			if r.skip == "" && r.name != "empty" {
				ladders = append(ladders, []string{ladderName("empty", linger), ladderName(r.name, linger)})
			}
		}
		if r.skip == "" {
			ladders = append(ladders, names)
		}
	}
	for _, names := range ladders {
		for i, name := range names[1:] {
			if perOp[name] <= perOp[names[i]] {
				t.Errorf("%s takes %v instructions, no more than the %v of %s", name, perOp[name], perOp[names[i]], names[i])
			}
		}
	}
}

// wantLoop checks the stores and fences in a function's loops, and that they make no call.
func wantLoop(t *testing.T, f disasm.Func, stores int, fences ...string) {
	t.Helper()
	loop := f.InLoops()
	var got []string
	for _, in := range loop.Fences() {
		got = append(got, in.Op)
	}
	if len(loop) == 0 || len(loop.Where(disasm.Inst.IsStore)) != stores || !slices.Equal(got, fences) || len(loop.Calls()) > 0 {
		t.Errorf("%s: want a loop of %d MOV stores, fences %v and no call:\n%s", f.Name, stores, fences, loop)
	}
}

func TestLadderHoldsWhatItsNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	shapes := map[string]string{"plain": "Plain", "opaque": "Opaque", "release": "Release", "volatile": "Volatile"}
	for _, m := range ladder() {
		t.Run(m.name, func(t *testing.T) {
			if m.skip != "" {
				t.Skip(m.skip)
			}
			stores, fences, pattern := 1, []string(nil), `bench/store\.storeLingering\[go\.shape.*`+shapes[m.name]
			switch m.name {
			case "empty":
				stores, pattern = 0, `bench/store\.lingerOnly$`
			case "volatile":
				stores, fences = 0, []string{"XCHG"}
			}
			wantLoop(t, asmtest.FuncOf(t, m.burst), stores*unroll, slices.Repeat(fences, unroll)...)

			lingering := asmtest.Func(t, pattern)
			wantLoop(t, lingering, stores, fences...)
			if work := lingering.InLoops().Where(func(in disasm.Inst) bool { return in.Op == "IMUL" }); len(work) != 2 {
				t.Errorf("want the two multiplications of a step:\n%s", lingering.Insts)
			}
			if calls := asmtest.FuncOf(t, m.lingering).Insts.Calls(); m.name != "empty" &&
				!slices.ContainsFunc(calls, func(in disasm.Inst) bool { return in.Call == lingering.Name }) {
				t.Errorf("the case does not call %s:\n%s", lingering.Name, calls)
			}
		})
	}
}

func TestFencesHoldWhatTheirNamesClaim(t *testing.T) {
	if !asm.HasFenceLoops {
		t.Skip("this build has no assembly")
	}
	for _, tc := range []struct {
		name   string
		stores int
		fences []string
	}{
		{"StoreMOV", 1, nil},
		{"StoreXCHG", 0, []string{"XCHG"}},
		{"StoreLockAdd", 1, []string{"ADD"}},
		{"StoreMFENCE", 1, []string{"MFENCE"}},
	} {
		// The other function of this name is a wrapper.
		funcs := asmtest.Funcs(t, `/asm\.`+tc.name+`$`)
		funcs = slices.DeleteFunc(funcs, func(f disasm.Func) bool { return len(f.Insts.Calls()) > 0 })
		wantLoop(t, funcs[0], tc.stores, tc.fences...)
	}
}

func TestDispatchMakesItsCalls(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	wantLoop(t, asmtest.Func(t, `bench/store\.storeRepeatedly\[go\.shape.*Volatile`), 0, "XCHG")
	if set := asmtest.Func(t, `volatileHandle\)\.set$`).Insts; len(set.Fences()) != 1 {
		t.Errorf("want a fence in the handle:\n%s", set)
	}
	indirect := func(in disasm.Inst) bool { return in.Call == "" }
	for _, f := range asmtest.Funcs(t, `bench/store\.storeThrough\[go\.shape`) {
		if loop := f.InLoops(); len(loop.Calls().Where(indirect)) != 1 {
			t.Errorf("want an indirect call in the loop:\n%s", loop)
		}
	}
	if set := asmtest.Func(t, `adapter\)\.set$`).Insts; len(set.Calls().Where(indirect)) != 2 {
		t.Errorf("want indirect calls to convert and to store:\n%s", set)
	}
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	wantLoop(t, asmtest.Func(t, `bench/store\.storeRepeatedly\[go\.shape.*Release`), 1)
	if set := asmtest.Func(t, `releaseHandle\)\.set$`).Insts; len(set.Fences()) != 0 {
		t.Errorf("want no fence in the handle:\n%s", set)
	}
}

func TestNeighboursLieOnTheLinesTheyName(t *testing.T) {
	for range 100 {
		for lines, size := range map[int]uintptr{1: 64, 2: linePair} {
			first, second := neighbours(lines)
			shared := uintptr(unsafe.Pointer(first))/size == uintptr(unsafe.Pointer(second))/size
			if first == second || shared != (lines == 1) {
				t.Fatalf("lines=%d: cells at %p and %p", lines, first, second)
			}
		}
	}
}

func TestLingerIsStepsPerStore(t *testing.T) {
	var c cells
	// Six steps of x³+1 from zero: 1, 2, 9, 730, 389017001, and that cubed plus one modulo 2⁶⁴.
	x := uint64(389017001)
	want := x*x*x + 1
	got := []uint64{storeLingering[access.Release](&c[0], 2, 3), lingerOnly(nil, 3, 2)}
	if !slices.Equal(got, []uint64{want, want}) {
		t.Errorf("work = %d, want %d", got, want)
	}
}
