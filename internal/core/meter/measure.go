package meter

import (
	"runtime"
	"slices"
	"time"
)

// Slices is the number of clean slices that gives a median within a few parts in a thousand.
const Slices = 40

const (
	// A visit begins with slices that refill the caches and the branch predictors, and are not timed.
	warmingSlices = 2
	timedSlices   = 8
)

// A Subject is work to be measured. It is visited many times, between visits to other subjects.
type Subject struct {
	Before func()        // readies a visit; may be nil
	Step   func(n int)   // performs n operations
	After  func(ops int) // ends a visit of so many operations; may be nil
}

// Measure visits the subjects in turn until each has the wanted number of clean slices, or wait has passed.
// A reading needs eight clean slices not to be Shared. Call it only if [Unavailable] returns "".
func Measure(subjects []Subject, wanted int, wait time.Duration) []Reading {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	in, deadline := calibrated(), time.Now().Add(wait)
	wanted = max(wanted, fewestClean)
	all, pending := make([]*series, len(subjects)), make([]int, len(subjects))
	for i, subject := range subjects {
		all[i], pending[i] = newSeries(subject.Step, 2*timedSlices), i
	}
	for len(pending) > 0 {
		pending = slices.DeleteFunc(pending, func(i int) bool {
			s := all[i]
			if s.all.count > 0 && time.Now().After(deadline) {
				return true
			}
			s.visit(in, subjects[i])
			return s.settled(wanted)
		})
	}
	readings := make([]Reading, len(all))
	for i, s := range all {
		readings[i] = s.reading()
	}
	return readings
}

func (s *series) visit(in *instrument, subject Subject) {
	if subject.Before != nil {
		subject.Before()
	}
	earlier := s.ops
	for range warmingSlices {
		s.step(s.size)
		s.ops += s.size
	}
	p := in.probe()
	for goal := s.all.count + timedSlices; s.all.count < goal; {
		if p = s.slice(in, p, s.size); s.all.count == 0 {
			goal = timedSlices // the slice grew, which voids the earlier ones
		}
	}
	if subject.After != nil {
		subject.After(s.ops - earlier)
	}
}
