package main

import (
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

func TestReleasedBenchmarksStay(t *testing.T) {
	casetest.KeepReleasedNames(t, []lab.Experiment{daxpyExperiment(), queueExperiment()})
}
