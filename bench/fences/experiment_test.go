package fences

import (
	"os"
	"sync"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestCasesCheckTheirResult(t *testing.T) { casetest.RunEach(t, Experiment()) }

func TestEachCaseHasTheFencesOfItsName(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if skip := needs.NativeRelease(); skip != "" {
		t.Skip(skip)
	}
	for method, want := range map[string]int{"fenced": 3, "fewest": 1, "broken": 0} {
		if loop := asmtest.Func(t, `fences\.\(\*peterson\)\.`+method+`$`).InLoops(); len(loop.Fences()) != want {
			t.Errorf("%s should have %d fences:\n%s", method, want, loop)
		}
	}
}

func bothAdd(t *testing.T, add func(*peterson, int32, int)) {
	p := new(peterson)
	var other sync.WaitGroup
	other.Go(func() { add(p, 1, 1) })
	add(p, 0, 1)
	if other.Wait(); p.count != 2 {
		t.Errorf("counted %d", p.count)
	}
}

// The lesson says what check and weaken make of these. A script of package cli holds it to that.
func TestSchedulesWithThreeFences(t *testing.T) { bothAdd(t, (*peterson).fenced) }

func TestSchedulesWithOneFence(t *testing.T) { bothAdd(t, (*peterson).fewest) }

func TestNoFence(t *testing.T) {
	if os.Getenv("FENCEBENCH_BROKEN") == "" {
		t.Skip("this lock is broken; set FENCEBENCH_BROKEN=1, and have fencebench check show how")
	}
	bothAdd(t, (*peterson).broken)
}
