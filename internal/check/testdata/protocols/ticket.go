package protocols

import (
	"runtime"
	"sync/atomic"
)

// Ticket is a lock that serves in order of arrival.
type Ticket struct{ next, serving uint32 }

func (t *Ticket) Lock() {
	mine := atomic.AddUint32(&t.next, 1) - 1
	for atomic.LoadUint32(&t.serving) != mine {
		runtime.Gosched()
	}
}

func (t *Ticket) Unlock() { atomic.StoreUint32(&t.serving, atomic.LoadUint32(&t.serving)+1) }
