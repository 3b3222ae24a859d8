package queueload

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
)

// twoThreads returns a workload whose Step gives the same range of integers to two functions:
// here on the caller's thread, and there on a second one. The second thread starts before the
// turn and spins until it is given work, so its start is not timed.
func twoThreads(there, here func(first, end int)) lab.Workload {
	const stop = -1
	var (
		ordered, heartbeat atomic.Int64
		running            sync.WaitGroup
	)
	serve := func() {
		for done := int64(0); ; {
			switch end := ordered.Load(); end {
			case stop:
				return
			case done:
				heartbeat.Add(1)
			default:
				there(int(done), int(end))
				done = end
			}
		}
	}
	return lab.Workload{
		Before: func() {
			ordered.Store(0)
			running.Go(serve)
			awaitOwnCPU(&heartbeat)
		},
		Step: func(n int) {
			end := int(ordered.Add(int64(n)))
			here(end-n, end)
		},
		Check: func(int) {
			ordered.Store(stop)
			running.Wait()
		},
	}
}

// awaitOwnCPU waits until the heartbeat is seen to move all the time. The kernel may start a
// thread on the CPU of the one that woke it, where each hand-over would cost a time slice.
func awaitOwnCPU(heartbeat *atomic.Int64) {
	const beats, patience = 200, 50 * time.Millisecond
	start, last := time.Now(), heartbeat.Load()
	for seen := 0; seen < beats && time.Since(start) < patience; {
		if now := heartbeat.Load(); now != last {
			last = now
			seen++
		}
	}
}
