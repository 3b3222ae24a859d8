package team

import (
	"slices"
	"sync"
	"testing"
)

func TestEveryThreadDoesEveryOperationAtTheSameTime(t *testing.T) {
	for threads := 1; threads <= 3; threads++ {
		done, checked := make([]int, threads), 0
		var together sync.WaitGroup
		w := Workload(threads, func(thread, n int) {
			together.Done()
			together.Wait() // never returns if the threads run one after another
			done[thread] += n
		}, func(ops int) { checked += ops })
		total := 0
		for _, turn := range [][]int{{1}, {}, {5, 2}} {
			w.Before()
			before := total
			for _, n := range turn {
				together.Add(threads)
				w.Step(n)
				if total += n; !slices.Equal(done, slices.Repeat([]int{total}, threads)) {
					t.Fatalf("after %d operations the threads had done %v", total, done)
				}
			}
			w.Check(total - before)
		}
		if checked != total {
			t.Errorf("%d operations were checked, want %d", checked, total)
		}
	}
}
