package engine

import (
	"math"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A search takes turns between three strategies. Only the complete one can pass a test.
// The other two find the bugs of a test that is too large for that.
type search struct {
	model          wire.Model
	complete, near *tree
	random         sampler
	exhausted      bool
	finished       int // runs that were completed
	skipped        int
	waited         *run // one that left goroutines waiting
	cut            *run // one that a limit ended, and that leaves the search incomplete
	logs           map[string]bool
	result         wire.Result
}

func newSearch(model wire.Model) *search {
	s := &search{model: model &^ wire.Wake, complete: &tree{reduce: true}, near: &tree{}, logs: map[string]bool{}}
	if s.result.Detours = -1; request.Naive {
		s.model |= wire.Wake | wire.Barriers | wire.Parks
		s.complete = &tree{bound: math.MaxInt}
	}
	return s
}

var heapAfterCollection uint64

// try makes one run, which it returns.
func try(next *run) *run {
	const garbage = 32 << 20 // more would save little time
	if heapBytes() > 2*heapAfterCollection+garbage {
		r, phase = nil, collecting
		runtime.GC()
		phase, heapAfterCollection = searching, heapBytes()
	}
	r = next
	r.execute(func() {
		r.selected = wholeTest
		newTest(nil, request.Test).run(subject)
	})
	return r
}

// walk makes the tree's next run, and reports whether it was the last.
func (s *search) walk(t *tree, model wire.Model) (next *run, last bool) {
	next = &run{strategy: t, model: model}
	if t.reduce {
		next.tree = t
	}
	if try(next); t.depth < len(t.nodes) && (next.outcome == complete || next.outcome == dropped) {
		next.outcome, next.message = refused, notRepeating
	}
	return next, !t.next()
}

// turn makes the next run. The complete search has most turns at first, when it is likely to finish.
func (s *search) turn() *run {
	const early = 400_000 // runs
	round := 16
	if s.result.Runs > early || s.cut != nil || s.result.Steps > 200 {
		round = 3
	}
	switch turn := s.result.Runs % round; {
	case request.Naive || turn < round-2:
		next, last := s.walk(s.complete, s.model)
		if s.exhausted = last; next.outcome == cut && s.cut == nil {
			s.cut = next
		}
		return next
	case turn == round-2 && s.near != nil:
		next, last := s.walk(s.near, s.model|wire.Wake)
		if next.outcome == cut {
			s.near.short = true
		}
		if t := s.near; last {
			if s.near = nil; !t.short {
				s.result.Detours = t.bound
			}
			if t.pruned {
				s.near = &tree{bound: t.bound + 1, short: t.short}
			}
		}
		return next
	}
	s.random.next()
	return try(&run{strategy: &s.random, model: s.model | wire.Wake})
}

// explore returns a run that failed or was refused, or else nil.
func (s *search) explore() *run {
	for !s.exhausted {
		if time.Now().After(deadline) {
			s.result.Limit = wire.OutOfTime
			return nil
		}
		next := s.turn()
		switch s.count(next); next.outcome {
		case failed, refused:
			s.exhausted = false
			return next
		case restart:
			runs := s.result.Runs
			*s = *newSearch(next.model)
			s.result.Runs, s.result.Steps = runs, 0
		case cut:
			if s.finished == 0 && (next.limit == wire.TooWide || next.limit == wire.OutOfMemory) {
				s.cut = next
				return nil
			}
		}
		progress(&s.result)
	}
	return nil
}

func (s *search) count(done *run) {
	s.result.Runs++
	s.result.Steps = max(s.result.Steps, int(done.events))
	s.result.Goroutines = max(s.result.Goroutines, len(done.threads))
	if done.outcome != complete {
		return
	}
	s.finished++
	done.noteStores()
	switch {
	case done.skipped != nil:
		s.skipped, s.result.Cause = s.skipped+1, *done.skipped
	case !done.selected:
		s.skipped, s.result.Cause = s.skipped+1, "none of its subtests matches --run"
	}
	if len(done.left) > 0 && s.waited == nil {
		s.waited = done
	}
	if request.Logs && len(s.logs) < wire.MaxLogs && !s.logs[done.lastLog] {
		s.logs[done.lastLog] = true
		s.result.Logs = append(s.result.Logs, done.lastLog)
	}
}

// verdict is for a search that found nothing wrong.
func (s *search) verdict() wire.Verdict {
	switch {
	case !s.exhausted || s.cut != nil || s.finished == 0:
		return wire.Incomplete
	case s.skipped == s.finished:
		return wire.Skipped
	}
	return wire.Passed
}

// check gives the verdict on the request's test.
func check() wire.Result {
	limitTime(request.Time)
	s := newSearch(0)
	var stop *run
	if request.Replay == nil {
		stop = s.explore()
	} else {
		p := &replay{Schedule: *request.Replay}
		stop = try(&run{strategy: p, model: p.Model})
		s.count(stop)
		if s.result.Limit = wire.Replayed; p.diverged || len(p.Actors) > 0 || stop.outcome == restart {
			s.result.Limit = wire.Diverged
		}
	}
	result := s.result
	result.Verdict, result.Stores, result.Fixed = s.verdict(), survey(), fixedInputs()
	switch {
	case stop != nil && stop.outcome == failed:
		result.Verdict, result.Limit = wire.Failed, ""
		if result.Failure = explain(stop); result.Failure == nil {
			result.Verdict, result.Cause = wire.Unsupported, notRepeating
		}
	case stop != nil && stop.outcome == refused:
		at, _ := locate(stop.where)
		result.Verdict, result.Cause, result.At, result.Limit = wire.Unsupported, stop.message, at.place, ""
	case s.cut != nil:
		at, _ := locate(s.cut.where)
		result.Limit, result.At = s.cut.limit, at.place
	case s.waited != nil:
		for _, e := range retrace(s.waited).left {
			at, _ := locate(e.stack)
			result.Left = append(result.Left, at.place)
		}
	}
	return result
}
