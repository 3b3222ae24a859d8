// Package daxpy is the experiment "daxpy": its cases, claims and lesson.
package daxpy

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	kernel, why := asm.Chosen()
	var warnings []string
	if why != "" {
		warnings = append(warnings, fmt.Sprintf("daxpy.Axpy runs its %s path: %s.", kernel, why))
	}
	return lab.Experiment{
		Facts: []lab.Fact{{Key: "daxpy-kernel", Value: kernel}}, Warnings: warnings,
		Name: "daxpy", Title: "Where two arrays lie", Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{
			{File: "asm/gen/reference.go", Names: []string{"c2"}},
			{File: "bench/daxpy/kernels.go", Names: []string{"plainLoop"}},
		},
		Cases:  slices.Concat(placements(), distances(), misalignments(), sizes(), arena.Limits()),
		Claims: claims(),
		Plots: []lab.Plot{
			{Title: "The listing's placements at size 1000, against the Java shape", Cases: `^Daxpy/impl=(c2|auto)/size=1000/`,
				X: "offset", XLabel: "offset (elements of padding)", Shape: true},
			{Title: "The listing's placements, every kernel", Cases: `^Daxpy/.*/size=1000/`, X: "offset", XLabel: "offset (elements of padding)"},
			{Title: "Distance alone: both vectors aligned", Cases: `^DaxpyDistance/`, X: "distance", XLabel: "x − y modulo 4096 (bytes)"},
			{Title: "Misalignment alone", Cases: `^DaxpyMisalign/`, X: "bytes", XLabel: "bytes into a cache line"},
			{Title: "Size alone", Cases: `^DaxpySize/`, X: "size", XLabel: "elements in each vector", Unit: "GB/s", LogX: true, BytesPerX: 16},
		},
		Sweeps:  []lab.Sweep{everyDistance(), pagePairs()},
		Java:    listing(),
		Profile: placementName("c2", 1000, 0),
	}
}

func tenPlacements(impl string) []string {
	var names []string
	arena.ListingRows(func(size, offset int) { names = append(names, placementName(impl, size, offset)) })
	return names
}

func claims() []lab.Claim {
	rows := tenPlacements("c2")
	return []lab.Claim{{
		Statement: "4K aliasing slows c2 where Java was slow",
		// The same offsets at the other size have the same alignment, and differ only in distance.
		Slow: rows[:3], Fast: rows[5:8], Threshold: 1.3,
		Because: "Loads of x straddle cache lines, and share their low twelve address bits with recent stores to y. " +
			"The CPU makes them wait until it can tell the two apart.",
		Otherwise: "On AMD's CPUs only a few pairs of physical pages suffer, which leaves the median alone. " +
			"The page that run --out writes has a heat map of them.",
	}, {
		Statement: "Loads that straddle cache lines cost time",
		Slow:      []string{"DaxpyMisalign/impl=c2/vector=x/bytes=8"}, Fast: []string{"DaxpyMisalign/impl=c2/vector=x/bytes=0"},
		Because:   "A load that spans two lines reads the cache twice, and this loop is bound by its loads.",
		Otherwise: "This CPU has load slots to spare at this vector width, or another thread on the core sets the pace.",
	}, {
		Statement: "Vectors beat scalars",
		Slow:      tenPlacements("go"), Fast: tenPlacements("avx2"),
		Because:   "Go's compiler does not vectorise, so the plain loop does one element where the kernel does four.",
		Otherwise: "An emulator, or a CPU that splits wide instructions, gains little from them.",
	}, {
		Statement: "Axpy is flat across the placements",
		Slow:      tenPlacements("auto"), Bound: lab.Flat, Threshold: 1.15,
		Because:   "It aligns its stores, shifts x into place in registers, and loads well ahead of its stores.",
		Otherwise: "On this CPU a store stays in flight for longer than the kernel loads ahead, so aliasing still shows.",
	}}
}

func listing() lab.Listing {
	l := lab.Listing{
		Title:    "DAXPYAlignment.daxpy, a[i] += s * b[i]",
		Source:   "Richard Startin, gist.github.com/richardstartin/9b019f61aee901b20d7fbae9ae76c25d",
		Machine:  "JDK 9.0.1, C2, Windows, an unnamed CPU with AVX2",
		Headline: "2.3× at the same three placements",
		Columns:  []string{"c2", "auto"},
	}
	// Scores in ops/µs with JMH's 99.9% error, in the order of arena.ListingRows.
	published := [][2]float64{
		{2.662, 0.033}, {2.563, 0.104}, {3.841, 0.113}, {6.864, 0.220}, {6.638, 0.347},
		{6.891, 0.403}, {6.974, 0.167}, {6.556, 0.472}, {5.987, 0.749}, {6.807, 0.209},
	}
	arena.ListingRows(func(size, offset int) {
		row := published[len(l.Scores)]
		l.Scores = append(l.Scores, lab.Score{
			Row: fmt.Sprintf("size=%d/offset=%d", size, offset), Value: row[0], Error: row[1], Unit: "ops/us",
			Cases: []string{placementName("c2", size, offset), placementName("auto", size, offset)},
		})
	})
	return l
}
