// Package daxpy is the experiment "daxpy": its cases, claims and lesson.
package daxpy

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/daxpy"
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
			{File: "bench/daxpy/experiment.go", Names: []string{"daxpyPlainLoop"}},
			{File: "bench/internal/arena/arena.go", Names: []string{"Listing"}},
		},
		Cases:  slices.Concat(daxpyPlacements(), daxpyDistances(), daxpyMisalignments(), daxpySizes(), daxpyLimits()),
		Claims: daxpyClaims(),
		Plots: []lab.Plot{
			{Title: "The listing's placements at size 1000, against the Java shape", Cases: `^Daxpy/impl=(c2|auto)/size=1000/`,
				X: "offset", XLabel: "offset (elements of padding)", Shape: true},
			{Title: "The listing's placements, every kernel", Cases: `^Daxpy/.*/size=1000/`, X: "offset", XLabel: "offset (elements of padding)"},
			{Title: "Distance alone: both vectors aligned", Cases: `^DaxpyDistance/`, X: "distance", XLabel: "x − y modulo 4096 (bytes)"},
			{Title: "Misalignment alone", Cases: `^DaxpyMisalign/`, X: "bytes", XLabel: "bytes into a cache line"},
			{Title: "Size alone", Cases: `^DaxpySize/`, X: "size", XLabel: "elements in each vector", Unit: "GB/s", LogX: true, BytesPerX: 16},
		},
		Java:    daxpyListing(),
		Profile: daxpyName("auto", 1000, 0),
	}
}

// daxpyPlainLoop is the listing's a[i] += s * b[i]. The conversion keeps the compiler from fusing it.
//
//go:noinline
func daxpyPlainLoop(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i := range x {
		y[i] += float64(alpha * x[i])
	}
}

type daxpyImpl struct {
	name, skip string
	passes     func(n int, x, y []float64)
}

// daxpyImpls gives each kernel its own loop, so that none is timed behind an indirect call.
func daxpyImpls(names ...string) []daxpyImpl {
	all := []daxpyImpl{
		{"go", "", func(n int, x, y []float64) {
			for range n {
				daxpyPlainLoop(arena.Alpha, x, y)
			}
		}},
		{"c2", asm.WithoutAVX2(), func(n int, x, y []float64) {
			for range n {
				asm.AxpyC2(arena.Alpha, &x[0], &y[0], len(y))
			}
		}},
		{"avx2", asm.WithoutAVX2(), func(n int, x, y []float64) {
			for range n {
				asm.AxpyAVX2(arena.Alpha, &x[0], &y[0], len(y))
			}
		}},
		{"avx512", asm.WithoutAVX512(), func(n int, x, y []float64) {
			for range n {
				asm.AxpyAVX512(arena.Alpha, &x[0], &y[0], len(y))
			}
		}},
		{"auto", "", func(n int, x, y []float64) {
			for range n {
				daxpy.Axpy(arena.Alpha, x, y)
			}
		}},
	}
	return slices.DeleteFunc(all, func(impl daxpyImpl) bool { return !slices.Contains(names, impl.name) })
}

func (impl daxpyImpl) at(p arena.Placement, name string, full bool) lab.Case {
	return lab.Case{Name: name, Full: full, Skip: impl.skip, Run: p.Benchmark(impl.passes)}
}

func daxpyName(impl string, size, offset int) string {
	return fmt.Sprintf("Daxpy/impl=%s/size=%d/offset=%d", impl, size, offset)
}

func daxpyPlacements() []lab.Case {
	var cases []lab.Case
	for _, impl := range daxpyImpls("go", "c2", "avx2", "avx512", "auto") {
		arena.ListingRows(func(size, offset int) {
			cases = append(cases, impl.at(arena.Listing(size, offset), daxpyName(impl.name, size, offset), false))
		})
	}
	return cases
}

// daxpySweepSize keeps both vectors in the first cache.
const daxpySweepSize = 1024

// daxpyDistances moves x in whole cache lines, so that alignment stays the same.
func daxpyDistances() []lab.Case {
	var cases []lab.Case
	for _, impl := range daxpyImpls("c2", "auto") {
		for distance := 0; distance < 4096; distance += 64 {
			if distance%256 != 0 && distance > 256 && distance < 3584 {
				continue // fine steps only near a multiple of 4096
			}
			full := impl.name != "c2" || !slices.Contains([]int{0, 1024, arena.Far, 3840, 4032}, distance)
			name := fmt.Sprintf("DaxpyDistance/impl=%s/distance=%d", impl.name, distance)
			cases = append(cases, impl.at(arena.Apart(daxpySweepSize, 0, distance), name, full))
		}
	}
	return cases
}

