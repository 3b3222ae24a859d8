package queue

import (
	"context"
	"iter"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/core/spsc"
)

// ErrClosed is returned by Put once the queue is closed, and by Take once it is also empty.
var ErrClosed = spsc.ErrClosed

// A Queue is a bounded first-in, first-out queue from one goroutine to another.
// Make one with [New], and do not copy it. The zero Queue has no room: its blocking calls
// return an error that says so.
//
// The producer calls Offer, OfferBatch, Put, PutBatch and Close. The consumer calls Poll,
// PollBatch, Take, TakeBatch, All and Drained. Any goroutine may call Len and Cap. A role may pass
// to another goroutine if the hand-over is synchronised, and one goroutine may hold both.
type Queue[T any] struct {
	ring spsc.Ring[T, access.Release, spsc.Paced, spsc.Padded]
}

// The compiler can inline a function of varhandle into a package that does not import it only
// if this package has inlined it too. Instantiating Queue here does that.
var _ = New[byte]

// New returns an empty queue for capacity elements, rounded up to a power of two.
//
// It returns an error if capacity is not positive, or if that many elements would take more
// than 1 GiB (256 MiB on a 32-bit target). An element of no size counts as one byte.
func New[T any](capacity int) (*Queue[T], error) {
	q := new(Queue[T])
	if err := q.ring.Init(capacity); err != nil {
		return nil, err
	}
	return q, nil
}

// Offer adds v and returns true, or returns false if the queue is full or closed.
func (q *Queue[T]) Offer(v T) bool { return q.ring.Offer(v) }

// Poll removes the oldest element and returns it and true, or returns false if the queue is
// empty. The queue keeps no reference to the element.
func (q *Queue[T]) Poll() (T, bool) { return q.ring.Poll() }

// OfferBatch adds the first n elements of vs, as many as fit, and returns n.
// The consumer sees them all at once. It returns 0 if the queue is closed.
func (q *Queue[T]) OfferBatch(vs []T) int { return q.ring.OfferBatch(vs) }

// PollBatch moves the oldest n elements to dst[:n], as many as there are and fit, and returns n.
func (q *Queue[T]) PollBatch(dst []T) int { return q.ring.PollBatch(dst) }

// Put adds v, and waits for room if the queue is full.
//
// It returns ctx.Err() if ctx is done, even if there is room, and otherwise [ErrClosed] if the
// queue is closed. After an error, v has not been added.
func (q *Queue[T]) Put(ctx context.Context, v T) error { return q.ring.Put(ctx, v) }

// Take removes and returns the oldest element, and waits for one if the queue is empty.
//
// It returns ctx.Err() if ctx is done, even if there is an element, and otherwise [ErrClosed]
// if the queue is closed and empty. After an error, nothing has been removed.
func (q *Queue[T]) Take(ctx context.Context) (T, error) { return q.ring.Take(ctx) }

// PutBatch adds all of vs in order, and waits for room as often as it must. It returns how many
// it added, which is less than len(vs) only with an error. The errors are those of [Queue.Put].
func (q *Queue[T]) PutBatch(ctx context.Context, vs []T) (int, error) {
	return q.ring.PutBatch(ctx, vs)
}

// TakeBatch moves the oldest n elements to dst[:n], as many as there are and fit, and returns n.
// It waits for one if the queue is empty, unless dst is empty too. The errors are those of
// [Queue.Take], and n is then 0.
func (q *Queue[T]) TakeBatch(ctx context.Context, dst []T) (int, error) {
	return q.ring.TakeBatch(ctx, dst)
}

// All takes and yields elements until Take would return an error: the queue is drained, or ctx is
// done. [Queue.Drained] tells which. A loop that ends early leaves the other elements in the queue.
func (q *Queue[T]) All(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			if v, err := q.ring.Take(ctx); err != nil || !yield(v) {
				return
			}
		}
	}
}

// Drained reports whether the queue is closed and empty, so that no element will ever come.
// A consumer that polls asks this when Poll fails.
func (q *Queue[T]) Drained() bool { return q.ring.Drained() }

// Close ends the stream. Everything accepted before it is still delivered; then Take returns
// [ErrClosed]. It belongs to the producer, as with a channel, and may be repeated.
func (q *Queue[T]) Close() { q.ring.Close() }

// Len estimates the number of elements, and is always between 0 and Cap. If the consumer sees
// more than 0, its next Poll succeeds. If the producer sees less than Cap, there is room.
func (q *Queue[T]) Len() int { return q.ring.Len() }

// Cap returns the number of elements that fit.
func (q *Queue[T]) Cap() int { return q.ring.Cap() }
