package queueload

import (
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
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

func TestEveryPipeNoticesAnElementOutOfOrder(t *testing.T) {
	for name, open := range map[string]Opener{
		"library": Library, "blocking": Blocking, "batches": Batches(4), "channel": Channel, "select": Select,
		"slow producer": SlowProducer(Library), "slow consumer": SlowConsumer(Library),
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
