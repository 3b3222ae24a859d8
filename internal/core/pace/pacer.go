// Package pace helps one side of a ring to work in long runs of slots, so that few cache lines
// move. Package queue shares it with the variants that its lesson measures.
package pace

import (
	"runtime"
	"slices"
	"time"
)

const (
	// fullRun is the number of slots that makes a read of the other side's index cheap enough.
	fullRun = 2048
	// turnsPerSlot is about the least time, in turns of [Idle], in which a side deals with one slot.
	turnsPerSlot = 3
	// briefTurns is about the time in which a core gets a cache line back from its neighbour.
	briefTurns = 64
	// A trial lasts so many short runs, or with long pauses so many slots' worth of them.
	// Either takes some tens of microseconds.
	trialRuns, trialSlots = 256, 8 * fullRun
	// A trial of brief pauses that takes this long had few short runs, or a stream that stood still.
	// Either way they do no harm, and their time would make a long pause look good.
	idleTrial = time.Millisecond
	// longestStay is the most trials' lengths for which their winner is kept.
	longestStay = 128
)

// A pace says how long a side pauses after a short run.
type pace uint8

const (
	briefPause pace = iota // for at most briefTurns
	noPause
	longPause // until the run could be full
	paceCount
)

// A Pacer chooses a side's pace.
//
// Each read of the other side's index takes a cache line from that side, which stalls to get it
// back. So a side that follows closely can slow both to a crawl, and a pause cures that. But if
// the other side is slow for reasons of its own, a pause only delays the elements. The two look
// alike, so the pacer times a trial of each pace, stays with the best for a while, and tries again.
type Pacer struct {
	FullRun uint64 // a run below this is short: fullRun, or less in a small ring; 0 never pauses
	left    uint64 // short runs until this trial or stay ends
	pace    pace
	trying  bool

	best  pace
	stay  uint64             // how many trials' lengths best is kept
	from  uint64             // the side's index when this trial began
	since time.Duration      // the time then
	costs [paceCount]float64 // nanoseconds a slot in the latest trials
}

// New returns the pacer for one side of a ring of this capacity.
func New(capacity uint64) Pacer { return Pacer{FullRun: min(fullRun, capacity/2)} }

var epoch = time.Now()

// Pause follows a run that lacked so many slots of a full one.
func (p *Pacer) Pause(index, lacking uint64) {
	if p.left == 0 {
		p.next(index, time.Since(epoch))
	}
	p.left--
	switch p.pace {
	case briefPause:
		Idle(min(lacking*turnsPerSlot, briefTurns))
	case longPause:
		Idle(lacking * turnsPerSlot)
	}
}

// next ends a trial or a stay, and begins the one that follows.
func (p *Pacer) next(index uint64, now time.Duration) {
	if p.trying && p.pace == briefPause && now-p.since > idleTrial {
		p.trying, p.best, p.stay, p.left = false, briefPause, 0, trialRuns
		return
	}
	if p.trying {
		p.costs[p.pace] = float64(now-p.since) / float64(max(index-p.from, 1))
		p.pace++
	} else {
		p.trying, p.pace = true, 0
	}
	p.from, p.since = index, now
	lengths := uint64(1)
	if p.pace == paceCount {
		p.judge()
		p.trying, p.pace, lengths = false, p.best, max(p.stay, 1)
	}
	if p.left = lengths * trialRuns; p.pace == longPause {
		p.left = lengths * trialSlots / p.FullRun
	}
}

// judge compares the trials. A brief pause gives the least delay, so another pace must beat it by
// a tenth. One interrupt can spoil a trial, so it takes two wins in a row to unseat the best.
func (p *Pacer) judge() {
	p.costs[briefPause] *= 0.9
	switch winner := pace(slices.Index(p.costs[:], slices.Min(p.costs[:]))); {
	case winner == p.best || p.stay == 0:
		p.best, p.stay = winner, min(4*p.stay+4, longestStay)
	default:
		p.stay = 0
	}
}

// Idle passes time without touching memory. A turn takes one or two cycles.
func Idle(turns uint64) {
	for range turns {
		runtime.KeepAlive(nil)
	}
}
