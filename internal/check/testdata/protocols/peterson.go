// Package protocols has six classic lock-free protocols, with a fence at every store.
// A comment marks each store that needs its fence on x86.
package protocols

import "sync/atomic"

// Peterson is a lock for goroutines 0 and 1.
type Peterson struct {
	wants [2]atomic.Bool
	turn  atomic.Int32
}

func (p *Peterson) Lock(me int32) {
	p.wants[me].Store(true)
	p.turn.Store(1 - me) // needs its fence
	for p.wants[1-me].Load() && p.turn.Load() != me {
	}
}

func (p *Peterson) Unlock(me int32) { p.wants[me].Store(false) }
