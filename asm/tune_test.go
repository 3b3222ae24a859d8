package asm

import (
	"slices"
	"testing"
)

func TestTheFastestWinsOnlyClearlyAndWhateverANeighbourDoes(t *testing.T) {
	for name, cpu := range map[string]struct {
		costs []int64
		want  int
	}{
		"512 bits in halves":  {[]int64{114, 100, 120, 150}, 1},
		"three load ports":    {[]int64{364, 316}, 1},
		"two load ports":      {[]int64{300, 390}, 0},
		"a gain within noise": {[]int64{102, 100, 101}, 0},
	} {
		calls := 0
		got := fastest(len(cpu.costs), func(i int) int64 {
			load := int64(1 + calls/len(cpu.costs)%3)
			if calls++; calls == 4 || calls == 11 { // interrupted
				load *= 50
			}
			return load * cpu.costs[i]
		}, func() bool { return true })
		if got != cpu.want {
			t.Errorf("%s: chose %d", name, got)
		}
	}
}

func TestEachBandIsTimedOnceAndAllocatesNothing(t *testing.T) {
	if !HasFMA {
		t.Skip("needs AVX2 and FMA")
	}
	for _, table := range []*Table{&Unfused, &Fused} {
		*table = Table{}
		n := 0
		allocs := testing.AllocsPerRun(bands-1, func() {
			n += bandWidth
			if k := table.Time(n); !slices.Contains(table.candidates(), k) || table.For(n-bandWidth+1) != k || n < Longest && table.For(n+1) != Untimed {
				t.Errorf("%d elements get kernel %d", n, k)
			}
		})
		if allocs > 0 {
			t.Errorf("%v allocations", allocs)
		}
	}
}
