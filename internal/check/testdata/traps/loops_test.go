package traps

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Each of these loops gives up in the end, so a checker that took it for a spin would miss the failure.
func givesUp(t *testing.T, wait func(flag *atomic.Bool) (saw bool)) {
	var flag atomic.Bool
	together(func() { flag.Store(true) }, func() {
		if !wait(&flag) {
			t.Error("gave up")
		}
	})
}

func TestCountedTriesAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		for tries := 0; !flag.Load(); tries++ {
			if tries == 5 {
				return false
			}
		}
		return true
	})
}

func TestTriesCountedThroughAPointerAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		tries := 0
		more := func() bool { tries++; return tries < 5 }
		for !flag.Load() {
			if !more() {
				return false
			}
		}
		return true
	})
}

var globalTries struct{ n int }

func TestTriesCountedInMemoryAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		for !flag.Load() {
			if globalTries.n++; globalTries.n == 5 {
				return false
			}
		}
		return true
	})
}

func TestTriesCountedWithGotoAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		tries := 0
	again:
		if flag.Load() {
			return true
		}
		if tries++; tries < 5 {
			goto again
		}
		return false
	})
}

func TestShortDeadlineAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		for end := time.Now().Add(time.Millisecond); time.Now().Before(end); {
			if flag.Load() {
				return true
			}
		}
		return false
	})
}

func TestShortTimerAssertion(t *testing.T) {
	done := make(chan bool, 1)
	go func() { done <- true }()
	select {
	case <-done:
	case <-time.After(time.Millisecond):
		t.Error("timed out")
	}
}

func TestSleepOrdersNothingAssertion(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool { time.Sleep(time.Millisecond); return flag.Load() })
}

func TestOwnTimeLimitPassed(t *testing.T) {
	done := make(chan bool, 1)
	go func() { done <- true }()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Error("timed out")
	}
}

func TestOwnTimeLimitFiresAssertion(t *testing.T) {
	select {
	case <-make(chan bool):
	case <-time.After(time.Minute):
		t.Error("timed out")
	}
}

type cachingReader struct {
	index  atomic.Int32
	cached int32
}

func (r *cachingReader) try() bool {
	r.cached = r.index.Load()
	return r.cached > 0
}

func TestSpinThatRewritesACachePassed(*testing.T) {
	r := new(cachingReader)
	together(func() {
		for !r.try() {
		}
	}, func() { r.index.Store(1) })
}

func TestSpinWithBackoffPassed(t *testing.T) {
	givesUp(t, func(flag *atomic.Bool) bool {
		for tries := 0; !flag.Load(); tries++ {
			if tries > 100 {
				time.Sleep(time.Microsecond)
			} else {
				runtime.Gosched()
			}
		}
		return true
	})
}

func TestSpinUnderALockPassed(*testing.T) {
	var mu sync.Mutex
	done := false
	together(func() {
		for seen := false; !seen; {
			mu.Lock()
			seen = done
			mu.Unlock()
		}
	}, func() { mu.Lock(); done = true; mu.Unlock() })
}

func TestSwapLockPassed(*testing.T) {
	var held atomic.Bool
	n := 0
	add := func() {
		for held.Swap(true) {
		}
		n++
		held.Store(false)
	}
	together(add, add, add)
}

func TestSpinMissesAPulseLivelock(*testing.T) {
	var flag atomic.Bool
	together(func() {
		for !flag.Load() {
		}
	}, func() { flag.Store(true); flag.Store(false) })
}

func TestSpinOnAPlainVariableRace(*testing.T) {
	done := false
	together(func() {
		for !done {
		}
	}, func() { done = true })
}

func TestEndlessCountIncomplete(*testing.T) {
	for n := new(atomic.Int64); n.Add(1) > 0; {
	}
}
