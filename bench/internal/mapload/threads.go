package mapload

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/lab"
)

// wrap keeps the operations' numbers within a 32-bit int.
const wrap = 1 << 30

// share returns a workload that divides each step's operations among the threads. Each thread's
// numbers go on from where its last step ended. The other threads spin from Before until Check,
// so a step does not pay for waking them.
func share(threads int, work func(thread, first, end int)) lab.Workload {
	var (
		first, each int
		step        atomic.Int64 // counts the steps of a turn, and is -1 once the turn is over
		working     atomic.Int64
		others      sync.WaitGroup
	)
	follow := func(thread int) {
		for done := int64(0); ; done++ {
			working.Add(-1)
			for step.Load() == done {
				runtime.Gosched()
			}
			if step.Load() < 0 {
				return
			}
			work(thread, first, first+each)
		}
	}
	await := func() {
		for working.Load() > 0 {
			runtime.Gosched()
		}
	}
	return lab.Workload{
		Before: func() {
			step.Store(0)
			working.Store(int64(threads - 1))
			for thread := 1; thread < threads; thread++ {
				others.Go(func() { follow(thread) })
			}
			await()
		},
		Step: func(n int) {
			if each = n / threads; threads > 1 {
				working.Store(int64(threads - 1))
				step.Add(1)
			}
			end := first + n - each*(threads-1)
			work(0, first, end)
			await()
			first = end % wrap
		},
		Check: func(int) {
			step.Store(-1)
			others.Wait()
		},
	}
}
