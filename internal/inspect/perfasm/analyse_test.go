package perfasm_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

//go:noinline
func produce(cell *atomic.Uint64, n int) {
	for i := range n {
		cell.Store(uint64(i))
	}
}

//go:noinline
func consume(n int) (x uint64) {
	for i := range n {
		x = (x*31 + uint64(i)) ^ x>>7
		x = (x*37 + 5) ^ x>>11
		x = (x*41 + 7) ^ x>>13
	}
	return x
}

// A hit is some samples at an address, with the stack's functions from the leaf outwards.
type hit struct {
	samples int64
	addr    uint64
	stack   []string
}

func analyseHits(t *testing.T, opts perfasm.Options, hits ...hit) *perfasm.Analysis {
	t.Helper()
	p := new(profile.Profile)
	for _, h := range hits {
		l := &profile.Location{Address: h.addr}
		for _, name := range h.stack {
			l.Line = append(l.Line, profile.Line{Function: &profile.Function{Name: name}})
		}
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{l}, Value: []int64{h.samples}})
	}
	a := must(perfasm.Analyse(asmtest.Binary(t), p, opts))
	disassembly.Warn(a)
	return a
}

func brief(a *perfasm.Analysis) string { return disassembly.Brief(a, disassembly.Cost{}).Text(false) }

func fenceOf(t *testing.T) disasm.Inst {
	asmtest.SkipIfInstrumented(t)
	return asmtest.FuncOf(t, produce).Insts.Fences()[0]
}

func TestOnlyTheNextInstructionIsCreditedToAFence(t *testing.T) {
	fence := fenceOf(t)
	java := &perfasm.Java{Source: "a gist", Machine: "a JVM", Shares: []perfasm.JavaShare{{After: "element", Percent: 22.58}, {After: "index", Percent: 10.8}}}
	a := analyseHits(t, perfasm.Options{Java: java},
		hit{100, fence.Addr, nil}, hit{600, fence.End(), nil}, hit{300, fence.End() + 1, nil})
	if want := "60.00% of samples follow a fence (Java listing: 22.58% and 10.80%). 1000 samples"; !strings.HasPrefix(disassembly.Summary(a), want) {
		t.Errorf("summary is %q, want %q", disassembly.Summary(a), want)
	}
	if len(a.Fences) != 1 || a.Fences[0].Address != perfasm.Address(fence.Addr) || a.Fences[0].Samples != 600 {
		t.Errorf("fences are %+v", a.Fences)
	}
	if len(a.Regions) != 1 || a.Regions[0].Samples != 1000 || len(a.Warnings) > 0 {
		t.Errorf("want one region with every sample, and no warning: %+v", a)
	}
}

//go:noinline
func seldom(cell *atomic.Uint64, when bool, x uint64) uint64 {
	if when {
		cell.Store(1)
	}
	return x*x + 1
}

func TestAFenceThatAJumpSkipsNeedsMoreThanChanceSamples(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	fence := asmtest.FuncOf(t, seldom).Insts.Fences()[0]
	for after, want := range map[int64]int64{5: 0, 50: 50} {
		if a := analyseHits(t, perfasm.Options{}, hit{2, fence.Addr, nil}, hit{after, fence.End(), nil}); a.AfterFence.Samples != want {
			t.Errorf("of %d samples, the fence has %d, want %d", after, a.AfterFence.Samples, want)
		}
	}
}

func TestAPreemptedInstructionKeepsItsSample(t *testing.T) {
	preempt := &profile.Location{Line: []profile.Line{{Function: &profile.Function{Name: "runtime.asyncPreempt"}}}}
	p := &profile.Profile{Sample: []*profile.Sample{{Location: []*profile.Location{preempt, {Address: fenceOf(t).End()}}, Value: []int64{3}}}}
	if a := must(perfasm.Analyse(asmtest.Binary(t), p, perfasm.Options{})); a.AfterFence.Samples != 3 {
		t.Errorf("the samples went to %+v", a.Functions)
	}
}

func TestAPointerStoreIsCreditedWithTheSamplesInItsWrapper(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	calls := asmtest.Func(t, `^sync/atomic\.StorePointer$`).Insts.Calls()
	call := calls.Where(func(in disasm.Inst) bool { return in.Call == "sync/atomic.StoreUintptr" })[0]
	a := analyseHits(t, perfasm.Options{}, hit{1, call.Addr, nil}, hit{7, call.End() - 1, nil}, hit{2, call.End(), nil})
	if a.AfterFence.Samples != 7 || !strings.Contains(brief(a), "CALL atomic.StoreUintptr(SB)  <- fence inside") {
		t.Errorf("want 7 samples after a marked call, got %d:\n%s", a.AfterFence.Samples, brief(a))
	}
}

