package spsc

import (
	"context"
	"errors"
)

// ErrClosed is package queue's ErrClosed.
var ErrClosed = errors.New("queue: closed")

// Put adds v, and waits for room if there is none.
func (r *Ring[T, M, P]) Put(ctx context.Context, v T) (err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil {
			return
		}
		if !r.Offer(v) {
			err = r.waitAndPut(ctx, v)
		}
	})
	return
}

// Take removes the oldest element, and waits for one if there is none.
func (r *Ring[T, M, P]) Take(ctx context.Context) (v T, err error) {
	inlineBlocking(func() {
		if err = ctx.Err(); err != nil {
			return
		}
		var ok bool
		if v, ok = r.Poll(); !ok {
			v, err = r.waitAndTake(ctx)
		}
	})
	return
}

// inlineBlocking is a second [inline]. The compiler would take one within itself for recursion.
func inlineBlocking(body func()) { body() }

func (r *Ring[T, M, P]) waitAndPut(ctx context.Context, v T) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		if r.Offer(v) {
			return nil
		}
		if r.isClosed() {
			return ErrClosed
		}
		r.await(ctx, &r.producer, &r.putter, len(r.slots))
	}
}

func (r *Ring[T, M, P]) waitAndTake(ctx context.Context) (T, error) {
	for {
		if err := ctx.Err(); err != nil {
			return *new(T), err
		}
		if v, ok := r.Poll(); ok {
			return v, nil
		}
		// The last elements may have arrived between the Poll and the Close.
		if r.isClosed() && r.Len() == 0 {
			return *new(T), ErrClosed
		}
		r.await(ctx, &r.consumer, &r.taker, 0)
	}
}

// Close refuses further elements.
func (r *Ring[T, M, P]) Close() {
	r.producer.limit = r.tail.loadOwn() // sends every later offer to lookForRoom
	r.closed.publish(1, true)
	r.taker.wakeIfAsleep()
	r.putter.wakeIfAsleep()
}

func (r *Ring[T, M, P]) isClosed() bool { return r.closed.loadAcquire() != 0 }

// await waits until the ring's length is no longer stuck, the ring is closed or ctx is done.
// It may return early.
func (r *Ring[T, M, P]) await(ctx context.Context, own *side, bed *sleeper, stuck int) {
	ready := func() bool { return r.Len() != stuck || r.isClosed() }
	if !own.spinner.spin(ready) {
		bed.sleep(ctx, ready)
	}
}
