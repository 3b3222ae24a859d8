package spsc

import (
	"runtime"
	"time"
)

// A side is what the producer or the consumer keeps to itself.
type side struct {
	index uint64 // a copy of the side's own index, whose cache line the other side takes away
	limit uint64 // index may go this far without a read of the other side's
	pacer
}

// advance moves this side's index, and publishes it in own.
func (s *side) advance(own *cell, index uint64, fenced bool) {
	s.index = index
	own.publish(index, fenced)
}

// refresh moves the limit to lead slots past the other side's index, and reports whether
// that is beyond this side's own.
func (s *side) refresh(other *cell, lead uint64) bool {
	s.limit = other.loadAcquire() + lead
	if gain := s.limit - s.index; 1 < gain && gain < s.run && s.shouldPause(s.index) {
		idle((s.run - gain) * turnsPerSlot)
		s.limit = other.loadAcquire() + lead
	}
	return s.limit != s.index
}

const (
	// fullRun is the number of slots that makes a read of the other side's index cheap enough.
	fullRun = 2048
	// turnsPerSlot is about the least time in which the other side can deal with one slot.
	turnsPerSlot = 3
	// A trial lasts so many short runs without pauses, or so many slots' worth of pauses.
	// Either takes some tens of microseconds.
	eagerTrial, pacedTrial = 256, 8 * fullRun
	// longestStay is the most trials' lengths for which their winner is kept.
	longestStay = 128
)

// A pacer decides whether a side that has found only a short run of slots pauses to let it grow.
//
// Each read of the other side's index takes a cache line from that side, which stalls to get it
// back. So a side that follows closely can slow both to a crawl, and a pause cures that. But if
// the other side is slow for reasons of its own, a pause only delays the elements. The two look
// alike, so the pacer times a trial of each way, keeps the better for a stay, and tries again.
type pacer struct {
	run     uint64 // a run below this is short: fullRun, or less in a small ring; 0 never pauses
	left    uint64 // short runs until the next phase
	pausing bool
	phase   phase

	paid      bool          // pauses won the latest trials
	stay      uint64        // how many trials' lengths the winner is kept
	from      uint64        // the side's index when this phase began
	since     time.Duration // the time then
	eagerCost float64       // nanoseconds a slot in the trial without pauses
}

type phase uint8

const (
	staying phase = iota
	tryingEager
	tryingPaced
)

var epoch = time.Now()

func (p *pacer) shouldPause(index uint64) bool {
	if p.left == 0 {
		p.nextPhase(index, time.Since(epoch))
	}
	p.left--
	return p.pausing
}

func (p *pacer) nextPhase(index uint64, now time.Duration) {
	cost := float64(now-p.since) / float64(index-p.from)
	p.from, p.since = index, now
	lengths := uint64(1)
	switch p.phase {
	case staying:
		p.phase, p.pausing = tryingEager, false
	case tryingEager:
		p.phase, p.pausing, p.eagerCost = tryingPaced, true, cost
	case tryingPaced:
		paid := cost < 0.9*p.eagerCost
		if paid != p.paid {
			p.stay = 0
		}
		p.phase, p.pausing, p.paid, p.stay = staying, paid, paid, min(4*p.stay+4, longestStay)
		lengths = p.stay
	}
	if p.left = lengths * eagerTrial; p.pausing {
		p.left = lengths * pacedTrial / p.run
	}
}

// idle passes time without touching memory. A turn takes one or two cycles.
func idle(turns uint64) {
	for range turns {
		runtime.KeepAlive(nil)
	}
}
