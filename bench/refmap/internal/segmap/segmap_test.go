package segmap

import (
	"runtime"
	"strings"
	"testing"
)

// The map's behaviour is tested in bench/refmap/internal/mapconformance, and its fences in package bench.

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

func TestPurgeOfAReplacedEntryRemovesNothing(t *testing.T) {
	m, _ := NewFenced[int, int](1)
	var values [2]int
	m.Store(1, &values[0])
	s, hash := m.segmentOf(1)
	replaced := s.find(1, hash)
	m.Store(1, &values[1])
	if s.evict(replaced.watch); m.Len() != 1 {
		t.Error("the newer entry was purged")
	}
	runtime.KeepAlive(&values)
}
