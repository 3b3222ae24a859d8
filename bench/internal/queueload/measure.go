package queueload

import (
	"sync/atomic"
	"testing"
	"time"
)

// calibration is the b.N up to which package testing is only finding out how long an op takes.
const calibration = 10000

// Throughput returns a benchmark in which one op is one delivered element.
func Throughput(open func(capacity int) Pipe, capacity int) func(*testing.B) {
	return func(b *testing.B) {
		pipe := warm(b, open, capacity)
		var offers, polls int
		together(b, func() { offers = pipe.Send(0, b.N) }, func() { polls = pipe.Receive(0, b.N) })
		b.ReportMetric(float64(offers)/float64(b.N), "failed-offers/op")
		b.ReportMetric(float64(polls)/float64(b.N), "failed-polls/op")
	}
}

// RoundTrip returns a benchmark in which one op is an element sent down one queue and
// returned by another.
func RoundTrip(open func(capacity int) Pipe, capacity int) func(*testing.B) {
	return func(b *testing.B) {
		out, back := warm(b, open, capacity), warm(b, open, capacity)
		together(b, func() {
			for i := range b.N {
				out.Receive(i, i+1)
				back.Send(i, i+1)
			}
		}, func() {
			for i := range b.N {
				out.Send(i, i+1)
				back.Receive(i, i+1)
			}
		})
	}
}

// warm opens a pipe and runs one lap of it, so that no page fault is timed. It goes in
// halves, because some rings keep one slot free.
func warm(b *testing.B, open func(capacity int) Pipe, capacity int) Pipe {
	pipe := open(capacity)
	if b.N <= calibration {
		return pipe
	}
	for range 2 {
		pipe.Send(0, capacity/2)
		pipe.Receive(0, capacity/2)
	}
	return pipe
}

// together times two functions on two goroutines, from when both are running until both return.
func together(b *testing.B, there, here func()) {
	var heartbeat atomic.Uint64
	var started atomic.Bool
	done := make(chan struct{})
	go func() {
		defer close(done)
		for !started.Load() {
			heartbeat.Add(1)
		}
		there()
	}()
	awaitOwnCPU(&heartbeat)
	b.ResetTimer()
	started.Store(true)
	here()
	<-done
	b.StopTimer()
}

// awaitOwnCPU waits until the heartbeat is seen to move all the time. The kernel may start a
// thread on the CPU of the one that woke it, where each hand-over would cost a time slice.
func awaitOwnCPU(heartbeat *atomic.Uint64) {
	const beats, patience = 200, 50 * time.Millisecond
	start, last := time.Now(), uint64(0)
	for seen := 0; seen < beats && time.Since(start) < patience; {
		if now := heartbeat.Load(); now != last {
			last = now
			seen++
		}
	}
}
