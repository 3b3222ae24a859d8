package perfasm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
)

func TestASampleCountsForTheInstructionThatRanBefore(t *testing.T) {
	share := func(percent float64) perfasm.Share { return perfasm.Share{Percent: percent} }
	r := perfasm.Region{Instructions: []perfasm.Instruction{
		{Address: 1, Text: "JMP 5", Jump: 5},
		{Address: 2, Text: "XCHGQ", Fence: true, Share: share(10)},
		{Address: 3, Text: "INCQ", Share: share(50)},
		{Address: 4, Text: "CALL", Fence: true, Call: "sync/atomic.StoreUintptr", Share: share(25)},
		{Address: 5, Text: "JLT 2", Jump: 2},
		{Address: 6, Text: "RET"},
		{Address: 7, Text: "MOVQ", Share: share(15)},
	}}
	a := perfasm.Analysis{Regions: []perfasm.Region{r}}
	if got, want := a.Parts(r), []float64{0, 0.5, 0, 0.25, 0.1, 0, 0.15}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if a.SetCost(8, 1); r.Instructions[1].NanosPerOp != 4 {
		t.Errorf("the fence costs %v of 8 ns, want 4", r.Instructions[1].NanosPerOp)
	}
}

func TestContentionIsCPUTimeOverThatOnOneCPU(t *testing.T) {
	profile := func(nanos, cpus float64, fenceSamples int64) *perfasm.Analysis {
		return &perfasm.Analysis{Samples: 1000, NanosPerOp: nanos, CPUs: cpus,
			Fences: []perfasm.Fence{{Address: 1, Share: perfasm.Share{Samples: fenceSamples, Percent: float64(fenceSamples) / 10}}}}
	}
	for name, tc := range map[string]struct {
		together, alone *perfasm.Analysis
		want            float64
	}{
		"one line":                   {profile(12, 2, 900), profile(3, 1, 900), 8},
		"a line each":                {profile(1.5, 2, 900), profile(3, 1, 900), 1},
		"a hundred fences each time": {profile(150, 2, 900), profile(300, 1, 900), 1},
		"beside much other work":     {profile(100, 2, 200), profile(160, 1, 22), 10},
	} {
		tc.together.SetContention(tc.alone)
		if f := tc.together.Fences[0]; !tc.together.MayContend() || math.Abs(f.Contention/tc.want-1) > 0.01 || f.Contended() != (tc.want > 1) {
			t.Errorf("%s: contention is %v, want %v", name, f.Contention, tc.want)
		}
	}
	if profile(300, 1, 900).MayContend() {
		t.Error("one thread may contend")
	}
}
