package queue

import (
	"runtime"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

func TestQueueCasesCheckTheirResult(t *testing.T) {
	for _, c := range queueCases() {
		t.Run(c.Name, func(t *testing.T) {
			if c.Skip != "" {
				t.Skip(c.Skip)
			} else if c.Full && testing.Short() {
				t.Skip("not a default case")
			}
			// Few elements, because on a busy machine each hand-over can cost a time slice.
			c.Run(&testing.B{N: 1})
			c.Run(&testing.B{N: 9})
		})
	}
}

func TestQueueCasesSkipWithOneCPU(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, c := range queueCases() {
		if !strings.Contains(c.Skip, "two CPUs") {
			t.Errorf("%s: Skip = %q", c.Name, c.Skip)
		}
	}
}

func TestQueueLoopsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	for name, want := range map[string]struct {
		receiver       string
		stores, fences int
	}{
		"release":           {`library`, 1, 0},
		"volatile":          {`ring\[.*Volatile,.*Padded\]`, 0, 1},
		"eager":             {`ring\[.*Eager,.*Padded\]`, 1, 0},
		"uncached":          {`ring\[.*Uncached,.*Padded\]`, 1, 0},
		"unpadded":          {`ring\[.*Release,.*Unpadded\]`, 1, 0},
		"lookahead":         {`lookahead\[.*Release\]`, 2, 0},
		"lookaheadvolatile": {`lookahead\[.*Volatile\]`, 0, 2},
	} {
		for _, method := range []string{"Send", "Receive"} {
			loop := asmtest.Func(t, `queueload\.`+want.receiver+`\.`+method+`$`).InLoops()
			stores := loop.Where(func(in disasm.Inst) bool { return in.IsStore() && in.From("StoreRelease") })
			indirect := loop.Calls().Where(func(in disasm.Inst) bool { return in.Call == "" })
			if len(stores) != want.stores || len(loop.Fences()) != want.fences || len(indirect) > 0 {
				t.Errorf("%s %s: want %d release stores, %d fences and no indirect call:\n%s",
					name, method, want.stores, want.fences, loop)
			}
		}
	}
}
