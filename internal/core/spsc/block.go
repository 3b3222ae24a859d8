package spsc

import (
	"context"
	"errors"
	"unsafe"
)

// ErrClosed is package queue's ErrClosed.
var ErrClosed = errors.New("queue: closed")

var errZero = errors.New("queue: a zero Queue has no slots; make one with queue.New")

// Put and Take inline as far as the receive on which they park. The CPU mispredicts every return
// after a switch of goroutine, so one more frame would cost as much as the rest of the call.

// Put adds v, and waits for room if there is none.
func (r *Ring[T, M, R, P]) Put(ctx context.Context, v T) (err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil || r.Offer(v) {
			return
		}
		if r.pending == nil {
			err = errZero
			return
		}
		*r.pending = v
		if r.putter.prepare(ctx, &r.head, r.producer.index-r.capacity, &r.closed) {
			<-r.putter.wake
		}
		if !r.putter.served {
			err = r.putPending(ctx)
		}
	})
	return err
}

// Take removes the oldest element, and waits for one if there is none.
func (r *Ring[T, M, R, P]) Take(ctx context.Context) (v T, err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil {
			return
		}
		var ok bool
		if v, ok = r.Poll(); ok {
			return
		}
		if r.taken == nil {
			err = errZero
			return
		}
		if r.taker.prepare(ctx, &r.tail, r.consumer.index, &r.closed) {
			<-r.taker.wake
		}
		if !r.taker.served {
			err = r.awaitTaken(ctx)
		}
		v = *r.taken
		zero(r.taken)
	})
	return v, err
}

// inlineBlocking is a second [inline]. The compiler would take one within itself for recursion.
func inlineBlocking(body func()) { body() }

// PutBatch adds all of vs, and waits for room as often as it must.
func (r *Ring[T, M, R, P]) PutBatch(ctx context.Context, vs []T) (n int, err error) {
	for {
		if err := r.refusal(ctx, r.isClosed()); err != nil {
			return n, err
		}
		if n += r.OfferBatch(vs[n:]); n == len(vs) {
			return n, nil
		}
		*r.pending = vs[n]
		if err := r.putPending(ctx); err != nil {
			return n, err
		}
		if n++; n == len(vs) {
			return n, nil
		}
	}
}

// TakeBatch moves the oldest elements to dst, and waits for one if there is none.
func (r *Ring[T, M, R, P]) TakeBatch(ctx context.Context, dst []T) (int, error) {
	if err := r.refusal(ctx, r.Drained()); err != nil || len(dst) == 0 {
		return 0, err
	}
	if n := r.PollBatch(dst); n > 0 {
		return n, nil
	}
	if err := r.awaitTaken(ctx); err != nil {
		return 0, err
	}
	dst[0] = *r.taken
	zero(r.taken)
	return 1 + r.PollBatch(dst[1:]), nil
}

// refusal returns the reason why a blocking call must end, if there is one.
func (r *Ring[T, M, R, P]) refusal(ctx context.Context, ended bool) error {
	switch err := ctx.Err(); {
	case err != nil:
		return err
	case r.slots == nil:
		return errZero
	case ended:
		return ErrClosed
	}
	return nil
}

// putPending waits until *r.pending has been added, by this goroutine or by the consumer.
func (r *Ring[T, M, R, P]) putPending(ctx context.Context) error {
	for {
		if err := r.refusal(ctx, r.isClosed()); err != nil || r.OfferBatch(unsafe.Slice(r.pending, 1)) > 0 {
			zero(r.pending)
			return err
		}
		if r.putter.wait(ctx, &r.head, r.producer.index-r.capacity, &r.closed) {
			return nil
		}
	}
}

// awaitTaken waits until an element has been moved to *r.taken, by this goroutine or by the producer.
func (r *Ring[T, M, R, P]) awaitTaken(ctx context.Context) error {
	for {
		if err := r.refusal(ctx, r.Drained()); err != nil || r.PollBatch(unsafe.Slice(r.taken, 1)) > 0 {
			return err
		}
		if r.taker.wait(ctx, &r.tail, r.consumer.index, &r.closed) {
			return nil
		}
	}
}

// wakeTaker follows a store of tail while the consumer may park. If it has parked, the producer
// finishes its Take for it, as a channel's sender does for a waiting receiver. That frees a slot,
// so a ring of one slot passes three elements for each two switches of goroutine, and not one.
//
//go:noinline
func (r *Ring[T, M, R, P]) wakeTaker() {
	if !r.taker.claim() {
		return
	}
	r.putter.allowParking()
	serve := r.taker.ctx.Err() == nil && r.consumer.index != r.producer.index
	if serve {
		slot := r.slot(r.consumer.index)
		*r.taken = *slot
		zero(slot)
		r.consumer.advance(&r.head, r.consumer.index+1, fences[M]())
		r.shareIndices()
	}
	r.taker.unpark(serve)
}

// wakePutter is wakeTaker the other way round: the consumer finishes a parked Put.
//
//go:noinline
func (r *Ring[T, M, R, P]) wakePutter() {
	if !r.putter.claim() {
		return
	}
	r.taker.allowParking()
	serve := r.putter.ctx.Err() == nil && r.producer.index-r.consumer.index < r.capacity && !r.isClosed()
	if serve {
		*r.slot(r.producer.index) = *r.pending
		zero(r.pending)
		r.producer.advance(&r.tail, r.producer.index+1, fences[M]())
		r.shareIndices()
	}
	r.putter.unpark(serve)
}

// shareIndices refreshes both limits, for a goroutine that holds both roles.
func (r *Ring[T, M, R, P]) shareIndices() {
	r.consumer.limit, r.producer.limit = r.producer.index, r.consumer.index+r.capacity
}

// Close refuses further elements.
func (r *Ring[T, M, R, P]) Close() {
	r.producer.limit = r.producer.index // sends every later offer to findRoom
	r.closed.publish(1, true)
	r.taker.interrupt()
	r.putter.interrupt()
}

func (r *Ring[T, M, R, P]) isClosed() bool { return r.closed.loadAcquire() != 0 }

// Drained reports whether the ring is closed and empty. It asks in that order, because the
// last elements may arrive just before the Close.
func (r *Ring[T, M, R, P]) Drained() bool { return r.isClosed() && r.Len() == 0 }
