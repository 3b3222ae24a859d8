// Package spsc is the core of package queue: a ring for one producer and one consumer,
// written once over a [Mode] and a [Padding] so that the benchmarks can undo its design
// one step at a time. Package queue documents the behaviour of each method.
package spsc

import "unsafe"

// A Ring holds the elements from the consumer's index up to the producer's. Both indices
// count for ever and may wrap, so only their difference has a meaning.
type Ring[T any, M Mode, P Padding] struct {
	_ P

	// Both sides read these on every call, and seldom write them.
	slots  []T
	mask   uint64
	closed cell
	putter sleeper
	taker  sleeper
	_      P

	tail cell // the producer writes it; the consumer seldom reads it
	_    P
	head cell // the consumer writes it; the producer seldom reads it
	_    P

	producer side
	_        P
	consumer side
	_        P
}

// Offer adds v unless the ring is full or closed.
func (r *Ring[T, M, P]) Offer(v T) (ok bool) {
	inline(func() {
		if !caches[M]() {
			r.lookForRoom()
		}
		tail := r.tail.loadOwn()
		if int64(r.producer.limit-tail) <= 0 {
			ok = r.lookAndOffer(v)
			return
		}
		*r.slot(tail) = v
		r.tail.publish(tail+1, fences[M]())
		r.taker.wakeIfAsleep()
		ok = true
	})
	return ok
}

// Poll removes the oldest element, if there is one.
func (r *Ring[T, M, P]) Poll() (v T, ok bool) {
	inline(func() {
		if !caches[M]() {
			r.lookForElements()
		}
		head := r.head.loadOwn()
		if head == r.consumer.limit {
			v, ok = r.lookAndPoll()
			return
		}
		// Even a slot without pointers is cleared. The write moves its cache line to this
		// core whole, which costs the producer less on the next lap than a shared line does.
		slot := r.slot(head)
		v, *slot = *slot, *new(T)
		r.head.publish(head+1, fences[M]())
		if !r.putter.isAsleep() { // a return of its own saves the usual path a jump
			ok = true
			return
		}
		r.putter.wake()
		ok = true
	})
	return
}

// inline calls body. Offer and Poll are over the compiler's inlining budget, but a function
// literal that is called once has ten times that budget, so this puts their usual paths
// into the caller's loop.
func inline(body func()) { body() }

//go:noinline
func (r *Ring[T, M, P]) lookAndOffer(v T) bool { return caches[M]() && r.lookForRoom() && r.Offer(v) }

//go:noinline
func (r *Ring[T, M, P]) lookAndPoll() (v T, ok bool) {
	if caches[M]() && r.lookForElements() {
		return r.Poll()
	}
	return v, false
}

func (r *Ring[T, M, P]) lookForRoom() bool {
	return !r.isClosed() && r.producer.look(&r.head, uint64(len(r.slots)), r.tail.loadOwn())
}

func (r *Ring[T, M, P]) lookForElements() bool {
	return r.consumer.look(&r.tail, 0, r.head.loadOwn())
}

// slot is &r.slots[index&r.mask] without the bounds check.
func (r *Ring[T, M, P]) slot(index uint64) *T {
	offset := uintptr(index&r.mask) * unsafe.Sizeof(r.slots[0])
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.slots)), offset))
}

// OfferBatch adds as many of vs as fit, and returns how many.
func (r *Ring[T, M, P]) OfferBatch(vs []T) int {
	tail := r.tail.loadOwn()
	if int(r.producer.limit-tail) < len(vs) {
		r.lookForRoom()
	}
	n := min(int(r.producer.limit-tail), len(vs))
	if n <= 0 {
		return 0
	}
	first, second := r.span(tail, n)
	copy(second, vs[copy(first, vs):])
	r.tail.publish(tail+uint64(n), fences[M]())
	r.taker.wakeIfAsleep()
	return n
}

// PollBatch moves the oldest elements to dst, as many as there are and fit, and returns how many.
func (r *Ring[T, M, P]) PollBatch(dst []T) int {
	head := r.head.loadOwn()
	if int(r.consumer.limit-head) < len(dst) {
		r.lookForElements()
	}
	n := min(int(r.consumer.limit-head), len(dst))
	if n == 0 {
		return 0
	}
	first, second := r.span(head, n)
	copy(dst[copy(dst, first):], second)
	clear(first)
	clear(second)
	r.head.publish(head+uint64(n), fences[M]())
	r.putter.wakeIfAsleep()
	return n
}

// span returns n slots from index on: those before the end of the array, and those that wrap.
func (r *Ring[T, M, P]) span(index uint64, n int) (first, second []T) {
	first = r.slots[index&r.mask:]
	first = first[:min(n, len(first))]
	return first, r.slots[:n-len(first)]
}

// Len estimates the number of elements.
func (r *Ring[T, M, P]) Len() int {
	// In this order the difference is never negative, but both sides may move between the loads.
	head := r.head.loadAcquire()
	tail := r.tail.loadAcquire()
	return int(min(tail-head, uint64(len(r.slots))))
}

// Cap returns the number of elements that fit.
func (r *Ring[T, M, P]) Cap() int { return len(r.slots) }
