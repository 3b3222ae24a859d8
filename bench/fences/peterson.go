package fences

import "github.com/fencebench/fencebench/varhandle"

// A peterson is a lock for goroutines 0 and 1.
type peterson struct {
	wants [2]varhandle.Bool
	turn  varhandle.Int32
	count int // what the lock guards
}

// fenced adds 1 under the lock, n times, as sync/atomic would have it.
func (p *peterson) fenced(me int32, n int) {
	for range n {
		p.wants[me].Store(true)
		p.turn.Store(1 - me)
		for p.wants[1-me].Load() && p.turn.Load() != me {
			continue // wait
		}
		p.count++
		p.wants[me].Store(false)
	}
}

// fewest keeps the one fence that is needed.
func (p *peterson) fewest(me int32, n int) {
	for range n {
		p.wants[me].StoreRelease(true)
		p.turn.Store(1 - me)
		for p.wants[1-me].Load() && p.turn.Load() != me {
			continue // wait
		}
		p.count++
		p.wants[me].StoreRelease(false)
	}
}

// broken has no fence, and is no lock.
func (p *peterson) broken(me int32, n int) {
	for range n {
		p.wants[me].StoreRelease(true)
		p.turn.StoreRelease(1 - me)
		for p.wants[1-me].Load() && p.turn.Load() != me {
			continue // wait
		}
		p.count++
		p.wants[me].StoreRelease(false)
	}
}
