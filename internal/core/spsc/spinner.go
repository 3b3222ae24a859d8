package spsc

import "runtime"

const (
	turnsPerCheck = 32
	// The lengths of a spin, in checks.
	shortSpin = 64   // about a round trip between distant cores
	usualSpin = 512  // about the cost of a sleep and a wake-up
	longSpin  = 8192 // about the time in which an idle CPU takes over a woken goroutine
	// After 4, 8, 16 and so on misses, and then after every longSpinPeriod, a spin is long.
	longSpinPeriod = 2048
)

// A spinner decides how long a blocking call waits before it sleeps. Spinning pays only
// while the other side is running on another CPU, so each miss halves the next spin.
//
// Go queues a woken goroutine behind its waker. Two sides that wake each other thus end up
// taking turns on one CPU, where every spin misses. A rare long spin lets them part again.
type spinner struct {
	misses uint // waits in a row that a spin did not end in time
	oneCPU bool // as of the last long spin
}

// spin reports whether ready became true.
func (s *spinner) spin(ready func() bool) bool {
	checks := max(usualSpin>>s.misses, shortSpin)
	long := s.misses >= 4 && (s.misses&(s.misses-1) == 0 || s.misses%longSpinPeriod == 0)
	if long {
		checks = longSpin
		s.oneCPU = runtime.GOMAXPROCS(0) == 1 // takes a global lock, so not on every call
	}
	s.misses++
	if s.oneCPU {
		return false
	}
	for range checks {
		idle(turnsPerCheck)
		if ready() {
			// A long spin proves nothing: sparse traffic would end one too, and keep a core busy.
			if !long {
				s.misses = 0
			}
			return true
		}
	}
	return false
}
