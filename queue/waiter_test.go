package queue

import (
	"bytes"
	"context"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/fencebench/fencebench/internal/core/pace"
	"github.com/fencebench/fencebench/varhandle"
)

func TestABusyQueueStopsFencing(t *testing.T) {
	q := startingAt(t, 8, 0)
	for i := range fencedRun {
		if !q.taker.mayPark() || !q.putter.mayPark() {
			t.Fatalf("the fences ended after %d elements", i)
		}
		q.Offer(i)
		q.Poll()
	}
	if q.taker.mayPark() || q.putter.mayPark() {
		t.Error("a side still fences")
	}
}

// Each trial starts with a waker that has stopped fencing, so that the waiter needs its barrier.
func TestNoWakeUpIsLostAfterTheFencesHaveStopped(t *testing.T) {
	trials := 2000
	if testing.Short() || !varhandle.NativeRelease() { // the stores are then fences
		trials = 100
	}
	const coldBytes = 64 << 20
	cold := bytes.Repeat([]byte{1}, coldBytes)
	for name, sides := range map[string]struct {
		queued     int
		wait, wake func(*Queue[int])
	}{
		"Take": {0, func(q *Queue[int]) { _, _ = q.Take(context.Background()) }, func(q *Queue[int]) { q.Offer(1) }},
		"Put":  {1, func(q *Queue[int]) { _ = q.Put(context.Background(), 1) }, func(q *Queue[int]) { q.Poll() }},
	} {
		random := rand.New(rand.NewPCG(1, 1))
		synctest.Test(t, func(t *testing.T) {
			q := startingAt(t, 1, 0)
			q.OfferBatch(make([]int, sides.queued))
			for trial := range trials {
				q.taker.state.Store(0)
				q.putter.state.Store(0)
				var started, finished atomic.Bool
				go func() {
					started.Store(true)
					pace.Idle(2000)
					sides.wait(q)
					finished.Store(true)
				}()
				for tries := 0; !started.Load(); tries++ {
					if tries > 50000 { // there may be no second CPU to start it on
						runtime.Gosched()
					}
				}
				pace.Idle(random.Uint64N(3000))
				// Stores that miss the cache keep the index's store behind them in the store buffer.
				for i, at := 0, random.IntN(len(cold)); i < 40; i, at = i+1, at+1000003 {
					cold[at%coldBytes] = 0
				}
				sides.wake(q)
				if synctest.Wait(); !finished.Load() {
					q.Close()
					t.Fatalf("%s, trial %d: the waiter was not woken", name, trial)
				}
			}
		})
	}
}
