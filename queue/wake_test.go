package queue_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/fencebench/fencebench/queue"
)

// No timer runs in these tests or in the queue, so a lost wake-up leaves both sides asleep.
// In a bubble, synctest reports that at once.

func TestAMillionHandOversNeedNoTimer(t *testing.T) {
	n := max(scaled(10e6), 1000)
	if !testing.Short() && scaled(250) > 0 {
		n = max(n, 1e6)
	}
	for _, procs := range []int{1, 2} {
		t.Run(fmt.Sprint("GOMAXPROCS=", procs), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
			handOver(t, newQueue[int](t, 1), n)
			synctest.Test(t, func(t *testing.T) { handOver(t, newQueue[int](t, 1), n/10) })
		})
	}
}

func handOver(t *testing.T, q *queue.Queue[int], n int) {
	go func() {
		for i := range n {
			_ = q.Put(t.Context(), i)
		}
	}()
	for i := range n {
		if v, err := q.Take(t.Context()); v != i || err != nil {
			t.Fatalf("element %d is %d, with error %v", i, v, err)
		}
	}
}

func TestAnElementPutAsTheConsumerFallsAsleepIsDelivered(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	synctest.Test(t, func(t *testing.T) {
		q := newQueue[int](t, 2)
		for trial := range scaled(2e6) {
			var started, delivered atomic.Bool
			go func() {
				started.Store(true)
				_, err := q.Take(context.Background())
				delivered.Store(err == nil)
			}()
			for tries := 0; !started.Load(); tries++ {
				if tries > 20000 { // there may be no second CPU to start it on
					runtime.Gosched()
				}
			}
			for range random.IntN(1000) {
				started.Load()
			}
			q.Offer(trial)
			if synctest.Wait(); !delivered.Load() {
				q.Close()
				t.Fatalf("trial %d: the consumer sleeps beside an element", trial)
			}
		}
	})
}

func TestAQueueSleepsInsideAndOutsideBubbles(t *testing.T) {
	q := newQueue[int](t, 1)
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			finish := asleep(t, time.Hour, func() error { _, err := q.Take(t.Context()); return err })
			q.Offer(1)
			if err := finish(); err != nil {
				t.Error(err)
			}
			handOver(t, q, 2000)
			synctest.Wait()
		})
		done := make(chan struct{})
		go func() {
			defer close(done)
			_, _ = q.PutBatch(t.Context(), make([]int, 2000))
		}()
		for range 2000 {
			if _, err := q.Take(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		<-done
	}
}

// sleepOften returns a queue whose two sides have slept many times under ctx.
func sleepOften(ctx context.Context, t *testing.T) *queue.Queue[int] {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	q, done := newQueue[int](t, 1), make(chan struct{})
	go func() {
		defer close(done)
		_, _ = q.PutBatch(ctx, make([]int, 5000))
	}()
	for range 5000 {
		_, _ = q.Take(ctx)
	}
	<-done
	return q
}

func TestAContextInLongUseStillEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	q := sleepOften(ctx, t)
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, err := q.Take(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Take returned %v", err)
	}
}

func TestAContextInLongUseDoesNotKeepAQueueAlive(t *testing.T) {
	q := weak.Make(sleepOften(t.Context(), t))
	for range 10 {
		if runtime.GC(); q.Value() == nil {
			return
		}
	}
	t.Error("the queue was not collected")
}
