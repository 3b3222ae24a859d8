package segmap

import (
	"math/rand/v2"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

// The constructors' fences are tested in bench/refmap, where they are compiled.

var (
	constructors = map[string]func(int) *Map[int, int]{"fenced": NewFenced[int, int], "unfenced": NewUnfenced[int, int]}
	sink         *Map[int, int]
)

func TestConstructorAllocatesAsSpringsDoes(t *testing.T) {
	for name, construct := range constructors {
		for segments, want := range map[int]float64{1: 8, 3: 26, DefaultSegments: 98} {
			if got := testing.AllocsPerRun(20, func() { sink = construct(segments) }); got != want {
				t.Errorf("%s with %d segments makes %v allocations, want %v", name, segments, got, want)
			}
		}
	}
}

func TestRebuildAllocatesNothing(t *testing.T) {
	m := NewFenced[int, int](DefaultSegments)
	if got := testing.AllocsPerRun(20, func() { m.RebuildFenced(); m.RebuildUnfenced() }); got != 0 {
		t.Errorf("%v allocations", got)
	}
}

func TestKeepsLiveValuesAndPurgesDeadOnes(t *testing.T) {
	type value [8]uint64
	for name, construct := range map[string]func(int) *Map[int, value]{"fenced": NewFenced[int, value], "unfenced": NewUnfenced[int, value]} {
		m := construct(4)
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
