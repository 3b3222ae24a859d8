package queue

import (
	"context"
	"errors"
	"iter"
	"unsafe"
)

// ErrClosed is returned by Put once the queue is closed, and by Take once it is also empty.
var ErrClosed = errors.New("queue: closed")

var errZero = errors.New("queue: a zero Queue has no slots; make one with queue.New")

// Put and Take inline as far as the receive on which they park. The CPU mispredicts every return
// after a switch of goroutine, so one more frame would cost as much as the rest of the call.

// Put adds v, and waits for room if the queue is full.
//
// It returns ctx.Err() if ctx is done, even if there is room, and otherwise [ErrClosed] if the
// queue is closed. After an error, v has not been added.
func (q *Queue[T]) Put(ctx context.Context, v T) (err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil || q.Offer(v) {
			return
		}
		if q.pending == nil {
			err = errZero
			return
		}
		*q.pending = v
		if q.putter.prepare(ctx, &q.head, q.producer.index-q.capacity, &q.ending.begun) {
			<-q.putter.wake
		}
		if !q.putter.served || q.ending.begun.loadAcquire() != 0 {
			err = q.putPending(ctx, q.putter.served)
		}
	})
	return err
}

// Take removes and returns the oldest element, and waits for one if the queue is empty.
//
// It returns ctx.Err() if ctx is done, even if there is an element, and otherwise [ErrClosed]
// if the queue is closed and empty. After an error, nothing has been removed.
func (q *Queue[T]) Take(ctx context.Context) (v T, err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil {
			return
		}
		var ok bool
		if v, ok = q.Poll(); ok {
			return
		}
		if q.taken == nil {
			err = errZero
			return
		}
		if q.taker.prepare(ctx, &q.tail, q.consumer.index, &q.ending.begun) {
			<-q.taker.wake
		}
		if !q.taker.served {
			err = q.awaitTaken(ctx)
		}
		v = *q.taken
		zero(q.taken)
	})
	return v, err
}

// inlineBlocking is a second [inline]. The compiler would take one within itself for recursion.
func inlineBlocking(body func()) { body() }

// PutBatch adds all of vs in order, and waits for room as often as it must. It returns how many
// it added, which is less than len(vs) only with an error. The errors are those of [Queue.Put].
func (q *Queue[T]) PutBatch(ctx context.Context, vs []T) (n int, err error) {
	for {
		if err := q.refusal(ctx, q.isClosed()); err != nil {
			return n, err
		}
		if n += q.OfferBatch(vs[n:]); n == len(vs) {
			return n, nil
		}
		*q.pending = vs[n]
		if err := q.putPending(ctx, false); err != nil {
			return n, err
		}
		if n++; n == len(vs) {
			return n, nil
		}
	}
}

// TakeBatch moves the oldest n elements to dst[:n], as many as there are and fit, and returns n.
// It waits for one if the queue is empty, unless dst is empty too. The errors are those of
// [Queue.Take], and n is then 0.
func (q *Queue[T]) TakeBatch(ctx context.Context, dst []T) (int, error) {
	if err := q.refusal(ctx, q.Drained()); err != nil || len(dst) == 0 {
		return 0, err
	}
	if n := q.PollBatch(dst); n > 0 {
		return n, nil
	}
	if err := q.awaitTaken(ctx); err != nil {
		return 0, err
	}
	dst[0] = *q.taken
	zero(q.taken)
	return 1 + q.PollBatch(dst[1:]), nil
}

// All takes and yields elements until Take would return an error: the queue is drained, or ctx is
// done. [Queue.Drained] tells which. A loop that ends early leaves the other elements in the queue.
func (q *Queue[T]) All(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			if v, err := q.Take(ctx); err != nil || !yield(v) {
				return
			}
		}
	}
}

// refusal returns the reason why a blocking call must end, if there is one.
func (q *Queue[T]) refusal(ctx context.Context, ended bool) error {
	switch err := ctx.Err(); {
	case err != nil:
		return err
	case q.slots == nil:
		return errZero
	case ended:
		return ErrClosed
	}
	return nil
}

// putPending waits until *q.pending has been added, by this goroutine or by the consumer, which may have served it already.
func (q *Queue[T]) putPending(ctx context.Context, served bool) error {
	for !served {
		if err := q.refusal(ctx, q.isClosed()); err != nil || q.OfferBatch(unsafe.Slice(q.pending, 1)) > 0 {
			zero(q.pending)
			return err
		}
		served = q.putter.wait(ctx, &q.head, q.producer.index-q.capacity, &q.ending.begun)
	}
	if q.isClosed() && !q.confirm() {
		return ErrClosed
	}
	return nil
}

// awaitTaken waits until an element has been moved to *q.taken, by this goroutine or by the producer.
func (q *Queue[T]) awaitTaken(ctx context.Context) error {
	for {
		if err := q.refusal(ctx, q.Drained()); err != nil || q.PollBatch(unsafe.Slice(q.taken, 1)) > 0 {
			return err
		}
		if q.taker.wait(ctx, &q.tail, q.consumer.index, &q.ending.begun) {
			return nil
		}
	}
}

// wakeTaker follows a store of tail while the consumer may park, or the queue may be closed. It reports
// whether the new elements are accepted.
//
// If the consumer has parked, the producer finishes its Take for it, as a channel's sender does for a waiting
// receiver. That frees a slot, so a queue of one slot passes three elements for each two switches of goroutine, and not one.
//
//go:noinline
func (q *Queue[T]) wakeTaker() (accepted bool) {
	claimed := q.taker.claim()
	closed := q.ending.begun.loadAcquire() != 0
	accepted = !closed || q.confirm()
	if !claimed {
		return accepted
	}
	q.putter.allowParking()
	serve := !closed && q.taker.ctx.Err() == nil && q.consumer.index != q.producer.index
	if serve {
		slot := q.slot(q.consumer.index)
		*q.taken = *slot
		zero(slot)
		q.consumer.advance(&q.head, q.consumer.index+1)
		q.shareIndices()
	}
	q.taker.unpark(serve)
	return accepted
}

// wakePutter is wakeTaker the other way round: the consumer finishes a parked Put.
//
//go:noinline
func (q *Queue[T]) wakePutter() {
	if !q.putter.claim() {
		return
	}
	q.taker.allowParking()
	tail := q.producer.index
	serve := q.putter.ctx.Err() == nil && tail-q.consumer.index < q.capacity
	if serve {
		q.shareIndices()
		*q.slot(tail) = *q.pending
		zero(q.pending)
		q.producer.advance(&q.tail, tail+1)
	}
	// Unparking is a fence, after which both sides can tell whether a Close might have missed the element.
	if q.putter.unpark(serve); serve && q.ending.begun.loadAcquire() == 0 {
		q.consumer.limit = tail + 1
	}
}

// shareIndices refreshes both limits, for a goroutine that holds both roles.
func (q *Queue[T]) shareIndices() {
	q.consumer.limit, q.producer.limit = q.producer.index, q.consumer.index+q.capacity
	q.consumer.run = 1
}
