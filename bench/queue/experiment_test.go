package queue

import (
	"runtime"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

func TestCasesSkipWithOneCPU(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, c := range cases() {
		if !strings.Contains(c.Skip, "two CPUs") {
			t.Errorf("%s: Skip = %q", c.Name, c.Skip)
		}
	}
}

func TestLoopsHoldWhatTheirNamesClaim(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	for name, want := range map[string]struct {
		receiver       string
		stores, fences int
	}{
		"release":           {`library`, 1, 0},
		"volatile":          {`\(\*ring\[.*Volatile,.*Padded\]\)`, 0, 1},
		"eager":             {`\(\*ring\[.*Eager,.*Padded\]\)`, 1, 0},
		"uncached":          {`\(\*ring\[.*Uncached,.*Padded\]\)`, 1, 0},
		"unpadded":          {`\(\*ring\[.*Release,.*Unpadded\]\)`, 1, 0},
		"lookahead":         {`\(\*lookahead\[.*Release\]\)`, 2, 0},
		"lookaheadvolatile": {`\(\*lookahead\[.*Volatile\]\)`, 0, 2},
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
