package queue

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"
	"weak"
)

// watchAfter is the number of waits under one context after which a watch is cheaper than selects.
const watchAfter = 256

// A cancellation is what a waiter knows of the context that it waits under.
//
// To park in a select on two channels takes nearly twice as long as to park on one. So a waiter
// that keeps coming back with one context has that context interrupt it, and selects no more.
type cancellation struct {
	ctx     context.Context // of the latest wait
	done    <-chan struct{} // ctx.Done()
	waits   int             // in a row with that context and outside a bubble, up to watchAfter
	watch   *watch          // on that context, or nil
	unbound bool            // the waiter's channel exists, and belongs to no bubble
}

// A watch is a call of [context.AfterFunc] that interrupts a waiter.
type watch struct {
	fired   atomic.Bool
	stop    func() bool
	cleanup runtime.Cleanup
}

// follow readies the waiter to park under a context that is new, or not yet watched.
//
// Under testing/synctest, a goroutine counts as blocked only on a channel of its own bubble, and
// to use that channel outside the bubble is fatal. So a wait in a bubble gets a channel to itself.
func (w *waiter) follow(ctx context.Context) {
	if done := ctx.Done(); done != w.done {
		if w.watch != nil {
			w.watch.stop()
			w.watch.cleanup.Stop()
		}
		w.done, w.waits, w.watch = done, 0, nil
	}
	w.ctx = ctx
	if w.waits == watchAfter {
		return
	}
	bubble := inBubble()
	if bubble || !w.unbound {
		w.wake, w.unbound, w.waits = make(chan struct{}, 1), !bubble, 0
	}
	if w.waits++; w.waits == watchAfter && w.done != nil {
		w.watch = newWatch(ctx, w)
	}
}

// newWatch holds the waiter weakly, so that a context does not keep a queue alive. A queue that is
// collected takes its watch off the context. That cleanup holds the watch weakly too, because
// the context's values may lead back to the ring.
func newWatch(ctx context.Context, w *waiter) *watch {
	self, target := new(watch), weak.Make(w)
	self.stop = context.AfterFunc(ctx, func() {
		self.fired.Store(true)
		if w := target.Value(); w != nil {
			w.interrupt()
		}
	})
	self.cleanup = runtime.AddCleanup(w, func(p weak.Pointer[watch]) {
		if self := p.Value(); self != nil {
			self.stop()
		}
	}, weak.Make(self))
	return self
}

// identical is == without its call, and without its panic on a type that is not comparable.
// It may be false for equal values.
func identical(a, b context.Context) bool {
	type words struct{ kind, value unsafe.Pointer }
	x, y := (*words)(unsafe.Pointer(&a)), (*words)(unsafe.Pointer(&b))
	return x.kind == y.kind && x.value == y.value
}

// inBubble reports whether the caller runs under testing/synctest, whose clock has no monotonic reading.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the monotonic reading
}
