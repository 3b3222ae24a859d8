package runner

import (
	"fmt"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/results"
)

const (
	// A round is crowded if other work left it this much less than the two CPUs that a case can need.
	crowdedShortfall = 0.25
	// A sample of a crowded round is disturbed if its threads waited for a CPU for this share of its time.
	// Waiting alone proves nothing: threads that wake each other wait on an idle machine too.
	disturbedShare = 0.1
	// The kernel counts idle time in hundredths of a second, which is too coarse for a shorter round.
	shortestJudged = 200 * time.Millisecond
)

// A mark is the CPU time that has been at the run's disposal, used or idle, up to a moment.
type mark struct {
	at       time.Time
	disposal time.Duration
	known    bool
}

func (r *Runner) mark() mark {
	idle, known := host.Idle()
	return mark{time.Now(), idle + r.used, known}
}

func (m mark) crowdedSince(before mark) bool {
	elapsed := m.at.Sub(before.at)
	cpus := float64(m.disposal-before.disposal) / float64(elapsed)
	return m.known && elapsed >= shortestJudged && cpus < float64(min(2, runtime.NumCPU()))-crowdedShortfall
}

// noise counts crowded rounds, and each case's disturbed samples.
type noise struct {
	crowded   int
	disturbed map[string]int
}

func (n *noise) add(crowded bool, waited map[string]float64) {
	if !crowded {
		return
	}
	if n.crowded++; n.disturbed == nil {
		n.disturbed = map[string]int{}
	}
	for name, share := range waited {
		if share > disturbedShare {
			n.disturbed[name]++
		}
	}
}

// notes speaks up past a third of the rounds, where a median begins to move.
func (n *noise) notes(cases []string, rounds int) []results.Note {
	if 3*n.crowded <= rounds {
		return nil
	}
	notes := []results.Note{{Kind: results.Warning, Text: fmt.Sprintf(
		"The machine was busy with other work in %d of %d rounds. Stop other programs and measure again.", n.crowded, rounds)}}
	for _, name := range cases {
		if count := n.disturbed[name]; 3*count > rounds {
			notes = append(notes, results.Note{Kind: results.Disturbed, Case: name,
				Text: fmt.Sprintf("its threads waited for a CPU in %d of %d rounds", count, rounds)})
		}
	}
	return notes
}
