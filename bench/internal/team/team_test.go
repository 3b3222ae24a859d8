package team

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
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

func TestRanges(t *testing.T) {
	var got [2][][2]int
	note := func(thread, first, end int) { got[thread] = append(got[thread], [2]int{first, end}) }
	for want, w := range map[string]lab.Workload{
		"[[[0 5] [5 7] [0 5] [5 7]] [[0 5] [5 7] [0 5] [5 7]]]": Pair(func(first, end int) { note(1, first, end) }, func(first, end int) { note(0, first, end) }),
		"[[[0 3] [3 4] [4 7] [7 8]] [[0 2] [3 4] [4 6] [7 8]]]": Divided(2, note),
	} {
		clear(got[:])
		for range 2 {
			w.Before()
			w.Step(5)
			w.Step(2)
			w.Check(7)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
