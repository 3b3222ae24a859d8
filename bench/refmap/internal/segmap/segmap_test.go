package segmap

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

// The constructors' fences are tested in bench/refmap, where they are compiled.

var (
	constructors = map[string]func(int) (*Map[int, int], error){"fenced": NewFenced[int, int], "unfenced": NewUnfenced[int, int]}
	sink         *Map[int, int]
)

func TestConstructorAllocatesAsSpringsDoes(t *testing.T) {
	for name, construct := range constructors {
		for segments, want := range map[int]float64{1: 8, 3: 26, DefaultSegments: 98} {
			if got := testing.AllocsPerRun(20, func() { sink, _ = construct(segments) }); got != want {
				t.Errorf("%s with %d segments makes %v allocations, want %v", name, segments, got, want)
			}
		}
	}
}

func TestRebuildAllocatesNothing(t *testing.T) {
	m, _ := NewFenced[int, int](DefaultSegments)
	if got := testing.AllocsPerRun(20, func() { m.RebuildFenced(); m.RebuildUnfenced() }); got != 0 {
		t.Errorf("%v allocations", got)
	}
}

func TestBadSegmentCountsAreErrors(t *testing.T) {
	for name, construct := range constructors {
		for _, segments := range []int{-1, 0, MaxSegments + 1} {
			if _, err := construct(segments); err == nil || !strings.Contains(err.Error(), "from 1 to 65536") {
				t.Errorf("%s with %d segments: %v", name, segments, err)
			}
		}
	}
}

func TestKeepsLiveValuesAndPurgesDeadOnes(t *testing.T) {
	type value [8]uint64
	for name, construct := range map[string]func(int) (*Map[int, value], error){"fenced": NewFenced[int, value], "unfenced": NewUnfenced[int, value]} {
		m, _ := construct(4)
		m.RebuildFenced()
		m.RebuildUnfenced()
		var model [300]*value
		random := rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			k := random.IntN(len(model))
			model[k] = new(value)
			m.Store(k, model[k])
		}
		clear(model[100:])
		gctest.Until(t, "the dead entries leave", func() bool {
			var entries uint64
			for _, s := range m.segments {
				entries += s.count.Load()
			}
			return entries <= 100
		})
		for k, want := range model {
			if got, ok := m.Load(k); got != want || ok != (want != nil) {
				t.Fatalf("%s: Load(%d) = %p, %t; want %p", name, k, got, ok, want)
			}
		}
	}
}
