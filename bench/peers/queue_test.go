package main

import (
	"slices"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestQueueClaimsNameCasesThatRun(t *testing.T) {
	e := queueExperiment()
	for _, claim := range e.Claims {
		for _, name := range slices.Concat(claim.Slow, claim.Fast) {
			t.Run(name, func(t *testing.T) {
				i := slices.IndexFunc(e.Cases, func(c lab.Case) bool { return c.Name == name })
				if i < 0 {
					t.Fatal("no such case")
				}
				if e.Cases[i].Skip != "" {
					t.Skip(e.Cases[i].Skip)
				}
				casetest.RunEach(t, lab.Experiment{Cases: e.Cases[i : i+1]})
			})
		}
	}
}

func TestNoQueuePeerPaysForAnIndirectCall(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	for _, f := range asmtest.Funcs(t, `\.((xsync|xsyncYielding|workiva)Pipe\.(Send|Receive)|workivaBlockingPipe\.Send)$`) {
		loop := f.InLoops()
		if len(loop) == 0 || len(loop.Calls().Where(func(in disasm.Inst) bool { return in.Call == "" })) > 0 {
			t.Errorf("%s: want a loop with no indirect call:\n%s", f.Name, f.Insts)
		}
	}
}
