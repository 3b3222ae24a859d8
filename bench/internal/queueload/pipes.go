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

func (p library) Ping(back Pipe, first, end int) {
	for i, back := first, back.(library); i < end; i++ {
		Send(i, i+1, func(v int) bool { return p.q.Offer(v) })
		Receive(i, i+1, func() (int, bool) { return back.q.Poll() })
	}
}

func (p library) Echo(back Pipe, first, end int) {
	for i, back := first, back.(library); i < end; i++ {
		Receive(i, i+1, func() (int, bool) { return p.q.Poll() })
		Send(i, i+1, func(v int) bool { return back.q.Offer(v) })
	}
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

func (p blocking) Forward(n int, next Pipe) {
	to := next.(blocking).q
	for range n {
		v, _ := p.q.Take(cancellable)
		_ = to.Put(cancellable, v) // the last stage checks what arrives
	}
}

var cancellable, _ = context.WithCancel(context.Background())

// inBatches returns pipes on the public queue, driven by OfferBatch and PollBatch.
// Every element is still written and checked.
func inBatches(size int) Opener {
	return func(capacity int) Pipe { return batches{newQueue(capacity), ownLines(size), ownLines(size)} }
}

type batches struct {
	q              *queue.Queue[int]
	sent, received []int
}

// ownLines returns n integers that share no cache line with anything else.
func ownLines(n int) []int {
	const margin = 32
	return make([]int, margin+n+margin)[margin:][:n]
}

func (p batches) Send(first, end int) (failed int) {
	for ; first < end; first += len(p.sent) {
		batch := p.sent[:min(len(p.sent), end-first)]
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
	for first < end {
		n := p.q.PollBatch(p.received[:min(len(p.received), end-first)])
		if n == 0 {
			failed++
		}
		for i, v := range p.received[:n] {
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

func (c channel) Forward(n int, next Pipe) {
	to := next.(channel)
	for range n {
		to <- <-c
	}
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
