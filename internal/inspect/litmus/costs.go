package litmus

import (
	"time"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/internal/core/meter"
)

// costWait is the longest that the measurement waits for a core that no other thread shares.
const costWait = time.Second

// Costs is what a store costs on this CPU with each kind of fence.
type Costs struct {
	Stores     []Cost `json:"stores,omitempty"`
	CannotTell string `json:"cannot_tell,omitempty"`
}

// A Cost is that of one store in a loop of them, to a cell that the core has in its cache.
type Cost struct {
	Fence  string  `json:"fence"` // none, XCHG, LOCK ADD or MFENCE
	Go     string  `json:"go,omitempty"`
	Cycles float64 `json:"cycles"`
	// Shared is set if another thread shared the core, so that Cycles may be too high.
	Shared bool `json:"shared,omitempty"`
}

func measureCosts() *Costs {
	if why := meter.Unavailable(); why != "" {
		return &Costs{CannotTell: why}
	}
	if !asm.HasFenceLoops {
		return &Costs{CannotTell: "the fence loops need x86-64 and a build without the purego tag"}
	}
	var costs Costs
	var subjects []meter.Subject
	var cell uint64
	add := func(fence, inGo string, loop func(cell *uint64, v uint64, n int)) {
		costs.Stores = append(costs.Stores, Cost{Fence: fence, Go: inGo})
		subjects = append(subjects, meter.Subject{Step: func(n int) { loop(&cell, 1, n) }})
	}
	add("none", "x.StoreRelease(v)", asm.StoreMOV)
	add("XCHG", "x.Store(v)", asm.StoreXCHG)
	add("LOCK ADD", "x.StoreRelease(v); varhandle.FullFence()", asm.StoreLockAdd)
	add("MFENCE", "", asm.StoreMFENCE)
	for i, r := range meter.Measure(subjects, meter.Slices, costWait) {
		costs.Stores[i].Cycles, costs.Stores[i].Shared = r.Cycles, r.Shared
	}
	return &costs
}
