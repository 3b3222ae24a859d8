package queueload

import "github.com/fencebench/fencebench/internal/lab"

// Throughput returns a workload in which one op is one delivered element.
func Throughput(open Opener, capacity int) func() lab.Workload {
	return func() lab.Workload {
		pipe := warm(open, capacity)
		var offers, polls int
		w := twoThreads(
			func(first, end int) { offers += pipe.Send(first, end) },
			func(first, end int) { polls += pipe.Receive(first, end) })
		w.Metrics = func(ops int, _ float64) map[string]float64 {
			return map[string]float64{
				"failed-offers/op": float64(offers) / float64(ops),
				"failed-polls/op":  float64(polls) / float64(ops),
			}
		}
		return w
	}
}

// RoundTrip returns a workload in which one op is an element sent down one queue and
// returned by another.
func RoundTrip(open Opener, capacity int) func() lab.Workload {
	return func() lab.Workload {
		out, back := warm(open, capacity), warm(open, capacity)
		return twoThreads(func(first, end int) {
			for i := first; i < end; i++ {
				out.Receive(i, i+1)
				back.Send(i, i+1)
			}
		}, func(first, end int) {
			for i := first; i < end; i++ {
				out.Send(i, i+1)
				back.Receive(i, i+1)
			}
		})
	}
}

// warm opens a pipe and runs one lap of it, so that no page fault is timed. It goes in
// halves, because some rings keep one slot free.
func warm(open Opener, capacity int) Pipe {
	pipe := open(capacity)
	for range 2 {
		pipe.Send(0, capacity/2)
		pipe.Receive(0, capacity/2)
	}
	return pipe
}
