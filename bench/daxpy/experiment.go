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
	kernel, why := asm.Widest()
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
		Claims: claims(), Elements: elements(),
		Plots: []lab.Plot{
			{Title: "What c2 pays for one element, with each cause alone and with both", PerElement: true, Bars: []lab.Bar{
				{Label: neither, Cases: []string{aligned}},
				{Label: straddling, Cases: []string{misaligned}},
				{Label: "4K aliasing alone", Cases: []string{alignedAliased}},
				{Label: both, Cases: aliased()},
			}},
			{Title: "What c2 pays for one element at the listing's ten placements, which all straddle", PerElement: true, Bars: listingBars()},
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

// The cases and labels that part the two causes.
const (
	aligned        = "DaxpyMisalign/impl=c2/vector=x/bytes=0"
	misaligned     = "DaxpyMisalign/impl=c2/vector=x/bytes=8"
	alignedAliased = "DaxpyDistance/impl=c2/distance=4032"

	neither    = "no straddling, no aliasing"
	straddling = "straddling alone"
	both       = "straddling and aliasing"
)

// In the listing's first rows, x lies 104, 56 and 8 bytes short of a multiple of 4096 after y.
const aliasedRows = 3

func aliased() []string { return tenPlacements("c2")[:aliasedRows] }

func elements() map[string]int {
	sizes := map[string]int{aligned: sweepSize, misaligned: sweepSize, alignedAliased: sweepSize}
	arena.ListingRows(func(size, offset int) { sizes[placementName("c2", size, offset)] = size })
	return sizes
}

func listingBars() (bars []lab.Bar) {
	for _, s := range listing().Scores {
		bars = append(bars, lab.Bar{Label: s.Row, Cases: s.Cases[:1]})
	}
	return bars
}

func tenPlacements(impl string) []string {
	var names []string
	arena.ListingRows(func(size, offset int) { names = append(names, placementName(impl, size, offset)) })
	return names
}

func claims() []lab.Claim {
	return []lab.Claim{{
		Statement: "Where the arrays lie changes the speed of the loop",
		Slow:      aliased(), Fast: []string{aligned}, Labels: [2]string{both, neither}, PerElement: true,
		Because: "Yes. The loop is `c2`, a copy of what Java's compiler made, and only its addresses differ. Two things can make an address slow: " +
			"loads that straddle cache lines, and 4K aliasing. Each is measured on its own below.",
		Otherwise: "Neither of the two causes, which are measured below, costs this CPU much.",
	}, {
		Statement: "Loads that straddle cache lines cost time", Cause: true,
		Slow: []string{misaligned}, Fast: []string{aligned}, Labels: [2]string{straddling, neither}, PerElement: true,
		Because:   "Moving x by 8 bytes makes every second load of it span two lines. Such a load reads the cache twice, and this loop is bound by its loads.",
		Otherwise: "This CPU has load slots to spare at this vector width, or another thread on the core sets the pace.",
	}, {
		Statement: "4K aliasing slows c2 where Java was slow", Cause: true,
		Slow: aliased(), Fast: tenPlacements("c2")[5:][:aliasedRows], PerElement: true, Threshold: 1.3,
		Labels: [2]string{both + " (size 1000)", straddling + " (size 1024)"},
		Because: "With 24 more elements in y, x straddles just as much but lies 192 bytes further on, clear of the aliasing. " +
			"At size 1000, its loads share their low twelve address bits with recent stores to y, and wait until the CPU can tell the two apart.",
		Otherwise: "With 24 more elements in y, x straddles just as much but lies 192 bytes further on, clear of the aliasing. On this CPU that gains little.",
		OtherwiseOn: map[string]string{
			"Intel": "Intel's designs differ here: aliasing costs 2.5× on Skylake and 2.1× on Ice Lake, but 3% or less on Emerald Rapids.",
			"AMD":   "On AMD's CPUs only a few pairs of physical pages suffer, which leaves the median alone. The page of `run --out` has a heat map of them.",
		},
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
		Headline: "the aliased placements took 2.3× as long as the others",
		Columns:  []string{"c2", "auto"},
	}
	// Scores in ops/µs with JMH's 99.9% error, in the order of arena.ListingRows.
	published := [][2]float64{
		{2.662, 0.033}, {2.563, 0.104}, {3.841, 0.113}, {6.864, 0.220}, {6.638, 0.347},
		{6.891, 0.403}, {6.974, 0.167}, {6.556, 0.472}, {5.987, 0.749}, {6.807, 0.209},
	}
	arena.ListingRows(func(size, offset int) {
		row, name := published[len(l.Scores)], fmt.Sprintf("size=%d/offset=%d", size, offset)
		if len(l.Scores) < aliasedRows {
			name += ", aliased"
		}
		l.Scores = append(l.Scores, lab.Score{
			Row: name, Value: row[0], Error: row[1], Unit: "ops/us",
			Cases: []string{placementName("c2", size, offset), placementName("auto", size, offset)},
		})
	})
	return l
}
