package main

import (
	"runtime"

	workiva "github.com/Workiva/go-datastructures/queue"
	"github.com/puzpuzpuz/xsync/v4"

	"github.com/fencebench/fencebench/bench/internal/queueload"
)

// A backOff is what a loop does after a failed call. The Rust peer knows these numbers too.
type backOff int

const (
	retryAtOnce backOff = iota
	spinHint            // x86's PAUSE
	yieldThread
)

func openXsyncYielding(capacity int) queueload.Pipe {
	return xsyncYieldingPipe{xsync.NewSPSCQueue[int](capacity)}
}

// An xsyncYieldingPipe backs off with runtime.Gosched, as xsync's README advises.
type xsyncYieldingPipe xsyncPipe

func (p xsyncYieldingPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool {
		ok := p.q.TryEnqueue(v)
		if !ok {
			runtime.Gosched()
		}
		return ok
	})
}

func (p xsyncYieldingPipe) Receive(first, end int) int {
	return queueload.Receive(first, end, func() (int, bool) {
		v, ok := p.q.TryDequeue()
		if !ok {
			runtime.Gosched()
		}
		return v, ok
	})
}

func openXsync(capacity int) queueload.Pipe { return xsyncPipe{xsync.NewSPSCQueue[int](capacity)} }

type xsyncPipe struct{ q *xsync.SPSCQueue[int] }

func (p xsyncPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool { return p.q.TryEnqueue(v) })
}

func (p xsyncPipe) Receive(first, end int) int {
	return queueload.Receive(first, end, func() (int, bool) { return p.q.TryDequeue() })
}

func openWorkiva(capacity int) queueload.Pipe {
	return workivaPipe{workiva.NewRingBuffer(uint64(capacity))}
}

// A workivaPipe carries only the low byte of each integer. The ring holds interface values,
// and a larger one would be allocated.
type workivaPipe struct{ q *workiva.RingBuffer }

func (p workivaPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool {
		ok, _ := p.q.Offer(uint8(v))
		return ok
	})
}

// Receive waits inside Get, because the ring has no call that fails at once when it is empty.
func (p workivaPipe) Receive(first, end int) int {
	for i := first; i < end; i++ {
		v, _ := p.q.Get()
		queueload.Check(int(v.(uint8)), int(uint8(i)))
	}
	return 0
}

func openWorkivaBlocking(capacity int) queueload.Pipe {
	return workivaBlockingPipe{openWorkiva(capacity).(workivaPipe)}
}

// A workivaBlockingPipe sends with Put, which has the ring's own back-off.
type workivaBlockingPipe struct{ workivaPipe }

func (p workivaBlockingPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool { return p.q.Put(uint8(v)) == nil })
}
