package timing

import (
	"slices"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

// counted reports whether the case is measured in cycles here.
func counted(c lab.Case) bool { return c.Timing == lab.Cycles && meter.Unavailable() == "" }

// Batches sorts the cases that can run into those that are open together. An experiment's cases
// in cycles form one batch, so that each can use any moment when the core is free.
// The others are batched with the cases that their claims compare them to.
func Batches(experiments []lab.Experiment) [][]string {
	var batches [][]string
	for _, e := range experiments {
		var inCycles []string
		var own [][]string
		for _, c := range e.Cases {
			switch {
			case c.Skip != "":
			case counted(c):
				inCycles = append(inCycles, c.Name)
			default:
				own = append(own, []string{c.Name})
			}
		}
		for _, claim := range e.Claims {
			own = join(own, slices.Concat(claim.Slow, claim.Fast))
		}
		if batches = append(batches, own...); inCycles != nil {
			batches = append(batches, inCycles)
		}
	}
	return batches
}

// join makes one batch of all those that hold any of the names.
func join(batches [][]string, names []string) [][]string {
	var joined []string
	batches = slices.DeleteFunc(batches, func(batch []string) bool {
		holds := slices.ContainsFunc(batch, func(name string) bool { return slices.Contains(names, name) })
		if holds {
			joined = append(joined, batch...)
		}
		return holds
	})
	if joined != nil {
		batches = append(batches, joined)
	}
	return batches
}
