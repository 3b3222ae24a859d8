package main

import (
	"slices"
	"testing"

	"github.com/fencebench/fencebench/bench/queue"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

func TestEachQueueLoadNamesAGoCase(t *testing.T) {
	for _, l := range queueLoads {
		if !slices.ContainsFunc(queue.Experiment().Cases, func(c lab.Case) bool { return c.Name == l.ours() }) {
			t.Errorf("no case is named %s", l.ours())
		}
	}
}

func TestAForkBecomesOneSampleOfItsBackOff(t *testing.T) {
	const java = "QueueSpinBenchmark.queueDelay/interval=10"
	load, run := queueLoads[4], new(results.Run)
	run.Add(java, results.TimeUnit, 2e6, 2.44e6, 3e6)
	if _, err := load.samples([]*results.Run{run}); err == nil {
		t.Error("a fork with no delays was accepted")
	}
	run.Add(java, javaTailDelay, 900, 500, 400)
	got, err := load.samples([]*results.Run{run})
	if err != nil || len(got) != 1 || got[0].Case != "QueueDelay/impl=jctoolsspin/interval=10" || got[0].Metrics[tailDelay] != 500 || got[0].Metrics[results.TimeUnit] != 10 {
		t.Errorf("got %v, %v", got, err)
	}
}
