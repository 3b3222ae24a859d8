// Package team runs one case on several threads at once.
package team

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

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

// Pair returns a workload whose Step gives the same range of integers to two functions: here on
// the caller's thread, and there on a second one. Each turn counts from zero.
func Pair(there, here func(first, end int)) lab.Workload {
	sides, done := [...]func(first, end int){here, there}, [2]int{}
	return Workload(len(sides), func(thread, n int) {
		sides[thread](done[thread], done[thread]+n)
		done[thread] += n
	}, func(int) { clear(done[:]) })
}

// Divided returns a workload that divides each step's operations among the threads.
// Each thread's numbers go on from where the last step ended.
func Divided(threads int, work func(thread, first, end int)) lab.Workload {
	const wrap = 1 << 30 // keeps the numbers within a 32-bit int
	next := make([]int, threads)
	return Workload(threads, func(thread, n int) {
		first, each, rest := next[thread], n/threads, n%threads
		next[thread] = (first + each + rest) % wrap
		if thread == 0 {
			each += rest
		}
		work(thread, first, first+each)
	}, func(int) {})
}

// The sizes of the steps that are no work.
const (
	greeting = 0
	farewell = -1
)

// Between steps the other threads spin. Waking a sleeping thread would take longer than a short
// step, and the caller would have done its share alone by then.
type team struct {
	others  int64
	work    func(thread, n int)
	running sync.WaitGroup

	_     cpu.CacheLinePad // keeps the spinning off the lines of whatever is allocated nearby
	n     int              // the size of the newest step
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
	// The kernel may start a thread on the CPU of the one that woke it, where each hand-over would
	// cost a time slice. So many greetings in time show that each has a CPU of its own.
	const greetings, patience = 200, 50 * time.Millisecond
	for i, start := 0, time.Now(); t.others > 0 && i < greetings && time.Since(start) < patience; i++ {
		t.announce(greeting)
		await(&t.idle, t.others)
	}
}

func (t *team) follow(thread int) {
	for next := int64(1); ; next++ {
		t.idle.Add(1)
		await(&t.steps, next)
		if t.n == farewell {
			return
		} else if t.n != greeting {
			t.work(thread, t.n)
		}
	}
}

func (t *team) step(n int) {
	if t.others > 0 { // a lone thread is spared the fences
		t.announce(n)
	}
	t.work(0, n)
	await(&t.idle, t.others)
}

func (t *team) stop() {
	t.announce(farewell)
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
