package main

import (
	"sync"
	"time"

	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/internal/lab"
)

const (
	idleQueues   = 300
	idleCapacity = 256
	idlePeriod   = 50 * time.Millisecond // between two elements of one queue
	cpuTime      = "cpu-ns/op"
)

// idle is a load in which one op is an element sent to the next of many queues.
// Its result is in the metrics: the process's CPU time, and the delay from send to receive.
func idle() queueload.Load {
	return queueload.Load{Name: "QueueIdle/impl=%s", Turn: 4 * idlePeriod, Open: func(open queueload.Opener) lab.Workload {
		pipes := make([]queueload.Pipe, idleQueues)
		for i := range pipes {
			pipes[i] = open(idleCapacity)
		}
		var delays queueload.Delays
		var cpu time.Duration
		step := func(n int) {
			sentAt, took := make([]time.Time, n), delays.Extend(n)
			var consumers sync.WaitGroup
			for q, pipe := range pipes[:min(n, idleQueues)] {
				consumers.Go(func() {
					for i := q; i < n; i += idleQueues {
						pipe.Receive(i, i+1)
						took[i] = time.Since(sentAt[i])
					}
				})
			}
			time.Sleep(3 * time.Millisecond) // so that no delay includes the start of the consumers
			start, cpuBefore := time.Now(), processCPU()
			for i := range n {
				time.Sleep(time.Duration(i+1)*idlePeriod/idleQueues - time.Since(start))
				sentAt[i] = time.Now()
				pipes[i%idleQueues].Send(i, i+1)
			}
			consumers.Wait()
			cpu += processCPU() - cpuBefore
		}
		return lab.Workload{
			Step:  step,
			Check: func(int) { delays.EndTurn() },
			Metrics: func(ops int, _ float64) map[string]float64 {
				metrics := delays.Metrics()
				metrics[cpuTime] = float64(cpu) / float64(ops)
				return metrics
			},
		}
	}}
}
