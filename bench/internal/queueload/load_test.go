package queueload

import (
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestASlowSideReallyMultiplies(t *testing.T) {
	var w worker
	want := uint64(0)
	for i := range 5 {
		for range workSteps {
			want = want*want + uint64(i)
		}
	}
	if w.slowly(0, 5, func(int, int) int { return 0 }); w.product != want {
		t.Errorf("the work gave %d, want %d", w.product, want)
	}
	asmtest.SkipIfInstrumented(t)
	loop := asmtest.Func(t, `queueload\.\(\*slowProducer\)\.Send$`).InLoops()
	if len(loop.Where(func(in disasm.Inst) bool { return in.Op == "IMUL" })) == 0 {
		t.Errorf("want a multiplication in the loop:\n%s", loop)
	}
}

func TestASlowSideTakesMoreInstructions(t *testing.T) {
	oneThread := func(name string, open func() Pipe) lab.Case {
		return lab.Case{Name: name, Open: func() lab.Workload {
			pipe := open()
			return lab.Workload{Step: func(n int) { pipe.Send(0, n); pipe.Receive(0, n) }}
		}}
	}
	perOp := casetest.InstructionsPerOp(t, []lab.Case{
		oneThread("plain", func() Pipe { return Lookahead[access.Volatile](64) }),
		oneThread("producer", func() Pipe { return &slowProducer{Pipe: Lookahead[access.Volatile](64)} }),
		oneThread("consumer", func() Pipe { return &slowConsumer{Pipe: Lookahead[access.Volatile](64)} }),
	})
	for _, side := range []string{"producer", "consumer"} {
		if extra := perOp[side] - perOp["plain"]; extra < 4*workSteps {
			t.Errorf("a slow %s adds %v instructions an element, for %d steps of work", side, extra, workSteps)
		}
	}
}

func TestDelayIsThatOfTheMedianWindow(t *testing.T) {
	var d Delays
	for _, scale := range []time.Duration{1, 1000, 2} {
		window := d.Extend(200)
		for i := range window {
			window[i] = scale * time.Duration(199-i)
		}
		d.EndTurn()
	}
	if got := d.Metrics(); got[MedianDelay] != 200 || got[TailDelay] != 396 {
		t.Errorf("got %v", got)
	}
}

func TestEveryPipeNoticesAnElementOutOfOrder(t *testing.T) {
	for name, open := range map[string]Opener{
		"library": Library, "blocking": Blocking, "batches": inBatches(4), "channel": Channel, "select": Select,
		"slow producer": func(n int) Pipe { return &slowProducer{Pipe: Library(n)} },
		"slow consumer": func(n int) Pipe { return &slowConsumer{Pipe: Library(n)} },
	} {
		t.Run(name, func(t *testing.T) {
			pipe := open(16)
			for range 3 {
				if failed := pipe.Send(0, 11) + pipe.Receive(0, 11); failed != 0 {
					t.Errorf("%d calls failed", failed)
				}
			}
			pipe.Send(0, 2)
			pipe.Send(3, 4)
			defer func() {
				if recover() == nil {
					t.Error("a lost element passed the check")
				}
			}()
			pipe.Receive(0, 3)
		})
	}
}

func TestOnlyFailedCallsAreCounted(t *testing.T) {
	calls, next := 0, 5
	everyThird := func() bool { calls++; return calls%3 == 0 }
	offers := Send(5, 9, func(int) bool { return everyThird() })
	polls := Receive(5, 9, func() (int, bool) {
		if !everyThird() {
			return 0, false
		}
		next++
		return next - 1, true
	})
	if offers != 8 || polls != 8 {
		t.Errorf("%d failed offers and %d failed polls, want 8 of each", offers, polls)
	}
}
