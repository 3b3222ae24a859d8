package queueload

import "github.com/fencebench/fencebench/internal/lab"

// workSteps is the length of the chain of multiplications that a slow side works through
// for each element.
const workSteps = 8

// SlowProducer is Throughput with a producer that works on each element, so the queue runs nearly empty.
func SlowProducer() Load {
	return Load{Name: "QueueSlow/side=producer/impl=%s", Open: func(open Opener) lab.Workload {
		return deliver(&slowProducer{Pipe: warm(open, Capacity)})
	}}
}

// SlowConsumer is Throughput with a consumer that works on each element, so the queue runs nearly full.
func SlowConsumer() Load {
	return Load{Name: "QueueSlow/side=consumer/impl=%s", Open: func(open Opener) lab.Workload {
		return deliver(&slowConsumer{Pipe: warm(open, Capacity)})
	}}
}

type (
	slowProducer struct {
		Pipe
		worker
	}
	slowConsumer struct {
		Pipe
		worker
	}
)

func (p *slowProducer) Send(first, end int) int    { return p.slowly(first, end, p.Pipe.Send) }
func (p *slowConsumer) Receive(first, end int) int { return p.slowly(first, end, p.Pipe.Receive) }

// A worker keeps the result of its work, so that the compiler can neither predict nor drop it.
type worker struct{ product uint64 }

// slowly moves one element at a time. The indirect call is part of the work, and is the same
// for every queue.
func (w *worker) slowly(first, end int, move func(first, end int) int) (failed int) {
	product := w.product
	for i := first; i < end; i++ {
		failed += move(i, i+1)
		for range workSteps {
			product = product*product + uint64(i)
		}
	}
	w.product = product
	return failed
}
