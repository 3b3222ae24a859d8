package queue

import (
	"runtime"
	"sync"
)

// An ending fixes the index at which a closed queue's stream stops.
//
// Offer does not ask whether the queue is closed: it publishes its element, and then loads the state
// of the consumer's waiter, as it must anyway. So the goroutine that closes makes that state say
// "fence", waits with a [barrier] for every offer that missed this, and takes the tail as the end.
// An offer that saw it finds the flag after its fence, and takes back what lies beyond the end.
// The consumer reads the flag after each read of the tail, so it never sees such an element.
type ending struct {
	begun cell
	once  sync.Once
	index uint64
}

// Close ends the stream. Everything accepted before it is still delivered; then Take returns
// [ErrClosed]. Any goroutine may call it, and more than once. An element that is offered at the
// same time is either accepted and delivered, or refused.
func (q *Queue[T]) Close() {
	q.end()
	q.taker.interrupt()
	q.putter.interrupt()
}

// end closes the queue, or waits for the goroutine that is doing so, and returns the last index.
//
//go:noinline
func (q *Queue[T]) end() uint64 {
	q.ending.once.Do(func() {
		q.ending.begun.word.Store(1)
		q.taker.state.Or(1)
		// Every offer to a young queue has had a fence.
		if q.tail.loadAcquire() >= fencedRun && runtime.GOMAXPROCS(0) > 1 {
			barrier()
		}
		q.ending.index = q.tail.loadAcquire()
	})
	return q.ending.index
}

// isClosed reports whether the end is fixed, and waits for that if it is about to be.
func (q *Queue[T]) isClosed() bool {
	if q.ending.begun.loadAcquire() == 0 {
		return false
	}
	q.end()
	return true
}

// confirm reports whether a closed queue has accepted the producer's latest elements, and else takes them back.
func (q *Queue[T]) confirm() bool {
	end := q.end()
	beyond := int(q.producer.index - end)
	first, second := q.span(end, beyond)
	clear(first)
	clear(second)
	q.producer.advance(&q.tail, end)
	q.producer.limit = end // sends every later offer to findRoom
	return beyond == 0
}

// Drained reports whether the queue is closed and empty, so that no element will ever come.
// A consumer that polls asks this when Poll fails.
func (q *Queue[T]) Drained() bool {
	return q.isClosed() && q.Len() == 0 // in this order, since the last elements may arrive just before the Close
}