func TestSyntaxes(t *testing.T) {
	for syntax, want := range map[x86.Syntax]string{"": "XCHGQ ", x86.ATT: "xchg %r", x86.Intel: "xchg qword ptr ["} {
		a := analyseHits(t, perfasm.Options{Syntax: syntax}, hit{1, fenceOf(t).End(), nil})
		if !strings.HasPrefix(a.Fences[0].Text, want) || !strings.Contains(brief(a), a.Fences[0].Text+"  <- fence") {
			t.Errorf("syntax %q: want a marked %q in\n%s", syntax, want, brief(a))
		}
	}
}

func TestARegionTakesInItsWholeLoop(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	loop := asmtest.FuncOf(t, consume).InLoops()
	a := analyseHits(t, perfasm.Options{}, hit{1, loop[len(loop)/2].Addr, nil})
	for _, in := range loop {
		if !slices.ContainsFunc(a.Regions[0].Instructions, func(got perfasm.Instruction) bool { return uint64(got.Address) == in.Addr }) {
			t.Fatalf("%s is missing from\n%s", in.Text, brief(a))
		}
	}
}

func TestThresholdKeepsBothSides(t *testing.T) {
	fence, other := fenceOf(t).End(), asmtest.FuncOf(t, consume).Entry
	producer := hit{80, fence, []string{"p.offer", "p.producer", "testing.(*B).runN", "testing.(*B).launch"}}
	sameSide := hit{20, other, []string{"p.poll", "p.producer"}}
	consumer := hit{20, other, []string{"p.poll", "p.consumer", "sync.(*WaitGroup).Go.func1"}}
	for _, tc := range []struct {
		threshold float64
		second    hit
		want      []string
	}{
		{20, sameSide, []string{"p.producer", "p.producer"}},
		{21, sameSide, []string{"p.producer"}},
		{100, sameSide, []string{"p.producer"}},
		{100, hit{20, fence, consumer.stack}, []string{"p.producer", "p.consumer"}}, // one region for both
		{100, consumer, []string{"p.producer", "p.consumer"}},
	} {
		var got []string
		for _, r := range analyseHits(t, perfasm.Options{Threshold: tc.threshold}, producer, tc.second).Regions {
			got = append(got, r.Goroutines...)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("threshold %v: regions of %q, want %q", tc.threshold, got, tc.want)
		}
	}
}

func TestTheProgramsFenceIsListedAndSetApartFromTheRuntimes(t *testing.T) {
	own := fenceOf(t)
	lock := asmtest.Func(t, `^runtime\.lock2$`).Insts.Fences()[0]
	a := analyseHits(t, perfasm.Options{Threshold: 5},
		hit{800, asmtest.FuncOf(t, consume).Entry, nil}, hit{190, lock.End(), nil}, hit{10, own.End(), nil})
	if want := "20.00% of samples follow a fence: 19.00% in Go's runtime and 1.00% outside it."; !strings.HasPrefix(disassembly.Summary(a), want) {
		t.Errorf("summary is %q, want %q", disassembly.Summary(a), want)
	}
	if text := disassembly.Document(a, "").Text(false); !strings.Contains(text, "1.00% in perfasm_test.produce") {
		t.Errorf("want the program's fence in\n%s", text)
	}
}

func TestWarnings(t *testing.T) {
	fence := fenceOf(t).End()
	for want, hits := range map[string][]hit{
		"Too few samples (100): a share may be off by 10 points": {{100, fence, nil}},
		"10% of samples were lost":                               {{900, fence, nil}, {100, fence, []string{"runtime/pprof.lostProfileEvent"}}},
		"50% of samples fell in C code":                          {{500, fence, nil}, {500, fence, []string{"runtime.cgocall"}}},
		"nothing to list":                                        {{1000, 1, nil}},
	} {
		if got := analyseHits(t, perfasm.Options{}, hits...).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("warnings are %q, want %q", got, want)
		}
	}
}

func TestJSONRoundTrip(t *testing.T) {
	a := analyseHits(t, perfasm.Options{Subject: "x"}, hit{3, fenceOf(t).End(), []string{"p.f"}})
	data := must(json.Marshal(a))
	var back *perfasm.Analysis
	if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(a, back) {
		t.Errorf("read back %+v (%v), want %+v", back, err, a)
	}
	if want := fmt.Sprintf(`"address":"%#x"`, fenceOf(t).Addr); !strings.Contains(string(data), want) {
		t.Errorf("want %s in %s", want, data)
	}
}
