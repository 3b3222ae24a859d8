package main

import (
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestReleasedBenchmarksStay(t *testing.T) { casetest.KeepReleasedNames(t, bench.Experiments()) }

// This is the loop that package bench promises to other modules.
func TestEveryCaseCanBeGivenToBRun(t *testing.T) {
	for _, e := range bench.Experiments() {
		for _, c := range e.Cases {
			if c.Run == nil || c.Open == nil {
				t.Errorf("%s lacks Run or Open", c.Name)
			}
		}
	}
}
