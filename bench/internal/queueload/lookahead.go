package queueload

import (
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// maxStride is JCTools' default for how far the producer looks ahead.
const maxStride = 4096

// lookahead is the algorithm of JCTools' SpscArrayQueue, for comparison. An empty slot holds
// zero, so neither side reads the other's index, and each call makes two ordered stores.
// It carries any int but -1. M is access.Release or access.Volatile.
type lookahead[M access.Mode] struct {
	_      Padded
	slots  []varhandle.Uint64
	mask   uint64
	stride uint64
	_      Padded
	tail   varhandle.Uint64
	limit  uint64 // the slots from tail to here are known to be empty
	_      Padded
	head   varhandle.Uint64
	_      Padded
}

// Lookahead opens the algorithm of the JCTools listing. The capacity must be a power of two, and at least 4.
func Lookahead[M access.Mode](capacity int) Pipe {
	n := uint64(capacity)
	return &lookahead[M]{slots: make([]varhandle.Uint64, n), mask: n - 1, stride: min(n/4, maxStride)}
}

// Offer adds v unless the queue is full.
func (q *lookahead[M]) Offer(v int) (ok bool) {
	inline(func() {
		tail := q.tail.LoadPlain()
		slot := &q.slots[tail&q.mask]
		if tail >= q.limit {
			if q.slots[(tail+q.stride)&q.mask].LoadAcquire() == 0 {
				q.limit = tail + q.stride
			} else if slot.LoadAcquire() != 0 {
				return
			}
		}
		publish[M](slot, uint64(v)+1)
		publish[M](&q.tail, tail+1)
		ok = true
	})
	return ok
}

// Poll removes the oldest element, if there is one.
func (q *lookahead[M]) Poll() (v int, ok bool) {
	inline(func() {
		head := q.head.LoadPlain()
		slot := &q.slots[head&q.mask]
		if element := slot.LoadAcquire(); element != 0 {
			publish[M](slot, 0)
			publish[M](&q.head, head+1)
			v, ok = int(element-1), true
		}
	})
	return v, ok
}

func (q *lookahead[M]) Send(first, end int) int {
	return Send(first, end, func(v int) bool { return q.Offer(v) })
}

func (q *lookahead[M]) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) { return q.Poll() })
}
