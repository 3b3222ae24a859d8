package queue_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fencebench/fencebench/queue"
)

// These tests run on a fake clock, which moves only when every goroutine is asleep. So a call
// that spins for ever hangs them, and one that is woken by a timer is seen to be late.

// asleep starts call and lets it sleep for nap. The result waits for it, and fails the test
// if the clock has to move first.
func asleep(t *testing.T, nap time.Duration, call func() error) (finish func() error) {
	t.Helper()
	done := make(chan error, 1)
	go func() { done <- call() }()
	time.Sleep(nap)
	synctest.Wait()
	if len(done) > 0 {
		t.Fatalf("the call did not wait, and returned %v", <-done)
	}
	return func() error {
		t.Helper()
		synctest.Wait()
		if len(done) == 0 {
			t.Fatalf("the call is still asleep after a nap of %v", nap)
		}
		return <-done
	}
}

// forEachNap runs test in a bubble, after no sleep and after a long one.
func forEachNap(t *testing.T, name string, test func(*testing.T, *queue.Queue[int], time.Duration)) {
	t.Run(name, func(t *testing.T) {
		for _, nap := range []time.Duration{0, time.Hour} {
			synctest.Test(t, func(t *testing.T) { test(t, newQueue[int](t, 1), nap) })
		}
	})
}

func TestEveryAdditionWakesTake(t *testing.T) {
	for name, add := range map[string]func(*queue.Queue[int], int){
		"Offer":      func(q *queue.Queue[int], v int) { q.Offer(v) },
		"OfferBatch": func(q *queue.Queue[int], v int) { q.OfferBatch([]int{v}) },
		"Put":        func(q *queue.Queue[int], v int) { _ = q.Put(context.Background(), v) },
		"PutBatch":   func(q *queue.Queue[int], v int) { _, _ = q.PutBatch(context.Background(), []int{v}) },
	} {
		forEachNap(t, name, func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
			for want := 1; want <= 3; want++ {
				var got int
				finish := asleep(t, nap, func() (err error) { got, err = q.Take(t.Context()); return err })
				add(q, want)
				if err := finish(); err != nil || got != want {
					t.Fatalf("Take = %d, %v; want %d", got, err, want)
				}
			}
		})
	}
}

func TestEveryRemovalWakesPut(t *testing.T) {
	for name, remove := range map[string]func(*queue.Queue[int]) int{
		"Poll":      func(q *queue.Queue[int]) int { v, _ := q.Poll(); return v },
		"PollBatch": func(q *queue.Queue[int]) int { var v [1]int; q.PollBatch(v[:]); return v[0] },
		"Take":      func(q *queue.Queue[int]) int { v, _ := q.Take(context.Background()); return v },
		"TakeBatch": func(q *queue.Queue[int]) int {
			var v [1]int
			_, _ = q.TakeBatch(context.Background(), v[:])
			return v[0]
		},
	} {
		forEachNap(t, name, func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
			q.Offer(1)
			for want := 1; want <= 3; want++ {
				finish := asleep(t, nap, func() error { return q.Put(t.Context(), want+1) })
				got := remove(q)
				if err := finish(); err != nil || got != want {
					t.Fatalf("removed %d, want %d; Put returned %v", got, want, err)
				}
			}
		})
	}
}

func TestCloseWakesTake(t *testing.T) {
	forEachNap(t, "empty", func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
		finish := asleep(t, nap, func() error { _, err := q.Take(t.Context()); return err })
		q.Close()
		if err := finish(); !errors.Is(err, queue.ErrClosed) {
			t.Errorf("Take returned %v", err)
		}
	})
}

