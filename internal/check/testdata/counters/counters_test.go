package counters

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestThreeCounters(t *testing.T) {
	var n atomic.Int32
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for range 2 {
				for {
					if old := n.Load(); n.CompareAndSwap(old, old+1) {
						break
					}
				}
			}
		})
	}
	if wg.Wait(); n.Load() != 6 {
		t.Errorf("n = %d", n.Load())
	}
}
