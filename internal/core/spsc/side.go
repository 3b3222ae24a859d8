package spsc

import "runtime"

// Short waits are counted in turns of an empty loop, each of one or two cycles.
const (
	// fullRun is the number of slots that makes a look at the other side's index cheap enough.
	fullRun = 2048
	// turnsPerSlot is about the least time in which the other side can deal with one slot.
	turnsPerSlot = 3
	// A pause has paid if it made up more than 1/paidShare of what a full run lacked.
	paidShare = 64
	// maxRest is the most short runs that pass between two pauses that do not pay.
	maxRest = 1023
)

// A side is what the producer or the consumer keeps to itself.
type side struct {
	limit   uint64 // the side's index may go this far without a look at the other's
	run     uint64 // fullRun, or less in a small ring; 0 never pauses
	rest    uint64 // short runs still to accept without a pause
	backoff uint64 // the length of the last rest
	spinner spinner
}

// look moves the limit to lead slots past the other side's index, and reports whether
// that is beyond this side's own index.
func (s *side) look(other *cell, lead, index uint64) bool {
	s.limit = other.loadAcquire() + lead
	if gain := s.limit - index; 1 < gain && gain < s.run {
		s.pace(other, lead, s.run-gain)
	}
	return s.limit != index
}

// pace lets the other side get further ahead. Each look takes a cache line from it, and it
// stalls to get the line back, so a side that follows closely slows both to a crawl.
//
// A pause is wasted if the other side is idle, slow or the same goroutine. Each one that
// is doubles the rest before the next.
func (s *side) pace(other *cell, lead, lacking uint64) {
	if s.rest > 0 {
		s.rest--
		return
	}
	idle(lacking * turnsPerSlot)
	before := s.limit
	s.limit = other.loadAcquire() + lead
	if s.limit-before > lacking/paidShare {
		s.backoff = 0
	} else {
		s.backoff = min(2*s.backoff+1, maxRest)
		s.rest = s.backoff
	}
}

// idle passes time without touching memory.
func idle(turns uint64) {
	for range turns {
		runtime.KeepAlive(nil)
	}
}
