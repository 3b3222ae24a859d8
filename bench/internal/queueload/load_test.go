package queueload

import "testing"

func TestEveryPipeNoticesAnElementOutOfOrder(t *testing.T) {
	for name, open := range map[string]func(int) Pipe{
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
