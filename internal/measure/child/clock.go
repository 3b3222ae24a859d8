package child

import (
	"sync"
	"time"
)

// The clock is read every tick, so a gap of several ticks means that the process was not running.
const tick, longestGap = 250 * time.Millisecond, time.Second

var clock struct {
	sync.Mutex
	last  time.Time
	total time.Duration
}

// Awake is a clock that stands still while this process is suspended, so that Ctrl-Z or
// a paused machine neither uses up a benchmark's time nor passes for a hang.
func Awake() time.Duration {
	clock.Lock()
	defer clock.Unlock()
	now := time.Now()
	if clock.last.IsZero() {
		go func() {
			for range time.Tick(tick) {
				Awake()
			}
		}()
	} else {
		clock.total += min(now.Sub(clock.last), longestGap)
	}
	clock.last = now
	return clock.total
}
