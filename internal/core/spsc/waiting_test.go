package spsc

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// The store-buffering outcome is an index that moves with no wake-up. It is staged here at the
// start of a sleep, after earlier sleeps that leave the timer in each of its states.
func TestSleeperFindsAnIndexThatWokeNobody(t *testing.T) {
	naps := []time.Duration{0, rechecks[0] / 2, 2 * rechecks[0], 2 * rechecks[1], time.Hour}
	for _, earlier := range naps {
		for _, gap := range naps {
			synctest.Test(t, func(t *testing.T) {
				r := newRing[Release, Padded](t, 4, 0)
				take := func() { _, _ = r.Take(t.Context()) }
				go take()
				time.Sleep(earlier)
				synctest.Wait()
				r.Offer(1)
				time.Sleep(gap)
				synctest.Wait()

				go take()
				synctest.Wait()
				r.tail.publish(2, true)
				time.Sleep(rechecks[0])
				synctest.Wait()
				if r.Len() != 0 {
					t.Errorf("still asleep, %v after a sleep of %v", gap, earlier)
				}
			})
		}
	}
}

func TestIdleSleeperStopsLooking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
		defer cancel()
		var s sleeper
		s.init()
		looks := 0
		s.sleep(ctx, func() bool { looks++; return false })
		if looks != 1+len(rechecks) || s.isAsleep() {
			t.Errorf("%d looks in a day; flag left up: %t", looks, s.isAsleep())
		}
	})
}

func TestSleeperRaisesItsFlagBeforeItsLastLook(t *testing.T) {
	var s sleeper
	s.init()
	s.sleep(t.Context(), func() bool {
		if !s.isAsleep() {
			t.Error("looked with the flag down")
		}
		return true
	})
}

func TestSpinsShrinkWhileTheyMiss(t *testing.T) {
	var s spinner
	misses := func(n int) (lengths []int) {
		for range n {
			checks := 0
			s.spin(func() bool { checks++; return false })
			lengths = append(lengths, checks)
		}
		return lengths
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	want := []int{usualSpin, usualSpin / 2, usualSpin / 4, shortSpin, longSpin, shortSpin}
	for range 2 {
		if got := misses(len(want)); !slices.Equal(got, want) {
			t.Errorf("spins of %v, want %v", got, want)
		}
		s.spin(func() bool { return true })
	}
	runtime.GOMAXPROCS(1)
	if got := misses(100)[4:]; slices.Max(got) != 0 {
		t.Errorf("spins of %v on one CPU", got)
	}
}

// pauses counts the pauses of a consumer that is handed n runs of one length by its own goroutine.
func pauses[M Mode](t *testing.T, n, length int) (count int) {
	r, run := newRing[M, Padded](t, 2*fullRun, 0), make([]int, length)
	for range n {
		before := r.consumer.rest
		r.OfferBatch(run)
		r.PollBatch(run)
		r.Poll()
		if r.consumer.rest > before {
			count++
		}
	}
	return count
}

func TestPausesAreOnlyForShortRunsAndDieAwayWhenWasted(t *testing.T) {
	for name, tc := range map[string]struct{ got, want int }{
		"no element":     {pauses[Release](t, 10, 0), 0},
		"single element": {pauses[Release](t, 10, 1), 0},
		"full runs":      {pauses[Release](t, 10, fullRun), 0},
		"short runs":     {pauses[Release](t, 1000, 10), 9},
		"eager":          {pauses[Eager](t, 1000, 10), 0},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: %d pauses, want %d", name, tc.got, tc.want)
		}
	}
}

func TestAPauseThatPaysIsRepeated(t *testing.T) {
	var other cell
	other.publish(500, true)
	s := side{limit: 10, run: fullRun, backoff: maxRest}
	s.pace(&other, 0, fullRun-10)
	if s.limit != 500 || s.rest != 0 || s.backoff != 0 {
		t.Errorf("after a pause that gained 490 slots: %+v", s)
	}
}
