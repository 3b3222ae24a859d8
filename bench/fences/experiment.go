// Package fences is the experiment "fences": its cases, claims and lesson.
package fences

import (
	_ "embed"
	"fmt"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

const three, one, none = "Peterson/fences=3", "Peterson/fences=1", "Peterson/fences=0"

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name: "fences", Title: "Peterson's lock, from three fences to one", Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{{File: "bench/fences/peterson.go", Names: []string{"peterson.fenced", "peterson.fewest"}}},
		Cases: []lab.Case{
			locking(three, (*peterson).fenced, ""),
			locking(one, (*peterson).fewest, needs.NativeRelease()),
			locking(none, (*peterson).broken, needs.NativeRelease()),
		},
		Claims: []lab.Claim{{
			Statement: "A lock with only its needed fence is faster than one with three",
			Slow:      []string{three}, Fast: []string{one}, Threshold: 1.5,
			Labels:    [2]string{"three fences", "the one that is needed"},
			Because:   "Two of the three stores become plain moves, and the lock is still right.",
			Otherwise: "On this CPU, fences that follow each other closely cost little more than one.",
		}, {
			Statement: "The fence that must stay is most of what is left",
			Slow:      []string{one}, Fast: []string{none}, Threshold: 2,
			Because:   "Without it the code is a few moves and branches, but it lets both goroutines in.",
			Otherwise: "Without the fence, each pass still waits for the stores of the pass before, which on this CPU takes nearly as long.",
		}},
		Parts: []lab.Part{
			{Label: "the lock's other work", Case: none},
			{Label: "the fence that stays", Case: one, Minus: none},
			{Label: "the two fences that can go", Case: three, Minus: one},
		},
		Plots:   []lab.Plot{{Title: "Locking, adding 1 and unlocking, with nobody else there. With no fence, it is no lock", Cases: "^Peterson/"}},
		Profile: three, ProfileFences: 3,
	}
}

func locking(name string, add func(p *peterson, me int32, n int), skip string) lab.Case {
	return lab.Case{Name: name, Skip: skip, Open: func() lab.Workload {
		p := new(peterson)
		return lab.Workload{
			Before: func() { p.count = 0 },
			Step:   func(n int) { add(p, 0, n) },
			Check: func(ops int) {
				if p.count != ops {
					panic(fmt.Sprintf("fences: counted %d, want %d", p.count, ops))
				}
			},
		}
	}}
}
