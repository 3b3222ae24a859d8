package queue

import (
	"context"
	"errors"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func startingAt(t rapid.TB, capacity int, start uint64) *Queue[int] {
	q, err := New[int](capacity)
	if err != nil {
		t.Fatal(err)
	}
	q.consumer.advance(&q.head, start)
	q.producer.advance(&q.tail, start)
	q.producer.limit, q.consumer.limit = start, start
	return q
}

// checkInvariants holds between calls.
func checkInvariants(t rapid.TB, q *Queue[int]) {
	head, tail := q.consumer.index, q.producer.index
	switch {
	case q.head.loadAcquire() != head || q.tail.loadAcquire() != tail:
		t.Fatal("a side's copy of its index is not the published one")
	case tail-head > q.capacity:
		t.Fatalf("%d elements in a queue for %d", tail-head, q.capacity)
	case q.consumer.limit-head > tail-head:
		t.Fatal("the consumer may pass the tail")
	case q.producer.limit-tail > head+q.capacity-tail:
		t.Fatal("the producer may pass the capacity")
	case q.isClosed() && (q.end() != tail || q.producer.limit != tail && !q.taker.mayPark()):
		t.Fatal("the queue is closed, and yet has grown or could")
	case (q.taker.state.Load()|q.putter.state.Load())&parked != 0:
		t.Fatal("a side is parked outside a call")
	case *q.pending != 0 || *q.taken != 0:
		t.Fatal("a hand-over has left its element behind")
	}
	for i := tail; i != head+uint64(len(q.slots)); i++ {
		if *q.slot(i) != 0 {
			t.Fatalf("the free slot %d holds %d", i&q.mask, *q.slot(i))
		}
	}
}

// behavesLikeASlice starts the indices shortly before a point at which some integer type wraps.
func behavesLikeASlice(t *rapid.T) {
	edge := rapid.SampledFrom([]uint64{math.MaxUint64, math.MaxInt64, math.MaxUint32, math.MaxInt32}).Draw(t, "edge")
	q := startingAt(t, rapid.IntRange(1, 17).Draw(t, "capacity"), edge-rapid.Uint64Range(0, 20).Draw(t, "short"))
	var queued []int
	closed := false
	room := func() int {
		if closed {
			return 0
		}
		return q.Cap() - len(queued)
	}
	add := func(vs []int, got int) {
		if want := min(len(vs), room()); got != want {
			t.Fatalf("added %d, want %d", got, want)
		}
		queued = append(queued, vs[:got]...)
	}
	remove := func(most int, got []int) {
		if want := queued[:min(most, len(queued))]; !slices.Equal(got, want) {
			t.Fatalf("removed %v, want %v", got, want)
		}
		queued = queued[len(got):]
	}
	count := map[bool]int{true: 1}
	t.Repeat(map[string]func(*rapid.T){
		"Offer": func(t *rapid.T) {
			v := rapid.Int().Draw(t, "v")
			add([]int{v}, count[q.Offer(v)])
		},
		"OfferBatch": func(t *rapid.T) {
			vs := rapid.SliceOfN(rapid.Int(), 0, 40).Draw(t, "vs")
			add(vs, q.OfferBatch(vs))
		},
		"Put": func(t *rapid.T) {
			if room() == 0 && !closed {
				t.Skip("would block")
			}
			err := q.Put(context.Background(), 7)
			if errors.Is(err, ErrClosed) != closed {
				t.Fatalf("Put returned %v", err)
			}
			add([]int{7}, count[err == nil])
		},
		"Poll": func(*rapid.T) {
			v, ok := q.Poll()
			remove(1, []int{v}[:count[ok]])
		},
		"PollBatch": func(t *rapid.T) {
			dst := make([]int, rapid.IntRange(0, 40).Draw(t, "room"))
			remove(len(dst), dst[:q.PollBatch(dst)])
		},
		"Take": func(t *rapid.T) {
			if len(queued) == 0 && !closed {
				t.Skip("would block")
			}
			v, err := q.Take(context.Background())
			if errors.Is(err, ErrClosed) != (len(queued) == 0) {
				t.Fatalf("Take returned %v", err)
			}
			remove(1, []int{v}[:count[err == nil]])
		},
		"PutBatch": func(t *rapid.T) {
			vs := rapid.SliceOfN(rapid.Int(), 0, 5).Draw(t, "vs")
			if room() < len(vs) && !closed {
				t.Skip("would block")
			}
			n, err := q.PutBatch(context.Background(), vs)
			if errors.Is(err, ErrClosed) != closed {
				t.Fatalf("PutBatch returned %v", err)
			}
			add(vs, n)
		},
		"TakeBatch": func(t *rapid.T) {
			dst := make([]int, rapid.IntRange(0, 40).Draw(t, "room"))
			if len(queued) == 0 && len(dst) > 0 && !closed {
				t.Skip("would block")
			}
			n, err := q.TakeBatch(context.Background(), dst)
			if errors.Is(err, ErrClosed) != (closed && len(queued) == 0) {
				t.Fatalf("TakeBatch returned %v", err)
			}
			remove(len(dst), dst[:n])
		},
		"Close": func(t *rapid.T) {
			if rapid.IntRange(0, 9).Draw(t, "dice") == 5 {
				q.Close()
				closed = true
			}
		},
		"": func(t *rapid.T) {
			checkInvariants(t, q)
			if q.Len() != len(queued) || q.Drained() != (closed && len(queued) == 0) {
				t.Fatalf("Len = %d and Drained = %t with %d queued", q.Len(), q.Drained(), len(queued))
			}
		},
	})
}

func TestBehavesLikeASliceAcrossWrapAround(t *testing.T) { rapid.Check(t, behavesLikeASlice) }

func TestLoneElementsNeverCauseAPause(t *testing.T) {
	q := startingAt(t, 1024, 0)
	unused := q.consumer.pacer
	for i := range 100 {
		q.Offer(i)
		q.Poll()
		q.Poll()
	}
	if q.consumer.pacer != unused {
		t.Error("the consumer paused")
	}
	q.OfferBatch(make([]int, 2))
	for range 3 {
		q.Poll()
	}
	if q.consumer.pacer == unused {
		t.Error("the consumer did not pause after a short run")
	}
}