// daxpyMisalignments moves one vector within its cache line, far from any aliasing.
func daxpyMisalignments() []lab.Case {
	var cases []lab.Case
	for _, impl := range daxpyImpls("c2", "auto") {
		for _, vector := range []string{"x", "y"} {
			for bytes := 0; bytes < 64; bytes += 8 {
				p := arena.Apart(daxpySweepSize, 0, arena.Far+bytes)
				if vector == "y" {
					p = arena.Apart(daxpySweepSize, bytes, arena.Far)
				}
				full := impl.name != "c2" || bytes != 0 && bytes != 8 && bytes != 32
				cases = append(cases, impl.at(p, fmt.Sprintf("DaxpyMisalign/impl=%s/vector=%s/bytes=%d", impl.name, vector, bytes), full))
			}
		}
	}
	return cases
}

func daxpySizes() []lab.Case {
	var cases []lab.Case
	for _, impl := range daxpyImpls("go", "c2", "auto") {
		for size := 16; size <= arena.MaxSize; size *= 2 {
			full := impl.name != "auto" || !slices.Contains([]int{16, 128, 1 << 10, 16 << 10, 256 << 10, arena.MaxSize}, size)
			cases = append(cases, impl.at(arena.Apart(size, 0, arena.Far), fmt.Sprintf("DaxpySize/impl=%s/size=%d", impl.name, size), full))
		}
	}
	return cases
}

// daxpyLimits moves the data at the width of daxpy.Axpy's kernel.
func daxpyLimits() []lab.Case {
	var cases []lab.Case
	for _, size := range []int{1000, 1024} {
		p := arena.Apart(size, 0, arena.Far)
		cases = append(cases, lab.Case{Name: fmt.Sprintf("DaxpyLimit/size=%d", size), Skip: asm.WithoutAVX2(), Run: func(b *testing.B) {
			x, y := p.Vectors()
			p.Time(b, func() {
				for range b.N {
					if asm.UseAVX512 {
						asm.LimitAVX512(0, &x[0], &y[0], size)
					} else {
						asm.LimitAVX2(0, &x[0], &y[0], size)
					}
				}
			})
		}})
	}
	return cases
}

func daxpyTen(impl string) []string {
	var names []string
	arena.ListingRows(func(size, offset int) { names = append(names, daxpyName(impl, size, offset)) })
	return names
}

func daxpyClaims() []lab.Claim {
	c2 := daxpyTen("c2")
	return []lab.Claim{{
		Statement: "4K aliasing slows c2 where Java was slow",
		// The same offsets at the other size have the same alignment, and differ only in distance.
		Slow: c2[:3], Fast: c2[5:8],
		Because: "Each load of x shares its low twelve address bits with a store to y that is still in flight, " +
			"and the CPU waits until it can tell them apart.",
		Otherwise: "On some CPUs it also depends on physical addresses. Zen 3 is slowed only by about one pair of physical pages " +
			"in eight, which leaves the median alone: look at the slowest round instead.",
	}, {
		Statement: "Loads that straddle cache lines cost time",
		Slow:      []string{"DaxpyMisalign/impl=c2/vector=x/bytes=8"}, Fast: []string{"DaxpyMisalign/impl=c2/vector=x/bytes=0"},
		Because:   "A load that spans two lines reads the cache twice, and this loop is bound by its loads.",
		Otherwise: "This CPU has load slots to spare at this vector width, or another thread on the core sets the pace.",
	}, {
		Statement: "Vectors beat scalars",
		Slow:      daxpyTen("go"), Fast: daxpyTen("avx2"),
		Because:   "Go's compiler does not vectorise, so the plain loop does one element where the kernel does four.",
		Otherwise: "An emulator, or a CPU that splits wide instructions, gains little from them.",
	}, {
		Statement: "Axpy is flat across the placements",
		Slow:      daxpyTen("auto"), Bound: lab.Flat, Threshold: 1.15,
		Because:   "It aligns its stores, shifts x into place in registers, and loads well ahead of its stores.",
		Otherwise: "On this CPU a store stays in flight for longer than the kernel loads ahead, so aliasing still shows.",
	}}
}

func daxpyListing() lab.Listing {
	l := lab.Listing{
		Title:   "DAXPYAlignment.daxpy, a[i] += s * b[i]",
		Source:  "Richard Startin, gist.github.com/richardstartin/9b019f61aee901b20d7fbae9ae76c25d",
		Machine: "JDK 9.0.1, C2, Windows, an unnamed CPU with AVX2",
		Columns: []string{"c2", "auto"},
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
			Cases: []string{daxpyName("c2", size, offset), daxpyName("auto", size, offset)},
		})
	})
	return l
}
