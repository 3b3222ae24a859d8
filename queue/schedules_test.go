package queue

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// These tests are small enough for fencebench check to try every schedule, which CI has it do.
// It takes one subtest at a time, since the schedules of two would multiply.

// inBothStates runs a test on a new queue, whose sides fence, and on one that has been busy, whose sides do not.
func inBothStates(t *testing.T, capacity int, test func(*testing.T, *Queue[int])) {
	t.Run("new", func(t *testing.T) { test(t, startingAt(t, capacity, 0)) })
	t.Run("busy", func(t *testing.T) {
		q := startingAt(t, capacity, fencedRun)
		q.taker.state.Store(0)
		q.putter.state.Store(0)
		test(t, q)
	})
}

func together(work ...func()) {
	var wg sync.WaitGroup
	for _, f := range work[1:] {
		wg.Go(f)
	}
	work[0]()
	wg.Wait()
}

func wantElements(t *testing.T, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var forever = context.Background()

func TestSchedulesOfOfferAndPoll(t *testing.T) {
	inBothStates(t, 2, func(t *testing.T, q *Queue[int]) {
		var got []int
		together(func() {
			for v := 1; v <= 3; v++ {
				for !q.Offer(v) {
					runtime.Gosched()
				}
			}
		}, func() {
			for len(got) < 3 {
				if v, ok := q.Poll(); ok {
					got = append(got, v)
				}
				runtime.Gosched()
			}
		})
		wantElements(t, got, 1, 2, 3)
	})
}

func TestSchedulesOfPutAndTake(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		var got [2]int
		together(func() {
			for v := range len(got) {
				_ = q.Put(forever, v+1)
			}
		}, func() {
			for i := range got {
				got[i], _ = q.Take(forever)
			}
		})
		wantElements(t, got[:], 1, 2)
		checkInvariants(t, q)
	})
}

func TestSchedulesOfBatches(t *testing.T) {
	inBothStates(t, 2, func(t *testing.T, q *Queue[int]) {
		got, n := make([]int, 3), 0
		together(func() { _, _ = q.PutBatch(forever, []int{1, 2, 3}) }, func() { n, _ = q.TakeBatch(forever, got) })
		q.PollBatch(got[n:])
		wantElements(t, got, 1, 2, 3)
	})
}

func TestSchedulesOfACancelledTake(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		ctx, cancel := context.WithCancel(forever)
		var v int
		var err error
		together(func() { v, err = q.Take(ctx) }, func() { q.Offer(1) }, cancel)
		if left, _ := q.Poll(); v+left != 1 || (err == nil) != (v == 1) {
			t.Errorf("Take gave %d and %v, and left %d", v, err, left)
		}
	})
}

func TestSchedulesOfACancelledPut(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		ctx, cancel := context.WithCancel(forever)
		var err error
		q.Offer(1)
		together(func() { err = q.Put(ctx, 2) }, func() { q.Poll() }, cancel)
		if _, added := q.Poll(); added != (err == nil) {
			t.Errorf("Put gave %v, and added: %t", err, added)
		}
	})
}

func TestSchedulesOfAnOfferAfterClose(t *testing.T) {
	inBothStates(t, 2, func(t *testing.T, q *Queue[int]) {
		var got int
		together(func() {
			q.Offer(1)
			q.Close()
			if q.OfferBatch(nil); q.Offer(2) {
				t.Error("a closed queue took an element")
			}
		}, func() { got, _ = q.Take(forever) })
		wantElements(t, slices.AppendSeq([]int{got}, q.All(forever)), 1)
	})
}

func TestSchedulesOfAConsumerThatCloses(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		var accepted, got []int
		together(func() {
			for v := 1; v <= 2 && q.Put(forever, v) == nil; v++ {
				accepted = append(accepted, v)
			}
		}, func() {
			q.Close()
			got = slices.Collect(q.All(forever))
		})
		wantElements(t, got, accepted...)
		checkInvariants(t, q)
	})
}

func TestSchedulesOfAThirdGoroutineThatClosesOnAnOffer(t *testing.T) {
	inBothStates(t, 2, func(t *testing.T, q *Queue[int]) {
		q.producer.limit += q.capacity // so that the offer takes its usual path
		var accepted int
		var got []int
		together(func() { accepted = q.OfferBatch([]int{1, 2}) }, q.Close, func() {
			if v, ok := q.Poll(); ok {
				got = append(got, v)
			}
		})
		wantElements(t, slices.AppendSeq(got, q.All(forever)), []int{1, 2}[:accepted]...)
		checkInvariants(t, q)
	})
}

func TestSchedulesOfAThirdGoroutineThatClosesOnAParkedPut(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		if q.Offer(1); !q.putter.mayPark() {
			t.Skip("a Put parks only after it has made the queue fence, as a new one does")
		}
		var got []int
		want := []int{1}
		together(func() {
			if q.Put(forever, 2) == nil {
				want = append(want, 2)
			}
		}, q.Close, func() {
			v, _ := q.Poll()
			got = append(got, v)
			if v, ok := q.Poll(); ok {
				got = append(got, v)
			}
		})
		wantElements(t, slices.AppendSeq(got, q.All(forever)), want...)
	})
}

func TestSchedulesOfCloseAndAParkedSide(t *testing.T) {
	inBothStates(t, 1, func(t *testing.T, q *Queue[int]) {
		var err error
		if together(func() { _, err = q.Take(forever) }, q.Close); !errors.Is(err, ErrClosed) {
			t.Errorf("Take gave %v", err)
		}
	})
}
