package queueload

import (
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/core/access"
)

func TestLookaheadKeepsOrderAndCapacity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := 4 << rapid.IntRange(0, 3).Draw(t, "shift")
		q, head, tail := Lookahead[access.Release](capacity).(*lookahead[access.Release]), 0, 0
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

func TestTheUnpaddedIndicesAreNeighbours(t *testing.T) {
	var r ring[access.Release, Paced, Unpadded]
	if gap := unsafe.Offsetof(r.head) - unsafe.Offsetof(r.tail); gap != 8 {
		t.Errorf("they are %d bytes apart", gap)
	}
}
