package queueload

import (
	"fmt"
	"time"

	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/lab"
)

// A Load is work that any queue can be given.
type Load struct {
	Name string        // of its cases, with %s for the queue's name
	Unit string        // the metric that is its result, if that is not the time
	Turn time.Duration // as in lab.Case
	Open func(Opener) lab.Workload
}

// Case returns the load on one queue.
func (l Load) Case(impl string, open Opener) lab.Case {
	return lab.Case{Name: fmt.Sprintf(l.Name, impl), Timing: lab.Turns, Turn: l.Turn, Open: func() lab.Workload { return l.Open(open) }}
}

// Throughput is a load in which one op is one delivered element.
func Throughput() Load { return throughput("Queue/impl=%s", Capacity) }

// A Target is the lead that Offer and Poll aim for over the best queues in other languages.
type Target struct {
	Load
	Capacity int
	Lead     float64
}

// Targets returns those for throughput.
func Targets() []Target {
	return []Target{{AtCapacity(64), 64, 1.25}, {AtCapacity(1024), 1024, 1.75}, {Throughput(), Capacity, 2}}
}

// The targets for [RoundTrip], and for [Delay], where ours may take a tenth longer.
const (
	RoundTripLead = 1.2
	DelayLead     = 0.91
)

// AtCapacity is Throughput on a queue of another size.
func AtCapacity(capacity int) Load {
	return throughput(fmt.Sprintf("QueueCapacity/impl=%%s/capacity=%d", capacity), capacity)
}

// BatchCase is Throughput on the public queue, driven by OfferBatch and PollBatch.
func BatchCase(size int) lab.Case {
	return throughput("QueueBatch/size=%s", Capacity).Case(fmt.Sprint(size), inBatches(size))
}

func throughput(name string, capacity int) Load {
	return Load{Name: name, Open: func(open Opener) lab.Workload { return deliver(warm(open, capacity)) }}
}

func deliver(pipe Pipe) lab.Workload {
	var offers, polls int
	w := team.Pair(
		func(first, end int) { offers += pipe.Send(first, end) },
		func(first, end int) { polls += pipe.Receive(first, end) })
	trip := w.Metrics
	w.Metrics = func(ops int, nanos float64) map[string]float64 {
		metrics := trip(ops, nanos)
		metrics["failed-offers/op"], metrics["failed-polls/op"] = float64(offers)/float64(ops), float64(polls)/float64(ops)
		return metrics
	}
	return w
}

// A roundTripper brings its own loops for [RoundTrip], as a pipe in another language must.
type roundTripper interface {
	Ping(back Pipe, first, end int)
	Echo(back Pipe, first, end int)
}

// RoundTrip is a load in which one op is an element sent down one queue and returned by another.
func RoundTrip() Load { return Load{Name: "QueueRoundTrip/impl=%s", Open: roundTrip} }

func roundTrip(open Opener) lab.Workload {
	out, back := warm(open, Capacity), warm(open, Capacity)
	if own, ok := out.(roundTripper); ok {
		return team.Pair(
			func(first, end int) { own.Echo(back, first, end) },
			func(first, end int) { own.Ping(back, first, end) })
	}
	return team.Pair(func(first, end int) {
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

// warm opens a pipe and passes elements through it for at least a lap, so that no page fault is
// timed, nor the fences with which package queue starts. They go half a lap at a time, because
// some rings keep one slot free.
func warm(open Opener, capacity int) Pipe {
	const least = 8192
	pipe, half := open(capacity), (capacity+1)/2
	for passed := 0; passed < max(capacity, least); passed += half {
		pipe.Send(0, half)
		pipe.Receive(0, half)
	}
	return pipe
}
