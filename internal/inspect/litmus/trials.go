package litmus

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/affinity"
	"github.com/fencebench/fencebench/internal/inspect/litmus/native"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

const (
	// batch is the number of trials between two tallies. Each has cells of its own.
	batch = 256
	// maxDelay, in turns of an empty loop, spans the time that a line takes between cores. A meeting
	// releases one thread that much later than another, and a random delay lets them coincide.
	maxDelay = 512
	// patience is how many spins a thread waits before it supposes that another has no CPU.
	patience = 1 << 14
)

// A race is a test that is ready to run, whether Go or machine code. A trial's memory has a line
// for each cell, and then one for each thread to leave its registers in.
type race struct {
	threads []func(trial []native.Line)
	cells   []uint64 // initial values
	// observe reads a finished trial into state, which has a length of observed.
	observe  func(trial []native.Line, state program.State)
	observed int
}

// A tally is what a run of trials saw.
type tally struct {
	states []*seenState
	byKey  map[string]*seenState
	key    []byte
	trials uint64
	// overlapped is a lower bound on the trials before which no thread gave up its CPU.
	overlapped uint64
}

type seenState struct {
	state program.State
	count uint64
}

// entry returns the count of a state, and starts one if there is none.
func (t *tally) entry(s program.State) *seenState {
	t.key = t.key[:0]
	for _, value := range s {
		t.key = binary.AppendUvarint(t.key, value)
	}
	e := t.byKey[string(t.key)]
	if e == nil {
		if t.byKey == nil {
			t.byKey = map[string]*seenState{}
		}
		e = &seenState{state: append(program.State(nil), s...)}
		t.states, t.byKey[string(t.key)] = append(t.states, e), e
	}
	return e
}

type paddedCounter struct {
	atomic.Uint64
	_ [unsafe.Sizeof(native.Line{}) - 8]byte
}

// An arena is the state that the threads share.
type arena struct {
	race
	trials   [batch][]native.Line
	meetings []paddedCounter // by thread
	expired  func() bool
	yields   atomic.Uint64 // meetings since the last tally at which a thread gave up its CPU
	seen     tally
}

// run runs the threads against each other, each on an operating-system thread of its own,
// until the deadline or the end of ctx. A batch that is cut short is not counted.
func (r race) run(ctx context.Context, deadline time.Time) *tally {
	a := &arena{
		race:     r,
		meetings: make([]paddedCounter, len(r.threads)),
		expired:  func() bool { return ctx.Err() != nil || !time.Now().Before(deadline) },
	}
	lines := len(r.cells) + len(r.threads)
	memory := make([]native.Line, batch*lines)
	for i := range a.trials {
		a.trials[i] = memory[i*lines : (i+1)*lines]
	}
	var wg sync.WaitGroup
	for me := range r.threads {
		wg.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			// On a busy machine the kernel would put two threads that wait for each other on one CPU, and
			// keep them there. If it refuses to part them, the count of overlapping trials shows it.
			all := affinity.Allowed()
			affinity.Set(all[me*len(all)/len(r.threads) : (me+1)*len(all)/len(r.threads)]...)
			defer affinity.Set(all...)
			delays, owners := rand.New(rand.NewPCG(1, uint64(me))), rand.New(rand.NewPCG(2, 0))
			for a.runBatch(me, delays, owners) && !a.expired() { //nolint:revive // the condition does the work
			}
		})
	}
	wg.Wait()
	return &a.seen
}

// runBatch reports false if time ran out while it waited for another thread.
func (a *arena) runBatch(me int, delays, owners *rand.Rand) bool {
	// The thread that resets a cell has it in its cache. Which loads hit and which stores miss
	// decides what can be seen, so each cell goes to a random thread. All draw the same numbers.
	for _, trial := range &a.trials {
		for c, initial := range a.cells {
			if owners.IntN(len(a.threads)) == me {
				trial[c][0].StoreRelease(initial)
			}
		}
	}
	run := a.threads[me]
	for _, trial := range &a.trials {
		delay := delays.IntN(maxDelay)
		if !a.meet(me) {
			return false
		}
		for range delay { //nolint:revive // the empty loop is the delay
		}
		run(trial)
	}
	if !a.meet(me) {
		return false
	}
	if me == 0 {
		a.count()
	}
	return a.meet(me) // no cell is reset before it is counted
}

func (a *arena) count() {
	state := make(program.State, a.observed)
	for _, trial := range &a.trials {
		a.observe(trial, state)
		a.seen.entry(state).count++
	}
	a.seen.trials += batch
	a.seen.overlapped += batch - min(a.yields.Swap(0), batch)
}

// meet waits until every thread has come to as many meetings, and reports false if time ran out first.
func (a *arena) meet(me int) bool {
	n, spins := a.meetings[me].Add(1), 0
	for other := range a.meetings {
		for other != me && a.meetings[other].Load() < n {
			if spins++; spins%patience != 0 {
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
	}
	return true
}