func TestCancellationTransfersNothing(t *testing.T) {
	forEachNap(t, "Take", func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
		ctx, cancel := context.WithCancel(t.Context())
		finish := asleep(t, nap, func() error { _, err := q.Take(ctx); return err })
		cancel()
		during := finish()
		q.Offer(1)
		_, before := q.Take(ctx)
		if !errors.Is(during, context.Canceled) || !errors.Is(before, context.Canceled) || q.Len() != 1 {
			t.Errorf("Take returned %v and %v, and left %d", during, before, q.Len())
		}
	})
	forEachNap(t, "Put", func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
		ctx, cancel := context.WithCancel(t.Context())
		q.Offer(1)
		finish := asleep(t, nap, func() error { return q.Put(ctx, 2) })
		cancel()
		during := finish()
		v, _ := q.Poll()
		before := q.Put(ctx, 3)
		if !errors.Is(during, context.Canceled) || !errors.Is(before, context.Canceled) || v != 1 || q.Len() != 0 {
			t.Errorf("Put returned %v and %v; polled %d, and %d remain", during, before, v, q.Len())
		}
	})
}

func TestDeadlineEndsTheWaitOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		_, err := newQueue[int](t, 1).Take(ctx)
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took != time.Minute {
			t.Errorf("Take returned %v after %v", err, took)
		}
	})
}

func TestBatchesWait(t *testing.T) {
	forEachNap(t, "PutBatch", func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
		ctx, cancel := context.WithCancel(t.Context())
		var added int
		finish := asleep(t, nap, func() (err error) { added, err = q.PutBatch(ctx, []int{1, 2, 3, 4, 5}); return err })
		first, _ := q.Take(ctx)
		second, _ := q.Take(ctx)
		synctest.Wait()
		cancel()
		err := finish()
		q.Close()
		got := slices.AppendSeq([]int{first, second}, q.All(t.Context()))
		if added != 3 || !errors.Is(err, context.Canceled) || !slices.Equal(got, []int{1, 2, 3}) {
			t.Errorf("PutBatch = %d, %v, and %v arrived", added, err, got)
		}
	})
	forEachNap(t, "TakeBatch", func(t *testing.T, _ *queue.Queue[int], nap time.Duration) {
		q, dst, n := newQueue[int](t, 4), make([]int, 3), 0
		finish := asleep(t, nap, func() (err error) { n, err = q.TakeBatch(t.Context(), dst); return err })
		q.OfferBatch([]int{1, 2, 3, 4})
		if err := finish(); err != nil || !slices.Equal(dst[:n], []int{1, 2, 3}) || q.Len() != 1 {
			t.Errorf("TakeBatch gave %v, %v, and left %d", dst[:n], err, q.Len())
		}
	})
}

func TestAllEnds(t *testing.T) {
	forEachNap(t, "cancelled", func(t *testing.T, q *queue.Queue[int], nap time.Duration) {
		ctx, cancel := context.WithCancel(t.Context())
		var got []int
		q.Offer(1)
		finish := asleep(t, nap, func() error { got = slices.Collect(q.All(ctx)); return nil })
		cancel()
		if _ = finish(); !slices.Equal(got, []int{1}) || q.Drained() {
			t.Errorf("got %v, and Drained = %t", got, q.Drained())
		}
	})
	t.Run("by break", func(t *testing.T) {
		q := newQueue[int](t, 4)
		q.OfferBatch([]int{1, 2, 3})
		q.Close()
		for range q.All(t.Context()) {
			break
		}
		if rest := slices.Collect(q.All(t.Context())); !slices.Equal(rest, []int{2, 3}) || !q.Drained() {
			t.Errorf("%v were left, and then Drained = %t", rest, q.Drained())
		}
	})
}

func TestTheZeroQueueNamesNew(t *testing.T) {
	var q queue.Queue[int]
	ctx, batch := t.Context(), []int{1}
	_, take := q.Take(ctx)
	_, putBatch := q.PutBatch(ctx, batch)
	_, takeBatch := q.TakeBatch(ctx, batch)
	for i, err := range []error{q.Put(ctx, 1), take, putBatch, takeBatch} {
		if err == nil || !strings.Contains(err.Error(), "queue.New") {
			t.Errorf("call %d returned %v", i, err)
		}
	}
	_, polled := q.Poll()
	if polled || q.Offer(1) || q.OfferBatch(batch)+q.PollBatch(batch)+q.Len()+q.Cap()+len(slices.Collect(q.All(ctx))) != 0 {
		t.Error("the zero Queue has room or an element")
	}
	if q.Close(); !q.Drained() {
		t.Error("the zero Queue is not drained after Close")
	}
}
