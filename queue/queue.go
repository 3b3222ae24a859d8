package queue

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/pace"
)

// The elements lie in a ring, from the consumer's index, head, up to the producer's, tail. Both
// count for ever and may wrap, so only their difference has a meaning.
//
// Each box below has cache lines of its own, so a side's usual call touches no line that the
// other side has written, except that of the slot.
//
//	                            written by           read by
//	┌───────────────────────┐
//	│ slots, mask, ending   │   New and Close        both sides
//	├───────────────────────┤
//	│ tail                  │   the producer         the consumer, when its limit runs out
//	├───────────────────────┤
//	│ head                  │   the consumer         the producer, when its limit runs out
//	├───────────────────────┤
//	│ producer.limit, taker │   the producer (*)     the producer
//	├───────────────────────┤
//	│ consumer.limit, putter│   the consumer (*)     the consumer
//	└───────────────────────┘   (*) and the other side, when it parks
//
// The producer may be capacity slots ahead of the consumer. A small ring has more slots than that.
//
//	          head      consumer.limit    tail         producer.limit
//	           ↓              ↓            ↓                 ↓
//	slots  ··· │ known full   │ full       │ known empty     │ empty ···

// A Queue is a bounded first-in, first-out queue from one goroutine to another.
// Make one with [New], and do not copy it. The zero Queue has no room: its blocking calls
// return an error that says so.
//
// The producer calls Offer, OfferBatch, Put and PutBatch. The consumer calls Poll, PollBatch,
// Take, TakeBatch, All and Drained. Any goroutine may call Close, Len and Cap. A role may pass
// to another goroutine if the hand-over is synchronised, and one goroutine may hold both.
type Queue[T any] struct {
	_ padding

	slots    []T
	mask     uint64
	capacity uint64
	ending   ending
	_        padding

	tail cell
	_    padding
	head cell
	_    padding

	producer side
	taker    waiter // where the consumer parks
	taken    *T     // the element that was removed for a parked consumer
	_        padding
	consumer side
	putter   waiter // where the producer parks
	pending  *T     // the element that a parked producer wants to add
	_        padding
}

// padding spans two cache lines, because x86 prefetchers fetch lines in pairs.
type padding [128]byte

// Offer adds v and returns true, or returns false if the queue is full or closed.
func (q *Queue[T]) Offer(v T) (ok bool) {
	inline(func() {
		tail := q.producer.index
		if tail != q.producer.limit {
			*q.slot(tail) = v
			q.producer.advance(&q.tail, tail+1)
			if !q.taker.mayPark() {
				ok = true
				return
			}
		}
		// The two rare cases share this test so that the compiler saves the caller's registers
		// here, and not in every turn of its loop.
		if q.producer.index == tail {
			ok = q.refreshAndOffer(v)
		} else {
			ok = q.wakeTaker()
		}
	})
	return ok
}

// Poll removes the oldest element and returns it and true, or returns false if the queue is
// empty. The queue keeps no reference to the element.
//
// A Poll that fails again takes some tens of nanoseconds, because it gets ready for the next
// element. To look over many queues that are mostly empty, use PollBatch or Len.
func (q *Queue[T]) Poll() (v T, ok bool) {
	inline(func() {
		head := q.consumer.index
		if head != q.consumer.limit {
			slot := q.slot(head)
			v = *slot
			zero(slot)
			q.consumer.advance(&q.head, head+1)
			if !q.putter.mayPark() {
				ok = true
				return
			}
		}
		if q.consumer.index == head {
			v, ok = q.refreshAndPoll()
		} else {
			q.wakePutter()
			ok = true
		}
	})
	return v, ok
}

// refreshAndOffer is Offer once the producer has reached its limit.
//
//go:noinline
func (q *Queue[T]) refreshAndOffer(v T) bool {
	if q.isClosed() || !q.producer.refresh(&q.head, q.capacity) {
		return false
	}
	q.prefetchRun(&q.producer)
	*q.slot(q.producer.index) = v
	q.producer.advance(&q.tail, q.producer.index+1)
	return !q.taker.mayPark() || q.wakeTaker()
}

