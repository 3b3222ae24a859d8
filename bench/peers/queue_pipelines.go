package main

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/internal/lab"
)

// A shape is some chains of goroutines. In a chain, each goroutine passes every element to the next.
type shape struct {
	name, label    string
	chains, stages int
}

var shapes = []shape{{"pair", "one pair", 1, 2}, {"fourpairs", "four pairs", 4, 2}, {"sixstages", "six stages", 1, 6}}

// pipelines is a load in which one op is an element that passes down one chain, with
// GOMAXPROCS set to procs. The Go scheduler is part of what it measures, so it gives no
// goroutine a thread of its own.
func pipelines(capacity int, s shape, procs int) queueload.Load {
	name := fmt.Sprintf("QueuePipeline/impl=%%s/procs=%d/shape=%s/capacity=%d", procs, s.name, capacity)
	return queueload.Load{Name: name, Open: func(open queueload.Opener) lab.Workload {
		chains := make([][]queueload.Relay, s.chains)
		for i := range chains {
			for range s.stages - 1 {
				chains[i] = append(chains[i], open(capacity).(queueload.Relay))
			}
		}
		var usualProcs int
		return lab.Workload{
			Before: func() { usualProcs = runtime.GOMAXPROCS(procs) },
			Step: func(n int) {
				var running sync.WaitGroup
				for i, chain := range chains {
					share := (n + i) / len(chains)
					running.Go(func() { chain[0].Send(0, share) })
					for j := 1; j < len(chain); j++ {
						running.Go(func() { chain[j-1].Forward(share, chain[j]) })
					}
					running.Go(func() { chain[len(chain)-1].Receive(0, share) })
				}
				running.Wait()
			},
			Check: func(int) { runtime.GOMAXPROCS(usualProcs) },
		}
	}}
}
