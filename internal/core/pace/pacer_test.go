package pace

import (
	"testing"
	"time"
)

// runTrials takes p through one trial of each pace, at these nanoseconds a slot.
func runTrials(p *Pacer, brief, none, long time.Duration) {
	costs := [paceCount]time.Duration{briefPause: brief, noPause: none, longPause: long}
	for p.next(p.from, p.since); p.trying; {
		p.next(p.from+1000, p.since+1000*costs[p.pace])
	}
}

func TestThePacerLeavesTheBriefPauseOnlyForAClearGain(t *testing.T) {
	for _, tc := range []struct {
		brief, none, long time.Duration
		want              pace
	}{
		{100, 100, 100, briefPause}, {100, 95, 91, briefPause}, {100, 200, 80, longPause}, {100, 70, 80, noPause},
	} {
		p := Pacer{FullRun: fullRun}
		if runTrials(&p, tc.brief, tc.none, tc.long); p.pace != tc.want {
			t.Errorf("%+v: the pace is %d", tc, p.pace)
		}
	}
}

func TestAStreamThatStoodStillIsNotGivenLongPauses(t *testing.T) {
	p := Pacer{FullRun: fullRun}
	if runTrials(&p, 30_000, 1000, 950); p.pace != briefPause {
		t.Errorf("the pace is %d", p.pace)
	}
}

func TestOneSpoiledTrialDoesNotChangeThePace(t *testing.T) {
	p := Pacer{FullRun: fullRun}
	for range 5 {
		runTrials(&p, 10, 10, 10)
	}
	if p.left != longestStay*trialRuns {
		t.Errorf("a steady winner stays for %d runs", p.left)
	}
	if runTrials(&p, 500, 10, 5); p.pace != briefPause || p.left != trialRuns {
		t.Errorf("after one loss the pace is %d for %d runs", p.pace, p.left)
	}
	if runTrials(&p, 500, 10, 5); p.pace != longPause {
		t.Errorf("after two losses the pace is %d", p.pace)
	}
}
