// Package team runs one case on several threads at once.
package team

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/fencebench/fencebench/internal/lab"
)

// Workload returns a workload whose Step(n) calls work(thread, n) once for each thread, all at
// the same time. An operation is therefore one by every thread. Thread 0 is the caller of Step.
// After each turn the other threads end, and check is given the operations of that turn.
func Workload(threads int, work func(thread, n int), check func(ops int)) lab.Workload {
	t := &team{others: int64(threads - 1), work: work}
	return lab.Workload{
		Before: t.start,
		Step:   t.step,
		Check: func(ops int) {
			t.stop()
			check(ops)
		},
	}
}

// Between steps the other threads spin. Waking a sleeping thread would take longer than a short
// step, and the caller would have done its share alone by then.
type team struct {
	others  int64
	work    func(thread, n int)
	running sync.WaitGroup

	_     cpu.CacheLinePad // keeps the spinning off the lines of whatever is allocated nearby
	n     int              // the size of the newest step; 0 ends the turn
	steps atomic.Int64     // the steps begun in this turn
	idle  atomic.Int64     // the other threads that are waiting for the next step
	_     cpu.CacheLinePad
}

func (t *team) start() {
	t.steps.Store(0)
	t.idle.Store(0)
	for other := range int(t.others) {
		t.running.Go(func() { t.follow(other + 1) })
	}
	await(&t.idle, t.others)
}

func (t *team) follow(thread int) {
	for next := int64(1); ; next++ {
		t.idle.Add(1)
		await(&t.steps, next)
		if t.n == 0 {
			return
		}
		t.work(thread, t.n)
	}
}

func (t *team) step(n int) {
	t.announce(n)
	t.work(0, n)
	await(&t.idle, t.others)
}

func (t *team) stop() {
	t.announce(0)
	t.running.Wait()
}

func (t *team) announce(n int) {
	t.n = n
	t.idle.Store(0)
	t.steps.Add(1)
}

// await spins until count is want. It yields now and then, in case two threads share a CPU.
func await(count *atomic.Int64, want int64) {
	for spins := 1; count.Load() != want; spins++ {
		if spins%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
}
