package spsc

import (
	"context"
	"errors"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/core/access"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func newRing[M access.Mode, R Refresh, P Padding](t rapid.TB, capacity int, start uint64) *Ring[int, M, R, P] {
	r := new(Ring[int, M, R, P])
	if err := r.Init(capacity); err != nil {
		t.Fatal(err)
	}
	r.consumer.advance(&r.head, start, true)
	r.producer.advance(&r.tail, start, true)
	r.producer.limit, r.consumer.limit = start, start
	return r
}

// behavesLikeASlice starts the indices shortly before a point at which some integer type wraps.
func behavesLikeASlice[M access.Mode, R Refresh, P Padding](t *rapid.T) {
	edge := rapid.SampledFrom([]uint64{math.MaxUint64, math.MaxInt64, math.MaxUint32, math.MaxInt32}).Draw(t, "edge")
	r := newRing[M, R, P](t, rapid.IntRange(1, 17).Draw(t, "capacity"), edge-rapid.Uint64Range(0, 20).Draw(t, "short"))
	var queued []int
	closed := false
	room := func() int {
		if closed {
			return 0
		}
		return r.Cap() - len(queued)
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
			add([]int{v}, count[r.Offer(v)])
		},
		"OfferBatch": func(t *rapid.T) {
			vs := rapid.SliceOfN(rapid.Int(), 0, 40).Draw(t, "vs")
			add(vs, r.OfferBatch(vs))
		},
		"Put": func(t *rapid.T) {
			if room() == 0 && !closed {
				t.Skip("would block")
			}
			err := r.Put(context.Background(), 7)
			if errors.Is(err, ErrClosed) != closed {
				t.Fatalf("Put returned %v", err)
			}
			add([]int{7}, count[err == nil])
		},
		"Poll": func(*rapid.T) {
			v, ok := r.Poll()
			remove(1, []int{v}[:count[ok]])
		},
		"PollBatch": func(t *rapid.T) {
			dst := make([]int, rapid.IntRange(0, 40).Draw(t, "room"))
			remove(len(dst), dst[:r.PollBatch(dst)])
		},
		"Take": func(t *rapid.T) {
			if len(queued) == 0 && !closed {
				t.Skip("would block")
			}
			v, err := r.Take(context.Background())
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
			n, err := r.PutBatch(context.Background(), vs)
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
			n, err := r.TakeBatch(context.Background(), dst)
			if errors.Is(err, ErrClosed) != (closed && len(queued) == 0) {
				t.Fatalf("TakeBatch returned %v", err)
			}
			remove(len(dst), dst[:n])
		},
		"Close": func(t *rapid.T) {
			if rapid.IntRange(0, 9).Draw(t, "dice") == 5 {
				r.Close()
				closed = true
			}
		},
		"": func(t *rapid.T) {
			if r.Len() != len(queued) || r.Drained() != (closed && len(queued) == 0) {
				t.Fatalf("Len = %d and Drained = %t with %d queued", r.Len(), r.Drained(), len(queued))
			}
		},
	})
}

func TestEveryVariantBehavesLikeASliceAcrossWrapAround(t *testing.T) {
	t.Run("release", rapid.MakeCheck(behavesLikeASlice[access.Release, Paced, Padded]))
	t.Run("volatile", rapid.MakeCheck(behavesLikeASlice[access.Volatile, Paced, Padded]))
	t.Run("eager", rapid.MakeCheck(behavesLikeASlice[access.Release, Eager, Padded]))
	t.Run("uncached", rapid.MakeCheck(behavesLikeASlice[access.Release, Uncached, Padded]))
	t.Run("unpadded", rapid.MakeCheck(behavesLikeASlice[access.Release, Paced, Unpadded]))
}

func TestLookaheadKeepsOrderAndCapacity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := 4 << rapid.IntRange(0, 3).Draw(t, "shift")
		q, head, tail := NewLookahead[access.Release](capacity), 0, 0
		for _, burst := range rapid.SliceOf(rapid.IntRange(-40, 40)).Draw(t, "bursts") {
			for range burst {
				if ok := q.Offer(tail); ok != (tail-head < capacity) {
					t.Fatalf("Offer = %t with %d queued", ok, tail-head)
				} else if ok {
					tail++
				}
			}
			for range -burst {
				if v, ok := q.Poll(); ok != (head < tail) || ok && v != head {
					t.Fatalf("Poll = %d, %t with %d to %d queued", v, ok, head, tail)
				} else if ok {
					head++
				}
			}
		}
	})
}
