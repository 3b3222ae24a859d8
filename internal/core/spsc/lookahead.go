package spsc

import "github.com/fencebench/fencebench/internal/core/access"

// maxStride is JCTools' default for how far the producer looks ahead.
const maxStride = 4096

// Lookahead is the algorithm of JCTools' SpscArrayQueue, for comparison. An empty slot holds
// zero, so neither side reads the other's index, and each call makes two ordered stores.
// It carries any int but -1. M is access.Release or access.Volatile.
type Lookahead[M access.Mode] struct {
	_      Padded
	slots  []cell
	mask   uint64
	stride uint64
	_      Padded
	tail   cell
	limit  uint64 // the slots from tail to here are known to be empty
	_      Padded
	head   cell
	_      Padded
}

// NewLookahead returns an empty queue. The capacity must be a power of two, and at least 4.
func NewLookahead[M access.Mode](capacity int) *Lookahead[M] {
	n := uint64(capacity)
	return &Lookahead[M]{slots: make([]cell, n), mask: n - 1, stride: min(n/4, maxStride)}
}

// Offer adds v unless the queue is full.
func (q *Lookahead[M]) Offer(v int) (ok bool) {
	inline(func() {
		tail := q.tail.loadOwn()
		slot := &q.slots[tail&q.mask]
		if tail >= q.limit {
			if q.slots[(tail+q.stride)&q.mask].loadAcquire() == 0 {
				q.limit = tail + q.stride
			} else if slot.loadAcquire() != 0 {
				return
			}
		}
		slot.publish(uint64(v)+1, fences[M]())
		q.tail.publish(tail+1, fences[M]())
		ok = true
	})
	return ok
}

// Poll removes the oldest element, if there is one.
func (q *Lookahead[M]) Poll() (v int, ok bool) {
	inline(func() {
		head := q.head.loadOwn()
		slot := &q.slots[head&q.mask]
		if element := slot.loadAcquire(); element != 0 {
			slot.publish(0, fences[M]())
			q.head.publish(head+1, fences[M]())
			v, ok = int(element-1), true
		}
	})
	return v, ok
}
