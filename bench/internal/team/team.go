// Package team runs one case on several threads at once.
package team

import (
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/varhandle"
)

// LineTrip is the metric of two threads that gives the nanoseconds in which a bare cache line goes from one to the other
// and back. It changes severalfold with where they run, and every figure of theirs follows it.
const LineTrip = "line-trip-ns"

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
		Metrics: func(int, float64) map[string]float64 {
			if len(t.trips) == 0 {
				return map[string]float64{}
			}
			defer func() { t.trips = t.trips[:0] }()
			return map[string]float64{LineTrip: results.Median(t.trips).Value}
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
	rally    = -2
)

// Between steps the other threads spin. Waking a sleeping thread would take longer than a short
// step, and the caller would have done its share alone by then.
type team struct {
	others  int64
	work    func(thread, n int)
	running sync.WaitGroup

	_     cpu.CacheLinePad // keeps the spinning off the lines of whatever is allocated nearby
	n     int              // the size of the newest step
	steps varhandle.Int64  // the steps begun in this turn
	idle  varhandle.Int64  // the other threads that are waiting for the next step
	_     cpu.CacheLinePad
	ball  varhandle.Int64
	_     cpu.CacheLinePad
	trips []float64 // one for each turn since the metrics were read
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
	start := time.Now()
	for i := 0; t.others > 0 && i < greetings && time.Since(start) < patience; i++ {
		t.announce(greeting)
		await(&t.idle, t.others)
	}
	if t.others == 1 && time.Since(start) < patience {
		t.ball.Store(0)
		t.announce(rally)
		begun := time.Now()
		t.play(0)
		t.trips = append(t.trips, float64(time.Since(begun))/rallyTrips)
		await(&t.idle, t.others)
	}
}

const rallyTrips = 200

// play counts one word up in turns with the other thread.
func (t *team) play(thread int64) {
	for due := thread; due < 2*rallyTrips; due += 2 {
		await(&t.ball, due)
		t.ball.StoreRelease(due + 1)
	}
}

func (t *team) follow(thread int) {
	for next := int64(1); ; next++ {
		t.idle.Add(1)
		await(&t.steps, next)
		switch t.n {
		case farewell:
			return
		case rally:
			t.play(1)
		case greeting:
		default:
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
func await(count *varhandle.Int64, want int64) {
	for spins := 1; count.Load() != want; spins++ {
		if spins%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
}
