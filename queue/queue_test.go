package queue_test

import (
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/queue"
)

func newQueue[T any](t *testing.T, capacity int) *queue.Queue[T] {
	t.Helper()
	q, err := queue.New[T](capacity)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestExactlyCapElementsFit(t *testing.T) {
	for asked, want := range map[int]int{1: 1, 2: 2, 3: 4, 4: 4, 5: 8, 1023: 1024, 132000: 262144} {
		q := newQueue[int](t, asked)
		fitted := 0
		for fitted <= want && q.Offer(fitted) {
			fitted++
		}
		if q.Cap() != want || fitted != want || q.Len() != want {
			t.Errorf("New(%d): Cap %d, %d fitted, Len %d; want %d", asked, q.Cap(), fitted, q.Len(), want)
		}
	}
}

func refusal[T any](capacity int) string {
	if q, err := queue.New[T](capacity); err != nil && q == nil {
		return err.Error()
	}
	return "no error"
}

func TestBadCapacityIsRefused(t *testing.T) {
	mostMiB := map[bool]string{true: "ask for 1024 or less", false: "ask for 256 or less"}[math.MaxInt > math.MaxInt32]
	for _, tc := range []struct{ name, got, want string }{
		{"zero", refusal[int](0), "not positive"},
		{"negative", refusal[int](-1), "not positive"},
		{"least int", refusal[int](math.MinInt), "not positive"},
		{"greatest int", refusal[byte](math.MaxInt), "over the limit"},
		{"a billion words", refusal[int](1e9), "over the limit"},
		{"no size", refusal[struct{}](1<<30 + 1), "over the limit"},
		{"large elements", refusal[[1 << 20]byte](1025), mostMiB},
		{"too large once rounded", refusal[[1<<19 + 1]byte](1025), mostMiB},
	} {
		if !strings.Contains(tc.got, tc.want) {
			t.Errorf("%s: got %q, want %q", tc.name, tc.got, tc.want)
		}
	}
}

// carries sends the values round a small queue, singly and as a batch, until it has wrapped.
func carries[T any](t *testing.T, values ...T) {
	t.Helper()
	q := newQueue[T](t, 4)
	for range 5 {
		got := make([]T, len(values))
		for i, v := range values {
			offered := q.Offer(v)
			var polled bool
			if got[i], polled = q.Poll(); !offered || !polled {
				t.Fatalf("%T: Offer %t, Poll %t", v, offered, polled)
			}
		}
		batch := make([]T, len(values))
		if q.OfferBatch(values) != len(values) || q.PollBatch(batch) != len(values) ||
			!reflect.DeepEqual(got, values) || !reflect.DeepEqual(batch, values) {
			t.Fatalf("%T: the elements changed on the way", values)
		}
		if _, ok := q.Poll(); ok {
			t.Fatalf("%T: an extra element arrived", values)
		}
	}
}

func TestAnyElementType(t *testing.T) {
	type large struct {
		name  string
		words [17000]uint64
		next  *int
	}
	carries(t, 0, -1, math.MinInt)
	carries(t, nil, new(7), nil)
	carries(t, "", "text", "")
	carries[any](t, nil, 0, []int{1})
	carries(t, struct{}{}, struct{}{}, struct{}{})
	carries(t, [3]byte{}, [3]byte{1, 2, 3}, [3]byte{4, 5, 6})
	carries(t, large{}, large{"a", [17000]uint64{0: 1, 16999: 2}, new(3)}, large{})
}

func TestOnlyQueuedElementsStayAlive(t *testing.T) {
	type object [8]int
	for name, remove := range map[string]func(*queue.Queue[*object]){
		"Poll":      func(q *queue.Queue[*object]) { q.Poll(); q.Poll() },
		"PollBatch": func(q *queue.Queue[*object]) { q.PollBatch(make([]*object, 2)) },
		"TakeBatch": func(q *queue.Queue[*object]) { _, _ = q.TakeBatch(t.Context(), make([]*object, 2)) },
		"Take":      func(q *queue.Queue[*object]) { _, _ = q.Take(t.Context()); _, _ = q.Take(t.Context()) },
	} {
		q := newQueue[*object](t, 4)
		q.PollBatch(make([]*object, q.OfferBatch(make([]*object, 3)))) // the next two straddle the end
		var refs [3]weak.Pointer[object]
		for i := range refs {
			o := new(object)
			refs[i] = weak.Make(o)
			q.Offer(o)
		}
		remove(q)
		runtime.GC()
		alive := [3]bool{refs[0].Value() != nil, refs[1].Value() != nil, refs[2].Value() != nil}
		if alive != [3]bool{false, false, true} || q.Len() != 1 {
			t.Errorf("%s: alive = %v with Len %d, want only the one still queued", name, alive, q.Len())
		}
	}
}

func TestNoAllocation(t *testing.T) {
	q, batch, ctx := newQueue[string](t, 8), make([]string, 3), t.Context()
	allocs := testing.AllocsPerRun(100, func() {
		q.Offer("a")
		q.Poll()
		q.OfferBatch(batch)
		q.PollBatch(batch)
		_ = q.Put(ctx, "b")
		_, _ = q.Take(ctx)
		_, _ = q.PutBatch(ctx, batch)
		_, _ = q.TakeBatch(ctx, batch)
	})
	if allocs != 0 {
		t.Errorf("%v allocations a round", allocs)
	}
}

func TestSingleCallsAllocateNothingUpTo128KiB(t *testing.T) {
	q, ctx := newQueue[[128 << 10]byte](t, 1), t.Context()
	var v [128 << 10]byte
	if allocs := testing.AllocsPerRun(10, func() {
		q.Offer(v)
		v, _ = q.Poll()
		_ = q.Put(ctx, v)
		v, _ = q.Take(ctx)
	}); allocs != 0 {
		t.Errorf("%v allocations a round", allocs)
	}
}

func TestBatchesAllocateNothingAtAnySize(t *testing.T) {
	type huge [1 << 20]byte
	q, ctx, sent, received := newQueue[huge](t, 1), t.Context(), make([]huge, 4), make([]huge, 1)
	go func() {
		for ctx.Err() == nil {
			_, _ = q.PutBatch(ctx, sent)
		}
	}()
	if allocs := testing.AllocsPerRun(20, func() {
		for range sent {
			_, _ = q.TakeBatch(ctx, received)
		}
	}); allocs != 0 {
		t.Errorf("%v allocations for %d elements", allocs, len(sent))
	}
}
