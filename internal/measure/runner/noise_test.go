package runner

import (
	"runtime"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/results"
)

func TestCrowdedRounds(t *testing.T) {
	wanted := time.Duration(min(2, runtime.NumCPU())) * time.Second
	start := mark{at: time.Now(), known: true}
	for _, c := range []struct {
		name     string
		elapsed  time.Duration
		disposal time.Duration
		known    bool
		want     bool
	}{
		{"idle machine", time.Second, wanted - 50*time.Millisecond, true, false},
		{"half a CPU taken", time.Second, wanted - 500*time.Millisecond, true, true},
		{"too short to tell", 20 * time.Millisecond, 0, true, false},
		{"system does not tell", time.Second, 0, false, false},
	} {
		if got := (mark{start.at.Add(c.elapsed), c.disposal, c.known}).crowdedSince(start); got != c.want {
			t.Errorf("%s: crowded is %v", c.name, got)
		}
	}
}

func TestOnlyWaitingInManyCrowdedRoundsDisturbs(t *testing.T) {
	cases, waited := []string{"A", "B"}, map[string]float64{"A": 0.5, "B": 0.01}
	for crowded := range 10 {
		var n noise
		for round := range 9 {
			n.add(round < crowded, waited)
		}
		notes := n.notes(cases, 9)
		if crowded <= 3 && notes != nil ||
			crowded > 3 && (len(notes) != 2 || notes[0].Kind != results.Warning || notes[1].Case != "A") {
			t.Errorf("%d crowded rounds of 9 give %v", crowded, notes)
		}
	}
}
