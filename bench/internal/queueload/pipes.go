package queueload

import (
	"context"

	"github.com/fencebench/fencebench/queue"
)

// Library opens the public queue, driven by Offer and Poll.
func Library(capacity int) Pipe { return library{newQueue(capacity)} }

type library struct{ q *queue.Queue[int] }

func (p library) Send(first, end int) int {
	return Send(first, end, func(v int) bool { return p.q.Offer(v) })
}

func (p library) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) { return p.q.Poll() })
}

// Blocking opens the public queue, driven by Put and Take under a context that could be cancelled.
func Blocking(capacity int) Pipe { return blocking{newQueue(capacity)} }

type blocking struct{ q *queue.Queue[int] }

func (p blocking) Send(first, end int) int {
	return Send(first, end, func(v int) bool { return p.q.Put(cancellable, v) == nil })
}

func (p blocking) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) {
		v, err := p.q.Take(cancellable)
		return v, err == nil
	})
}

var cancellable, _ = context.WithCancel(context.Background())

// Batches returns pipes on the public queue, driven by OfferBatch and PollBatch.
// Every element is still written and checked.
func Batches(size int) func(capacity int) Pipe {
	return func(capacity int) Pipe { return batches{newQueue(capacity), size} }
}

type batches struct {
	q    *queue.Queue[int]
	size int
}

func (p batches) Send(first, end int) (failed int) {
	buffer := make([]int, p.size)
	for ; first < end; first += p.size {
		batch := buffer[:min(p.size, end-first)]
		for i := range batch {
			batch[i] = first + i
		}
		for len(batch) > 0 {
			n := p.q.OfferBatch(batch)
			if n == 0 {
				failed++
			}
			batch = batch[n:]
		}
	}
	return failed
}

func (p batches) Receive(first, end int) (failed int) {
	buffer := make([]int, p.size)
	for first < end {
		n := p.q.PollBatch(buffer[:min(p.size, end-first)])
		if n == 0 {
			failed++
		}
		for i, v := range buffer[:n] {
			Check(v, first+i)
		}
		first += n
	}
	return failed
}

// Channel opens a buffered channel, driven by plain sends and receives.
func Channel(capacity int) Pipe { return make(channel, capacity) }

type channel chan int

func (c channel) Send(first, end int) int {
	return Send(first, end, func(v int) bool { c <- v; return true })
}

func (c channel) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) { return <-c, true })
}

// Select opens a buffered channel, driven by selects that do not block.
func Select(capacity int) Pipe { return make(selecting, capacity) }

type selecting chan int

func (c selecting) Send(first, end int) int {
	return Send(first, end, func(v int) bool {
		select {
		case c <- v:
			return true
		default:
			return false
		}
	})
}

func (c selecting) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) {
		select {
		case v := <-c:
			return v, true
		default:
			return 0, false
		}
	})
}

func newQueue(capacity int) *queue.Queue[int] {
	q, err := queue.New[int](capacity)
	if err != nil {
		panic(err)
	}
	return q
}
