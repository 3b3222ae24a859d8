package testbin

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/fencebench/fencebench/internal/core/affinity"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/results"
)

// CanTakeTurns is whether this system can stop a process and let it go on.
const CanTakeTurns = child.CanPause

// Turns says how two processes share the machine. With a length of 0, one runs after the other.
type Turns struct {
	Length time.Duration
	// OneCPU starts every turn on the same CPU, since each has a neighbour of its own.
	OneCPU bool
}

// RunPair runs n iterations of one benchmark in each binary. Unless ctx is done, an error is a *Failure.
func RunPair(ctx context.Context, sides [2]*Binary, name string, n int, turns Turns) (pair [2]Result, errs [2]error) {
	order := rand.Perm(len(sides))
	if turns.Length == 0 {
		for _, side := range order {
			pair[side], errs[side] = sides[side].Run(ctx, name, n)
		}
		return pair, errs
	}
	cpu := child.AnyCPU
	if cpus := affinity.Allowed(); turns.OneCPU && len(cpus) > 0 {
		cpu = cpus[rand.IntN(len(cpus))]
	}
	var takers [2]*taker
	for side, b := range sides {
		b := *b
		b.Timeout *= 2 // it is stopped for half of its time
		takers[side] = &taker{process: b.process(ctx, name, n), ended: make(chan struct{})}
	}
	// A side that has ended keeps its turns, idle. So the other is stopped for the same share of its time
	// throughout, and it hardly matters when exactly its timer ran.
	for now, next := takers[order[0]], takers[order[1]]; !now.over() || !next.over(); now, next = next, now {
		now.takeOver(next, cpu)
		time.Sleep(turns.Length*2/3 + rand.N(turns.Length*2/3)) // it varies, so that nothing periodic keeps meeting one side
	}
	for side, t := range takers {
		pair[side], errs[side] = t.result()
		errs[side] = sides[side].confirmSkip(ctx, errs[side], n)
	}
	return pair, errs
}

// A taker is a process that runs only in its turns.
type taker struct {
	*process
	turns []span
	ended chan struct{}
	exit  error
	end   time.Time
}

type span struct{ from, to time.Time }

func (t *taker) over() bool {
	select {
	case <-t.ended:
		return true
	default:
		return false
	}
}

// alive returns the process if it has begun and not ended.
func (t *taker) alive() *child.Cmd {
	if t.turns == nil || t.over() {
		return nil
	}
	return t.Cmd
}

// takeOver ends the other's turn, and begins t's.
func (t *taker) takeOver(other *taker, cpu int) {
	now := child.Swap(other.alive(), t.alive(), cpu)
	if other.turns != nil {
		other.turns[len(other.turns)-1].to = now
	}
	first := t.turns == nil
	if t.turns = append(t.turns, span{now, now.Add(time.Hour)}); !first {
		return
	}
	if t.exit = t.Start(); t.exit != nil {
		close(t.ended)
		return
	}
	go func() {
		t.exit = t.Wait()
		t.end = time.Now()
		close(t.ended)
	}()
}

// ran returns the time that the process had between two moments.
func (t *taker) ran(from, to time.Time) (sum time.Duration) {
	for _, turn := range t.turns {
		sum += max(0, min(turn.to.Sub(from), to.Sub(from))-max(0, turn.from.Sub(from)))
	}
	return sum
}

// result takes the stops out of the benchmark's time. Its timer ended just before it printed its figures.
func (t *taker) result() (Result, error) {
	start, end := t.turns[0].from, t.output.arrived
	r, err := t.process.result(t.exit, t.end.Sub(start))
	if err != nil {
		return r, err
	}
	for i := 1; i < len(t.turns); i++ {
		if end.After(t.turns[i-1].to) && end.Before(t.turns[i].from) {
			end = t.turns[i-1].to // it printed them before it was stopped
		}
	}
	r.Ran = t.ran(start, t.end)
	share := float64(max(1, t.ran(end.Add(-r.Reported), end))) / float64(max(1, r.Reported))
	if r.Reported > r.Wall { // a figure of its own making
		share = 1
	}
	if r.Metrics[results.TimeUnit] *= share; r.Metrics["MB/s"] > 0 {
		r.Metrics["MB/s"] /= share
	}
	return r, nil
}
