package engine

import (
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// The time for each part of an explanation: looking for a failure without store buffers, and shortening.
const explainTime = 2 * time.Second

// explain returns the simplest failure that it can find from this one.
func explain(found *run) *wire.Failure {
	buffered := slices.ContainsFunc(found.threads, func(t *thread) bool { return t.lastStore != nil })
	proven := request.Weak != nil // weaken has seen the test pass with fewer weak stores
	if buffered && request.Weak == nil {
		limitTime(explainTime)
		direct := newSearch(found.model | wire.Direct)
		if simpler := direct.explore(); simpler != nil && simpler.outcome == failed {
			found = simpler
		}
		proven = direct.verdict() == wire.Passed
	}
	if request.Replay == nil {
		limitTime(explainTime)
		found = shorten(found)
	}
	shown := retrace(found)
	if shown.outcome != failed {
		return nil
	}
	f := shown.failure()
	f.Proven = proven
	if f.Store, f.Load = blame(f.Steps, true); f.Store < 0 && proven {
		f.Store, f.Load = blame(f.Steps, false)
	}
	return f
}

// retrace repeats a run, and keeps its trace.
func retrace(found *run) *run {
	limitTime(10 * explainTime)
	return try(&run{strategy: &replay{Schedule: found.schedule()}, model: found.model, tracing: true})
}

// cost orders failing runs by their switches between goroutines, and then by their steps.
func (r *run) cost() int {
	var last *actor
	switches := 0
	for _, a := range r.taken {
		if a != last && (a.thread == nil || a != a.thread.flusher) {
			last = a
			switches++
		}
	}
	return switches*wire.MaxEvents + len(r.taken)
}

func (r *run) stretches() (plan []stretch) {
	for _, a := range r.taken {
		if len(plan) == 0 || plan[len(plan)-1].key != a.key {
			plan = append(plan, stretch{key: a.key})
		}
		plan[len(plan)-1].steps++
	}
	return plan
}

// shorten drops, delays and joins stretches of steps, for as long as the run still fails in the same way.
func shorten(best *run) *run {
	better := func(plan []stretch) bool {
		g := &guide{replay{Schedule: best.schedule()}, plan}
		next := try(&run{strategy: g, model: best.model | wire.Wake})
		if next.outcome != failed || next.kind != best.kind || next.cost() >= best.cost() {
			return false
		}
		best = next
		return true
	}
	for improved := true; improved; {
		improved = false
		for i := 0; i < len(best.stretches()) && time.Now().Before(deadline); i++ {
			if slices.ContainsFunc(variations(best.stretches(), i), better) {
				improved = true
			}
		}
	}
	return best
}

// variations returns plans in which the i'th stretch is elsewhere.
func variations(plan []stretch, i int) [][]stretch {
	before, this, after := plan[:i], plan[i:i+1], plan[i+1:]
	plans := [][]stretch{slices.Clone(plan[:i+1]), slices.Concat(before, after), slices.Concat(this, before, after)}
	if j := slices.IndexFunc(after, func(s stretch) bool { return s.key == plan[i].key }); j >= 0 {
		plans = append(plans,
			slices.Concat(before, this, after[j:j+1], after[:j], after[j+1:]),
			slices.Concat(before, after[:j], this, after[j:]))
	}
	return append(plans, slices.Concat(before, []stretch{{plan[i].key, wire.MaxEvents}}, after))
}

// blame returns a store and the load that overtook it, or -1 twice. A reordering can only matter if
// another goroutine used the store's cell meanwhile, and one wrote to the load's cell too late for it.
// With strict, it must be such a one. For weaken, the store is the one on trial.
func blame(steps []wire.Step, strict bool) (store, load int) {
	flushed := map[int]int{}
	for i, s := range steps {
		if s.Op == wire.OpFlush {
			flushed[s.Of] = i
		}
	}
	end := func(i int) int {
		if at, ok := flushed[i]; ok || steps[i].Op != wire.OpBuffer {
			return max(at, i)
		}
		return len(steps)
	}
	// other reports whether another goroutine used the object of step i after it, and began to before a step.
	other := func(i, before int, writes bool) bool {
		for j, s := range steps[:before] {
			if s.Object == steps[i].Object && s.Goroutine != steps[i].Goroutine && end(j) > i && (!writes || s.Op != wire.OpLoad) {
				return true
			}
		}
		return !strict
	}
	suspect := func(i int) bool {
		if n := len(request.Weak); n > 0 {
			return steps[i].At == request.Weak[n-1]
		}
		return other(i, end(i), false)
	}
	for i, s := range steps {
		if s.Op != wire.OpBuffer || !suspect(i) {
			continue
		}
		for j := i + 1; j < end(i); j++ {
			l := steps[j]
			if l.Goroutine == s.Goroutine && l.Op != wire.OpBuffer && l.Object != 0 && l.Object != s.Object && other(j, len(steps), true) {
				return i, j
			}
		}
	}
	return -1, -1
}
