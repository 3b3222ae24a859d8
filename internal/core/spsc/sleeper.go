package spsc

import (
	"context"
	"time"

	"github.com/fencebench/fencebench/varhandle"
)

// rechecks are the times after which a sleeper looks again without being woken.
var rechecks = [...]time.Duration{time.Millisecond, 30 * time.Millisecond, time.Second}

// A sleeper parks one goroutine until the other side has made progress.
//
// The waker stores its index and loads asleep; the sleeper stores asleep and loads the index.
// That is the store-buffering pattern, and only the sleeper has a fence, so each can miss the
// other's store. But only once, and only if the index was already in the waker's store buffer
// when asleep was set: every later call sees the flag. A store buffer drains by itself in well
// under a microsecond, and on any interrupt, so the first of the rechecks finds that index.
// The others are a margin, and after them the sleeper costs nothing.
type sleeper struct {
	asleep  varhandle.Uint64
	bell    chan struct{} // holds one ring, so that a wake-up may come before the sleep
	timer   *time.Timer   // made by the first sleep
	ticking bool          // the timer is set, and its tick has not been received
}

func (s *sleeper) init() { s.bell = make(chan struct{}, 1) }

// isAsleep costs one load, from a cache line that is written only around a sleep.
func (s *sleeper) isAsleep() bool { return s.asleep.Load() != 0 }

func (s *sleeper) wakeIfAsleep() {
	if s.asleep.Load() != 0 {
		s.wake()
	}
}

//go:noinline
func (s *sleeper) wake() {
	s.asleep.Store(0)
	select {
	case s.bell <- struct{}{}:
	default:
	}
}

// sleep waits until ready is true or ctx is done. A ring left over from an earlier sleep
// makes it return early.
func (s *sleeper) sleep(ctx context.Context, ready func() bool) {
	s.asleep.Store(1)
	armed := 0
	for woken := false; !woken && !ready(); {
		if !s.ticking && armed < len(rechecks) {
			s.arm(rechecks[armed])
			armed++
		}
		select {
		case <-s.timer.C:
			s.ticking = false
		case <-s.bell:
			woken = true
		case <-ctx.Done():
			woken = true
		}
	}
	// Setting a timer can cost a system call, so the next sleep inherits a first recheck
	// that is still to come. A later one would keep it waiting too long.
	if armed > 1 {
		s.ticking = false
	}
	s.asleep.Store(0)
}

func (s *sleeper) arm(d time.Duration) {
	if s.timer == nil {
		s.timer = time.NewTimer(d)
	} else {
		s.timer.Reset(d)
	}
	s.ticking = true
}
