package meter

import (
	"runtime"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/core/affinity"
)

// Slices is the number of clean slices that gives a median within a few parts in a thousand.
const Slices = 40

const (
	// A visit begins with slices that refill the caches and the branch predictors, and are not timed.
	warmingSlices = 2
	timedSlices   = 5
	// Settling is long enough for the slices that follow a change of work to be a minority. A core that has run
	// no vector code, or few stores, runs them slowly for some milliseconds, and no probe shows that.
	Settling = 20 * time.Millisecond
)

// A Subject is work to be measured. It is visited many times, between visits to other subjects.
type Subject struct {
	Before func()        // readies a visit; may be nil
	Step   func(n int)   // performs n operations
	After  func(ops int) // ends a visit of so many operations; may be nil
	Alone  time.Duration // how long it is first visited with no other subject in between
}

// Measure visits the subjects in turn until each has the wanted number of clean slices, or wait has passed.
// A reading needs eight clean slices not to be Shared. Call it only if [Unavailable] returns "".
func Measure(subjects []Subject, wanted int, wait time.Duration) []Reading {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	in, start := calibrated(), time.Now()
	all := make([]*series, len(subjects))
	var w waiter
	for i, subject := range subjects {
		all[i] = newSeries(subject.Step, wanted+2*timedSlices)
		for begun := time.Now(); time.Since(begun) < subject.Alone; {
			w.note(all[i].visit(in, subject))
		}
	}
	// Free moments may be scarce, so every subject gets enough for a reading before any gets more.
	for _, goal := range []int{fewestClean, wanted} {
		for visited := true; visited; {
			visited = false
			for i, s := range all {
				spent := time.Since(start)
				if s.all.count == 0 || spent < wait && (spent < Settling || !s.settled(goal)) {
					w.note(s.visit(in, subjects[i]))
					visited = true
				}
			}
		}
	}
	readings := make([]Reading, len(all))
	for i, s := range all {
		readings[i] = s.reading(in)
	}
	return readings
}

// visit returns its last probe.
func (s *series) visit(in *instrument, subject Subject) probe {
	if subject.Before != nil {
		subject.Before()
	}
	earlier := s.ops
	for range warmingSlices {
		s.step(s.size)
		s.ops += s.size
	}
	p := in.probe()
	for timed := 0; timed < timedSlices; timed++ {
		if p = s.slice(in, p); s.all.count == 0 {
			timed = -1 // the slice grew, which voids the earlier ones
		}
	}
	if subject.After != nil {
		subject.After(s.ops - earlier)
	}
	return p
}

// patience is how long a thread stays on a core that is not free.
const patience = 4 * time.Millisecond

// A waiter moves the thread away from a shared core. A guest's CPUs have different neighbours,
// and one is often free while another is not.
type waiter struct{ since time.Time }

// note reports whether it moved the thread.
func (w *waiter) note(p probe) bool {
	if now := time.Now(); p.free || w.since.IsZero() {
		w.since = now
	} else if now.Sub(w.since) > patience {
		if all := affinity.Allowed(); len(all) > 1 {
			affinity.Set(all[(slices.Index(all, affinity.Current())+1)%len(all)])
			affinity.Set(all...)
		}
		w.since = time.Now()
		return true
	}
	return false
}
