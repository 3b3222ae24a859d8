package litmus

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fencebench/fencebench/varhandle"
)

const (
	// batch is the number of trials between two tallies. Each has cells of its own.
	batch = 256
	// linePair is two cache lines, which some CPUs fetch together.
	linePair = 128
	// maxDelay, in turns of an empty loop, spans the time that a line takes between cores. A meeting
	// releases one thread that much later than the other, and a random delay lets them coincide.
	maxDelay = 512
	// patience is how many spins a thread waits before it supposes that the other has no CPU.
	patience = 1 << 14
)

// A tally is what a run of trials saw.
type tally struct {
	counts [4]uint64 // by outcome
	// overlapped is a lower bound on the trials before which neither thread gave up its CPU.
	overlapped uint64
}

type paddedCell struct {
	varhandle.Uint64
	_ [linePair - 8]byte
}

// A side is what one thread writes, apart from the cells under test.
type side struct {
	meetings atomic.Uint64
	_        [linePair - 8]byte
	outcomes [batch]outcome
	_        [linePair]byte
}

// An arena is the state that two threads share.
type arena struct {
	cells   [batch][2]paddedCell
	sides   [2]side
	expired func() bool
	yields  atomic.Uint64 // meetings since the last tally at which a thread gave up its CPU
	seen    tally
}

// runTrials runs the threads against each other, each on an operating-system thread of its own,
// until the deadline or the end of ctx. A batch that is cut short is not counted.
func runTrials(ctx context.Context, threads [2]thread, deadline time.Time) tally {
	a := &arena{expired: func() bool { return ctx.Err() != nil || !time.Now().Before(deadline) }}
	var wg sync.WaitGroup
	for me, run := range threads {
		wg.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			defer keepApart(me)()
			random := rand.New(rand.NewPCG(1, uint64(me)))
			for a.runBatch(me, run, random) && !a.expired() { //nolint:revive // the condition does the work
			}
		})
	}
	wg.Wait()
	return a.seen
}

// runBatch reports false if time ran out while it waited for the other thread.
func (a *arena) runBatch(me int, run thread, random *rand.Rand) bool {
	// The thread that clears a cell has it in its cache. Which loads hit and which stores miss
	// decides what can be seen, so the four arrangements take turns.
	for i := range a.cells {
		for c := range a.cells[i] {
			if i>>c&1 == me {
				a.cells[i][c].StoreRelease(0)
			}
		}
	}
	mine := &a.sides[me]
	for i := range a.cells {
		delay := random.IntN(maxDelay)
		if !a.meet(me) {
			return false
		}
		for range delay { // the empty loop is the delay
		}
		mine.outcomes[i] = run(&a.cells[i][0].Uint64, &a.cells[i][1].Uint64)
	}
	if !a.meet(me) {
		return false
	}
	// Thread 1 writes no outcome until thread 0 has come to the next meeting.
	if me == 0 {
		a.count()
	}
	return true
}

func (a *arena) count() {
	for i := range batch {
		a.seen.counts[a.sides[0].outcomes[i]|a.sides[1].outcomes[i]]++
	}
	a.seen.overlapped += batch - min(a.yields.Swap(0), batch)
}

// meet waits until the other thread has come to as many meetings, and reports false if time
// ran out first.
func (a *arena) meet(me int) bool {
	n := a.sides[me].meetings.Add(1)
	for spins := 1; a.sides[1-me].meetings.Load() < n; spins++ {
		if spins%patience != 0 {
			continue
		}
		if a.expired() {
			return false
		}
		if spins == patience {
			a.yields.Add(1)
		}
		runtime.Gosched()
	}
	return true
}
