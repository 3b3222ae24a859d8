package refmap

import (
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/bench/refmap/internal/segmap"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/refmap"
	_ "github.com/fencebench/fencebench/varhandle" // segmap is compiled here, and inlines only what this package can see
)

type segmented = segmap.Map[int, mapload.Value]

// The sinks make each new map escape to the heap, as JMH's blackhole does.
//
//nolint:unused // written and never read
var (
	segmentedSink *segmented
	lazySink      *refmap.Map[int, mapload.Value]
)

func newCases() []lab.Case {
	lazySoft := allocating(newName("lazysoft"), newLazySoft)
	lazySoft.Full = true
	return append(segmentedCases(segmap.DefaultSegments, newName), allocating(newName("lazy"), newLazy), lazySoft)
}

func segmentsCases() (cases []lab.Case) {
	for _, n := range []int{1, 4, 16, 64, 256} {
		name := func(impl string) string { return fmt.Sprintf("RefmapSegments/impl=%s/segments=%d", impl, n) }
		for _, c := range segmentedCases(n, name) {
			c.Full = true
			cases = append(cases, c)
		}
	}
	return cases
}

func segmentedCases(segments int, name func(impl string) string) []lab.Case {
	return []lab.Case{
		allocating(name("fenced"), newSegmented(segmap.NewFenced, segments)),
		allocating(name("unfenced"), newSegmented(segmap.NewUnfenced, segments)),
		preallocated(name("fencedprealloc"), (*segmented).RebuildFenced, segments),
		preallocated(name("unfencedprealloc"), (*segmented).RebuildUnfenced, segments),
	}
}

func newStoreCases() (cases []lab.Case) {
	unfenced := impl[int]{"unfenced", func() mapload.Map[int] { return segmap.NewUnfenced[int, mapload.Value](segmap.DefaultSegments) }}
	for _, impl := range slices.Insert(impls[int](), 1, unfenced) {
		c := allocating("RefmapNewStore/impl="+impl.name, newAndStore(impl.build))
		c.Full = impl.name != "fenced" && impl.name != "lazy"
		cases = append(cases, c)
	}
	return cases
}

func allocating(name string, step func(n int)) lab.Case {
	return lab.Case{Name: name, Timing: lab.Allocating, Open: func() lab.Workload { return lab.Workload{Step: step} }}
}

func preallocated(name string, rebuild func(*segmented), segments int) lab.Case {
	return lab.Case{Name: name, Timing: lab.Cycles, Open: func() lab.Workload {
		m := segmap.NewUnfenced[int, mapload.Value](segments)
		return lab.Workload{Step: func(n int) {
			for range n {
				rebuild(m)
			}
		}}
	}}
}

func newSegmented(construct func(int) *segmented, segments int) func(int) {
	return func(n int) {
		for range n {
			segmentedSink = construct(segments)
		}
		segmentedSink = nil
	}
}

func newLazy(n int) {
	for range n {
		lazySink = must(refmap.New[int, mapload.Value]())
	}
}

func newLazySoft(n int) {
	for range n {
		lazySink = must(refmap.New[int, mapload.Value](refmap.Soft()))
	}
}

func newAndStore(build func() mapload.Map[int]) func(int) {
	return func(n int) {
		for range n {
			m, v := build(), new(mapload.Value)
			m.Store(1, v)
			if got, _ := m.Load(1); got != v {
				panic("refmap: a new map lost its first value")
			}
		}
	}
}
