package spsc

import (
	"bytes"
	"context"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

type libraryRing = Ring[int, access.Release, Paced, Padded]

func TestABusyRingStopsFencing(t *testing.T) {
	r := newRing[access.Release, Paced, Padded](t, 8, 0)
	for i := range fencedRun {
		if !r.taker.mayPark() || !r.putter.mayPark() {
			t.Fatalf("the fences ended after %d elements", i)
		}
		r.Offer(i)
		r.Poll()
	}
	if r.taker.mayPark() || r.putter.mayPark() {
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
		wait, wake func(*libraryRing)
	}{
		"Take": {0, func(r *libraryRing) { _, _ = r.Take(context.Background()) }, func(r *libraryRing) { r.Offer(1) }},
		"Put":  {1, func(r *libraryRing) { _ = r.Put(context.Background(), 1) }, func(r *libraryRing) { r.Poll() }},
	} {
		random := rand.New(rand.NewPCG(1, 1))
		synctest.Test(t, func(t *testing.T) {
			r := newRing[access.Release, Paced, Padded](t, 1, 0)
			r.OfferBatch(make([]int, sides.queued))
			for trial := range trials {
				r.taker.state.Store(0)
				r.putter.state.Store(0)
				var started, finished atomic.Bool
				go func() {
					started.Store(true)
					idle(2000)
					sides.wait(r)
					finished.Store(true)
				}()
				for tries := 0; !started.Load(); tries++ {
					if tries > 50000 { // there may be no second CPU to start it on
						runtime.Gosched()
					}
				}
				idle(random.Uint64N(3000))
				// Stores that miss the cache keep the index's store behind them in the store buffer.
				for i, at := 0, random.IntN(len(cold)); i < 40; i, at = i+1, at+1000003 {
					cold[at%coldBytes] = 0
				}
				sides.wake(r)
				if synctest.Wait(); !finished.Load() {
					r.Close()
					t.Fatalf("%s, trial %d: the waiter was not woken", name, trial)
				}
			}
		})
	}
}
