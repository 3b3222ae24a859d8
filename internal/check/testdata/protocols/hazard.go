package protocols

import "sync/atomic"

type node struct{ value int }

// Hazard lets one reader use a node that one writer may replace and wipe.
type Hazard struct{ current, inUse atomic.Pointer[node] }

func (h *Hazard) Read() int {
	for {
		n := h.current.Load()
		h.inUse.Store(n) // needs its fence
		if h.current.Load() == n {
			value := n.value
			h.inUse.Store(nil)
			return value
		}
	}
}

func (h *Hazard) Replace(value int) {
	old := h.current.Swap(&node{value})
	if old != nil && h.inUse.Load() != old {
		old.value = 0
	}
}
