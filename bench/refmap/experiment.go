// Package refmap is the experiment "refmap": its cases, claims and lesson.
package refmap

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name:   "refmap",
		Title:  "The reference map: fences and allocation in a constructor",
		Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{
			{File: "bench/refmap/internal/segmap/new.go", Names: []string{"fencedSegment", "unfencedSegment", "Map.RebuildFenced"}},
			{File: "refmap/map.go", Names: []string{"Map", "New"}},
		},
		Cases:  slices.Concat(newCases(), newStoreCases(), segmentsCases(), loadCases(), mixedCases()),
		Claims: slices.Concat(newClaims(), loadClaims()),
		Parts: []lab.Part{
			// Beside the allocations, whose time varies by more than the fences take, the difference would be noise.
			{Label: "the 32 fences, timed without the allocations", Case: newName("fencedprealloc"), Minus: newName("unfencedprealloc")},
			{Label: "the 98 allocations", Case: newName("unfenced"), Minus: newName("unfencedprealloc")},
			{Label: "the rest", Case: newName("unfencedprealloc")},
		},
		Plots: []lab.Plot{
			{Title: "Constructing a map", Cases: `^RefmapNew/`},
			{Title: "Constructing a map and storing one value", Cases: `^RefmapNewStore/`},
			{Title: "The constructor by number of segments", Cases: `^RefmapSegments/`, X: "segments", XLabel: "segments", LogX: true, LogY: true},
			{Title: "Loads that hit, from one core", Cases: `^RefmapLoad/.*/cores=one$`},
			{Title: "Loads that hit, from all cores", Cases: `^RefmapLoad/.*/cores=all$`},
			{Title: "One store to every fifteen loads", Cases: `^RefmapMixed/`},
		},
		Java: lab.Listing{
			Title:    "Spring's new ConcurrentReferenceHashMap<>()",
			Source:   "stsypanov, gist.github.com/stsypanov/2e4bd73c39d7465cbdd75ba26d4bc217",
			Machine:  "JDK 14, C2; the listing names no CPU, and its code is that of Spring 5.1.3",
			Headline: "45% of samples follow the 32 fences",
			Shares: []lab.Share{
				{After: "count = 0", Percent: 23.74},
				{After: "the references array", Percent: 21.08},
			},
		},
		Profile: newName("fencedprealloc"), ProfileFences: 32,
	}
}

func newName(impl string) string { return "RefmapNew/impl=" + impl }

func loadName(impl, key string, size int, cores string) string {
	return fmt.Sprintf("RefmapLoad/impl=%s/key=%s/size=%d/cores=%s", impl, key, size, cores)
}

func newClaims() []lab.Claim {
	return []lab.Claim{{
		Statement: "Allocation costs more than the fences do",
		Slow:      []string{newName("unfenced")},
		Fast:      []string{newName("fencedprealloc")},
		Labels:    [2]string{"98 allocations and no fence (unfenced)", "32 fences and no allocation (fencedprealloc)"},
		Threshold: 2,
		Because:   "Each of 98 objects is a call into the allocator, and later work for the collector.",
		Otherwise: "Fences are unusually dear on this CPU, or this runtime allocates unusually cheaply.",
	}, {
		Statement: "Fences make the constructor far slower, as in Java",
		Slow:      []string{newName("fenced")},
		Fast:      []string{newName("unfenced")},
		Threshold: 1.25,
		Because:   "Each of the 32 fences waits for the stores that have just filled a new object.",
		Otherwise: "Go's allocations cost several times Java's and hide the fences. The prealloc cases show the fences alone.",
	}, {
		Statement: "With memory allocated beforehand, the fences show",
		Slow:      []string{newName("fencedprealloc")},
		Fast:      []string{newName("unfencedprealloc")},
		Threshold: 1.25,
		Because:   "Only a few stores remain for each segment, and each XCHG waits until they have left the store buffer.",
		Otherwise: "This CPU completes a locked instruction unusually quickly when it already owns the line.",
	}, {
		Statement: "A lazy constructor is far faster than the fenced one",
		Slow:      []string{newName("fenced")},
		Fast:      []string{newName("lazy")},
		Threshold: 20,
		Because:   "It makes one small allocation and no fence, and leaves the table to the first store.",
		Otherwise: "One allocation is not much cheaper than 98 here, so look for noise.",
	}, {
		Statement: "The lazy map is still ahead after its first store",
		Slow:      []string{"RefmapNewStore/impl=fenced"},
		Fast:      []string{"RefmapNewStore/impl=lazy"},
		Because:   "The first store builds one small shard, not sixteen segments.",
		Otherwise: "The runtime's weak pointers, which both maps need, outweigh the segments.",
	}}
}

// loadClaims are the library's targets against sync.Map: one on the whole, and a floor for each shape.
func loadClaims() []lab.Claim {
	const (
		because   = "A look-up usually reads one slot of an array, where sync.Map walks a tree and compares interfaces."
		otherwise = "Reading the weak pointer and missing the cache, which both maps pay for, take most of the time."
	)
	claims := []lab.Claim{{Statement: "Load beats sync.Map with weak pointers", Threshold: 1.5, Because: because, Otherwise: otherwise}}
	for _, key := range keyKinds {
		for _, size := range sizes {
			slow, fast := loadName("syncmap", key, size, "one"), loadName("lazy", key, size, "one")
			claims[0].Slow, claims[0].Fast = append(claims[0].Slow, slow), append(claims[0].Fast, fast)
			claims = append(claims, lab.Claim{
				Statement: fmt.Sprintf("Load beats sync.Map on %d %s keys", size, key),
				Slow:      []string{slow},
				Fast:      []string{fast},
				Threshold: 1.25,
				Because:   because,
				Otherwise: otherwise,
			})
		}
	}
	return claims
}