// refreshAndPoll is Poll once the consumer has reached its limit.
//
//go:noinline
func (q *Queue[T]) refreshAndPoll() (v T, ok bool) {
	if waiting := q.consumer.run == 0; !q.findElements() {
		if waiting {
			pace.Expect(unsafe.Pointer(q.slot(q.consumer.index)))
		}
		return v, false
	}
	q.prefetchRun(&q.consumer)
	slot := q.slot(q.consumer.index)
	v = *slot
	zero(slot)
	q.consumer.advance(&q.head, q.consumer.index+1)
	if q.putter.mayPark() {
		q.wakePutter()
	}
	return v, true
}

// inline calls body. Offer and Poll are over the compiler's inlining budget, but a function
// literal that is called once has ten times that budget, so this puts their usual paths
// into the caller's loop.
func inline(body func()) { body() }

// findRoom refreshes the producer's limit, and reports whether a slot is free.
func (q *Queue[T]) findRoom() bool {
	return !q.isClosed() && q.producer.refresh(&q.head, q.capacity)
}

// findElements refreshes the consumer's limit, and reports whether a slot is full.
func (q *Queue[T]) findElements() bool {
	if q.consumer.refresh(&q.tail, 0) && q.ending.begun.loadAcquire() != 0 {
		q.consumer.limit = q.end()
	}
	return q.consumer.limit != q.consumer.index
}

// prefetchRun fetches the start of a new run all at once, where the side's loop would miss on one
// line after another. It leaves the run's last line, on which the other side may still be at work.
func (q *Queue[T]) prefetchRun(s *side) {
	inline(func() {
		const line, most = 64, 512
		size := uint64(unsafe.Sizeof(q.slots[0]))
		if s.run*size >= 2*line {
			beforeWrap := q.mask + 1 - s.index&q.mask
			pace.Prefetch(unsafe.Pointer(q.slot(s.index)), uintptr(min(s.run*size-line, beforeWrap*size, most)))
		}
	})
}

// slot is &q.slots[index&q.mask] without the bounds check.
func (q *Queue[T]) slot(index uint64) *T {
	offset := uintptr(index&q.mask) * unsafe.Sizeof(q.slots[0])
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(q.slots)), offset))
}

// zero clears *p. A large zero value would be allocated, and a small one is a few stores.
func zero[T any](p *T) {
	if unsafe.Sizeof(*p) > 1024 {
		clear(unsafe.Slice(p, 1))
	} else {
		*p = *new(T)
	}
}

// OfferBatch adds the first n elements of vs, as many as fit, and returns n.
// The consumer sees them all at once. It returns 0 if the queue is closed.
func (q *Queue[T]) OfferBatch(vs []T) int {
	tail := q.producer.index
	if len(vs) == 0 || int(q.producer.limit-tail) < len(vs) && !q.findRoom() {
		return 0
	}
	n := min(int(q.producer.limit-tail), len(vs))
	first, second := q.span(tail, n)
	copy(second, vs[copy(first, vs):])
	q.producer.advance(&q.tail, tail+uint64(n))
	if q.taker.mayPark() && !q.wakeTaker() {
		return 0
	}
	return n
}

// PollBatch moves the oldest n elements to dst[:n], as many as there are and fit, and returns n.
func (q *Queue[T]) PollBatch(dst []T) int {
	head := q.consumer.index
	if int(q.consumer.limit-head) < len(dst) && !q.findElements() {
		return 0
	}
	n := min(int(q.consumer.limit-head), len(dst))
	first, second := q.span(head, n)
	copy(dst[copy(dst, first):], second)
	clear(first)
	clear(second)
	q.consumer.advance(&q.head, head+uint64(n))
	if q.putter.mayPark() {
		q.wakePutter()
	}
	return n
}

// span returns n slots from index on: those before the end of the array, and those that wrap.
func (q *Queue[T]) span(index uint64, n int) (first, second []T) {
	first = q.slots[index&q.mask:]
	first = first[:min(n, len(first))]
	return first, q.slots[:n-len(first)]
}

// Len estimates the number of elements, and is always between 0 and Cap. If the consumer sees
// more than 0, its next Poll succeeds. If the producer sees less than Cap, there is room.
func (q *Queue[T]) Len() int {
	// In this order the difference is never negative, but both sides may move between the loads.
	head := q.head.loadAcquire()
	tail := q.tail.loadAcquire()
	if q.isClosed() {
		tail = q.end()
	}
	return int(min(tail-head, q.capacity))
}

// Cap returns the number of elements that fit.
func (q *Queue[T]) Cap() int { return int(q.capacity) }
