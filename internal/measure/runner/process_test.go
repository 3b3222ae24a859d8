package runner

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchExpiresOnlyAfterUnbrokenSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var silence atomic.Int64
		var expired atomic.Bool
		go watch(t.Context(), &silence, time.Minute, func() { expired.Store(true) })
		for range 5 {
			time.Sleep(59 * time.Second)
			silence.Store(0)
		}
		early := expired.Load()
		if time.Sleep(2 * time.Minute); early || !expired.Load() {
			t.Errorf("expired is %v while messages come, and %v after them", early, expired.Load())
		}
	})
}
