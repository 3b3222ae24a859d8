// Package spsc is the core of package queue: a ring buffer for one producer and one consumer.
// It is written once over a store mode, a [Refresh] and a [Padding], so that the benchmarks can
// undo its design one step at a time. Package queue documents the behaviour of each method.
package spsc

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
)

// A Ring holds the elements from the consumer's index, head, up to the producer's, tail. Both
// count for ever and may wrap, so only their difference has a meaning. M is access.Release or
// access.Volatile.
//
// Each box below has cache lines of its own, so a side's usual call touches no line that the
// other side has written, except that of the slot.
//
//	                            written by           read by
//	┌───────────────────────┐
//	│ slots, mask, closed   │   Init and Close       both sides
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
type Ring[T any, M access.Mode, R Refresh, P Padding] struct {
	_ P

	slots    []T
	mask     uint64
	capacity uint64
	closed   cell
	_        P

	tail cell
	_    P
	head cell
	_    P

	producer side
	taker    waiter // where the consumer parks
	taken    *T     // the element that was removed for a parked consumer
	_        P
	consumer side
	putter   waiter // where the producer parks
	pending  *T     // the element that a parked producer wants to add
	_        P
}

// Offer adds v unless the ring is full or closed.
func (r *Ring[T, M, R, P]) Offer(v T) (ok bool) {
	inline(func() {
		if !caches[R]() {
			r.findRoom()
		}
		tail := r.producer.index
		if tail != r.producer.limit {
			*r.slot(tail) = v
			r.producer.advance(&r.tail, tail+1, fences[M]())
			if !r.taker.mayPark() {
				ok = true
				return
			}
		}
		// The two rare cases share this test so that the compiler saves the caller's registers
		// here, and not in every turn of its loop.
		if r.producer.index == tail {
			ok = r.refreshAndOffer(v)
		} else {
			r.wakeTaker()
			ok = true
		}
	})
	return ok
}

// Poll removes the oldest element, if there is one.
func (r *Ring[T, M, R, P]) Poll() (v T, ok bool) {
	inline(func() {
		if !caches[R]() {
			r.findElements()
		}
		head := r.consumer.index
		if head != r.consumer.limit {
			slot := r.slot(head)
			v = *slot
			zero(slot)
			r.consumer.advance(&r.head, head+1, fences[M]())
			if !r.putter.mayPark() {
				ok = true
				return
			}
		}
		if r.consumer.index == head {
			v, ok = r.refreshAndPoll()
		} else {
			r.wakePutter()
			ok = true
		}
	})
	return v, ok
}

// refreshAndOffer is Offer once the producer has reached its limit.
//
//go:noinline
func (r *Ring[T, M, R, P]) refreshAndOffer(v T) bool {
	if !caches[R]() || r.isClosed() || !r.producer.refresh(&r.head, r.capacity) {
		return false
	}
	r.prefetchRun(&r.producer)
	*r.slot(r.producer.index) = v
	r.producer.advance(&r.tail, r.producer.index+1, fences[M]())
	if r.taker.mayPark() {
		r.wakeTaker()
	}
	return true
}

// refreshAndPoll is Poll once the consumer has reached its limit.
//
//go:noinline
func (r *Ring[T, M, R, P]) refreshAndPoll() (v T, ok bool) {
	if !caches[R]() || !r.findElements() {
		return v, false
	}
	r.prefetchRun(&r.consumer)
	slot := r.slot(r.consumer.index)
	v = *slot
	zero(slot)
	r.consumer.advance(&r.head, r.consumer.index+1, fences[M]())
	if r.putter.mayPark() {
		r.wakePutter()
	}
	return v, true
}

// inline calls body. Offer and Poll are over the compiler's inlining budget, but a function
// literal that is called once has ten times that budget, so this puts their usual paths
// into the caller's loop.
func inline(body func()) { body() }

// findRoom refreshes the producer's limit, and reports whether a slot is free.
func (r *Ring[T, M, R, P]) findRoom() bool {
	return !r.isClosed() && r.producer.refresh(&r.head, r.capacity)
}

// findElements refreshes the consumer's limit, and reports whether a slot is full.
func (r *Ring[T, M, R, P]) findElements() bool { return r.consumer.refresh(&r.tail, 0) }

// prefetchRun fetches the start of a new run all at once, where the side's loop would miss on one
// line after another. It leaves the run's last line, on which the other side may still be at work.
func (r *Ring[T, M, R, P]) prefetchRun(s *side) {
	inline(func() {
		const line, most = 64, 512
		size := uint64(unsafe.Sizeof(r.slots[0]))
		if s.run*size >= 2*line {
			beforeWrap := r.mask + 1 - s.index&r.mask
			prefetch(unsafe.Pointer(r.slot(s.index)), uintptr(min(s.run*size-line, beforeWrap*size, most)))
		}
	})
}

// slot is &r.slots[index&r.mask] without the bounds check.
func (r *Ring[T, M, R, P]) slot(index uint64) *T {
	offset := uintptr(index&r.mask) * unsafe.Sizeof(r.slots[0])
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.slots)), offset))
}

// zero clears *p. A large zero value would be allocated, and a small one is a few stores.
func zero[T any](p *T) {
	if unsafe.Sizeof(*p) > 1024 {
		clear(unsafe.Slice(p, 1))
	} else {
		*p = *new(T)
	}
}

// OfferBatch adds as many of vs as fit, and returns how many.
func (r *Ring[T, M, R, P]) OfferBatch(vs []T) int {
	tail := r.producer.index
	if int(r.producer.limit-tail) < len(vs) && !r.findRoom() {
		return 0
	}
	n := min(int(r.producer.limit-tail), len(vs))
	first, second := r.span(tail, n)
	copy(second, vs[copy(first, vs):])
	r.producer.advance(&r.tail, tail+uint64(n), fences[M]())
	if r.taker.mayPark() {
		r.wakeTaker()
	}
	return n
}

// PollBatch moves the oldest elements to dst, as many as there are and fit, and returns how many.
func (r *Ring[T, M, R, P]) PollBatch(dst []T) int {
	head := r.consumer.index
	if int(r.consumer.limit-head) < len(dst) && !r.findElements() {
		return 0
	}
	n := min(int(r.consumer.limit-head), len(dst))
	first, second := r.span(head, n)
	copy(dst[copy(dst, first):], second)
	clear(first)
	clear(second)
	r.consumer.advance(&r.head, head+uint64(n), fences[M]())
	if r.putter.mayPark() {
		r.wakePutter()
	}
	return n
}

// span returns n slots from index on: those before the end of the array, and those that wrap.
func (r *Ring[T, M, R, P]) span(index uint64, n int) (first, second []T) {
	first = r.slots[index&r.mask:]
	first = first[:min(n, len(first))]
	return first, r.slots[:n-len(first)]
}

// Len estimates the number of elements.
func (r *Ring[T, M, R, P]) Len() int {
	// In this order the difference is never negative, but both sides may move between the loads.
	head := r.head.loadAcquire()
	tail := r.tail.loadAcquire()
	return int(min(tail-head, r.capacity))
}

// Cap returns the number of elements that fit.
func (r *Ring[T, M, R, P]) Cap() int { return int(r.capacity) }
