package refmap

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/fencebench/fencebench/bench/refmap/internal/segmap"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/refmap"
	_ "github.com/fencebench/fencebench/varhandle" // segmap is compiled here, and inlines only what this package can see
)

// A refmapValue is too large for the tiny allocator, so that each one dies on its own.
type refmapValue [8]uint64

type refmapSegmented = segmap.Map[int, refmapValue]

// The sinks make each new map escape to the heap, as JMH's blackhole does.
//
//nolint:unused // written and never read
var (
	refmapSegmentedSink *refmapSegmented
	refmapLazySink      *refmap.Map[int, refmapValue]
)

func refmapNewCases() []lab.Case {
	return []lab.Case{
		{Name: refmapNewName("fenced"), Run: refmapNewSegmented(segmap.NewFenced, segmap.DefaultSegments)},
		{Name: refmapNewName("unfenced"), Run: refmapNewSegmented(segmap.NewUnfenced, segmap.DefaultSegments)},
		{Name: refmapNewName("fencedprealloc"), Run: refmapRebuild((*refmapSegmented).RebuildFenced, segmap.DefaultSegments)},
		{Name: refmapNewName("unfencedprealloc"), Run: refmapRebuild((*refmapSegmented).RebuildUnfenced, segmap.DefaultSegments)},
		{Name: refmapNewName("lazy"), Run: refmapNewLazy},
		{Name: refmapNewName("lazysoft"), Run: refmapNewLazySoft, Full: true},
	}
}

func refmapSegmentsCases() (cases []lab.Case) {
	for _, n := range []int{1, 4, 16, 64, 256} {
		add := func(impl string, run func(*testing.B)) {
			cases = append(cases, lab.Case{Name: fmt.Sprintf("RefmapSegments/impl=%s/segments=%d", impl, n), Full: true, Run: run})
		}
		add("fenced", refmapNewSegmented(segmap.NewFenced, n))
		add("unfenced", refmapNewSegmented(segmap.NewUnfenced, n))
		add("fencedprealloc", refmapRebuild((*refmapSegmented).RebuildFenced, n))
		add("unfencedprealloc", refmapRebuild((*refmapSegmented).RebuildUnfenced, n))
	}
	return cases
}

func refmapNewStoreCases() (cases []lab.Case) {
	for _, impl := range refmapImpls[int]() {
		cases = append(cases, lab.Case{
			Name: "RefmapNewStore/impl=" + impl.name,
			Full: impl.name != "fenced" && impl.name != "lazy",
			Run:  refmapNewStore(impl.build),
		})
	}
	return cases
}

func refmapMust[M any](m M, err error) M {
	if err != nil {
		panic(err)
	}
	return m
}

func refmapNewSegmented(construct func(int) (*refmapSegmented, error), segments int) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			refmapSegmentedSink = refmapMust(construct(segments))
		}
		refmapSegmentedSink = nil
	}
}

func refmapRebuild(rebuild func(*refmapSegmented), segments int) func(*testing.B) {
	return func(b *testing.B) {
		m := refmapMust(segmap.NewUnfenced[int, refmapValue](segments))
		b.ReportAllocs()
		b.ResetTimer()
		for range b.N {
			rebuild(m)
		}
	}
}

func refmapNewLazy(b *testing.B) {
	b.ReportAllocs()
	for range b.N {
		refmapLazySink = refmapMust(refmap.New[int, refmapValue]())
	}
}

func refmapNewLazySoft(b *testing.B) {
	b.ReportAllocs()
	for range b.N {
		refmapLazySink = refmapMust(refmap.New[int, refmapValue](refmap.Soft()))
	}
}

func refmapNewStore(build func() refmapCache[int]) func(*testing.B) {
	return func(b *testing.B) {
		defer refmapTidy(b)
		b.ReportAllocs()
		for range b.N {
			m, v := build(), new(refmapValue)
			m.Store(1, v)
			if got, _ := m.Load(1); got != v {
				panic("refmap: a new map lost its first value")
			}
		}
	}
}

// refmapTidy collects a case's maps and values and waits for their cleanups, which would otherwise
// run in the next case's time. What the cleanups held goes in the second collection.
func refmapTidy(b *testing.B) {
	b.StopTimer()
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	for range 2 {
		runtime.GC()
		// The counts are approximate, hence the deadline.
		for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
			if metrics.Read(counts); counts[1].Value.Uint64() >= counts[0].Value.Uint64() {
				break
			}
		}
	}
}
