package queue

import (
	"context"
	"runtime"

	"github.com/fencebench/fencebench/internal/core/pace"
	"github.com/fencebench/fencebench/varhandle"
)

// A waiter parks one side of a queue until the other side, the waker, has moved its index.
//
// The waker stores its index and then loads state. The waiter stores state and then loads the
// index. That is the store-buffering pattern: unless both have a fence between their store and
// their load, each can miss the other's store, and the waiter sleeps for ever.
//
// So state counts the calls in which the waker must still fence, and the waiter parks only while
// that count is above zero. Only the waker lowers it. Only the waiter's side raises it, and must
// then be sure that no call which saw zero still has its store in a store buffer. There are
// three ways to be sure:
//
//   - The waker is itself parked. This is free, and usual where the two sides take turns.
//   - GOMAXPROCS is 1, so the waker is not running.
//   - A process-wide [barrier]. It is dear, so the count is then raised to fencedRun.
//
// A queue on which nobody parks soon counts down to zero, and then has no fences at all.
type waiter struct {
	state   varhandle.Uint32 // the count, and the bit parked
	served  bool             // the waker has finished the waiter's call for it
	stuckAt uint64           // the waker's index at the latest wait
	wake    chan struct{}    // carries one token each time that another goroutine clears parked
	cancellation
}

const (
	parked = 1 << 31
	// fencedRun is a number of fences that together cost a few times as much as one barrier.
	fencedRun = 4096
	// A waiter that would need a barrier first spins for a microsecond or two, if at least
	// streamRun elements have passed since its last wait. With fewer, two goroutines do better to
	// take turns on one CPU than to pass cache lines between two.
	streamRun, spinChecks, turnsPerCheck = 32, 4, 1024
)

// mayPark is all that a busy waker pays: one load from its own cache line.
func (w *waiter) mayPark() bool { return w.state.Load() != 0 }

// claim is the waker's fence, after it has stored its index and seen mayPark. It reports whether
// the waiter was parked. If so, the waker may act in the waiter's role until it calls unpark.
func (w *waiter) claim() bool {
	for {
		if state := w.state.Load(); w.state.CompareAndSwap(state, state&^parked-1) {
			return state&parked != 0
		}
	}
}

// allowParking lets w park without a barrier. Its side calls this while it has claimed the other.
func (w *waiter) allowParking() {
	if !w.mayPark() {
		w.state.StoreRelease(1)
	}
}

func (w *waiter) unpark(served bool) {
	w.served = served
	w.wake <- struct{}{}
}

// clearParked reports whether the caller is the one that ended the waiter's sleep.
func (w *waiter) clearParked() bool { return w.state.And(^uint32(parked))&parked != 0 }

// interrupt wakes the waiter if it is parked. Any goroutine may call it.
func (w *waiter) interrupt() {
	if w.clearParked() {
		w.unpark(false)
	}
}

// wait returns once the waker's index is no longer stuck, closed is set or ctx is done, and
// sometimes sooner. It reports whether the waker has finished the caller's operation.
func (w *waiter) wait(ctx context.Context, index *cell, stuck uint64, closed *cell) (served bool) {
	if w.prepare(ctx, index, stuck, closed) {
		<-w.wake
	}
	return w.served
}

// prepare is wait up to the receive from w.wake, and reports whether the caller must make it.
func (w *waiter) prepare(ctx context.Context, index *cell, stuck uint64, closed *cell) (tokenDue bool) {
	ready := func() bool { return index.loadAcquire() != stuck || closed.loadAcquire() != 0 }
	streaming := stuck-w.stuckAt >= streamRun
	w.stuckAt, w.served = stuck, false
	if !w.mayPark() {
		if streaming && runtime.GOMAXPROCS(0) > 1 {
			for range spinChecks {
				if pace.Idle(turnsPerCheck); ready() {
					return false
				}
			}
		}
		w.demandFences()
	}
	if w.waits < watchAfter || !identical(ctx, w.ctx) {
		w.follow(ctx)
	}
	if count := w.state.Load(); count == 0 || !w.state.CompareAndSwap(count, count|parked) {
		return false // the waker has moved
	}
	switch {
	case ready():
	case w.watch != nil:
		if !w.watch.fired.Load() {
			return true
		}
	case w.done == nil:
		return true
	default:
		select {
		case <-w.wake:
			return false
		case <-w.done:
		}
	}
	return !w.clearParked() // if someone has claimed the waiter, it may be acting in its role
}

// demandFences raises a count of zero. It asks for GOMAXPROCS after the store, since that may change.
func (w *waiter) demandFences() {
	w.state.Store(1)
	if runtime.GOMAXPROCS(0) > 1 {
		w.state.Store(fencedRun)
		barrier()
	}
}
