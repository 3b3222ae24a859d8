package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/internal/lab"
)

var daxpyPeers = []arena.Kernel{
	arena.Auto,
	{Name: "gonum", Passes: func(n int, x, y []float64) {
		for range n {
			floats.AddScaled(y, arena.Alpha, x) // gonum's shortest way to its assembly kernel
		}
	}},
	{Name: "openblas", Skip: withoutOpenBLAS, Passes: openBLASPasses},
	{Name: "blis", Skip: withoutBLIS, Passes: blisPasses},
}

// plain aligns y, and lets the loads of x straddle.
var plain = arena.Kernel{Name: "plain", Skip: asm.WithoutAVX2(), Passes: func(n int, x, y []float64) {
	for range n {
		asm.AxpyPlain(arena.Alpha, &x[0], &y[0], len(y))
	}
}}

// level is the ratio that counts as a tie, since the same loop can differ by that much between two callers.
const level = 0.99

// daxpyCases collects the cases of the comparison.
type daxpyCases []lab.Case

// place adds a case for each peer, and appends its name to that peer's entry in each of the lists.
func (cases *daxpyCases) place(p arena.Placement, family, keys string, lists ...map[string][]string) {
	for _, peer := range daxpyPeers {
		c := peer.Case(fmt.Sprintf("%s/impl=%s/%s", family, peer.Name, keys), p)
		*cases = append(*cases, c)
		for _, names := range lists {
			names[peer.Name] = append(names[peer.Name], c.Name)
		}
	}
}

func daxpyExperiment() lab.Experiment {
	var cases daxpyCases
	claims := slices.Concat(cases.placements(), cases.distances(), cases.sizes())
	return lab.Experiment{
		Name: "daxpy", Title: "daxpy.Axpy against gonum, " + openBLASVersion() + " and " + blisVersion(),
		Cases: cases, Claims: claims,
	}
}

func (cases *daxpyCases) placements() []lab.Claim {
	ten := map[string][]string{}
	arena.ListingRows(func(size, offset int) {
		cases.place(arena.Listing(size, offset), "Daxpy", fmt.Sprintf("size=%d/offset=%d", size, offset), ten)
	})
	for _, c := range arena.Limits() {
		*cases, ten["limit"] = append(*cases, c), append(ten["limit"], c.Name)
	}
	// A saved run must give the same verdicts on any machine, so what only some CPUs can do has cases of its own.
	for _, k := range []arena.Kernel{arena.AVX512, arena.C2, plain} {
		arena.ListingRows(func(size, offset int) {
			c := k.Case(fmt.Sprintf("Daxpy/impl=%s/size=%d/offset=%d", k.Name, size, offset), arena.Listing(size, offset))
			*cases, ten[k.Name] = append(*cases, c), append(ten[k.Name], c.Name)
		})
	}
	const overBLAS, overGonum = 1.25, 2.0
	return []lab.Claim{
		{Statement: "Axpy beats OpenBLAS at the ten placements", Slow: ten["openblas"], Fast: ten["auto"], Threshold: overBLAS},
		{Statement: "Axpy beats BLIS at the ten placements", Slow: ten["blis"], Fast: ten["auto"], Threshold: overBLAS},
		{Statement: "Axpy beats gonum at the ten placements", Slow: ten["gonum"], Fast: ten["auto"], Threshold: overGonum},
		{Statement: "Axpy's kernel of 512 bits beats OpenBLAS at the ten placements", Slow: ten["openblas"], Fast: ten["avx512"], Threshold: 1.5},
		{Statement: "Axpy's kernel of 512 bits beats gonum at the ten placements", Slow: ten["gonum"], Fast: ten["avx512"], Threshold: 3},
		{Statement: "Axpy keeps up with c2 at the ten placements", Slow: ten["c2"], Fast: ten["auto"], Threshold: 1},
		{Statement: "Axpy keeps up with a plain loop of 256 bits at the ten placements", Slow: ten["plain"], Fast: ten["auto"], Threshold: level},
		{Statement: "Axpy at the ten placements is near its loads and stores alone", Slow: ten["auto"], Fast: ten["limit"], Bound: lab.AtMost, Threshold: 1.1},
	}
}

func (cases *daxpyCases) distances() []lab.Claim {
	var names []string
	for distance := 0; distance < 4096; distance += 8 {
		c := arena.Auto.Case(fmt.Sprintf("DaxpyPeerDistance/impl=auto/distance=%d", distance), arena.Apart(1024, 0, distance))
		*cases, names = append(*cases, c), append(names, c.Name)
	}
	return []lab.Claim{{Statement: "Axpy's slowest of 512 distances is near their median", Slow: names, Bound: lab.NearMedian, Threshold: 1.1}}
}

// daxpySizes has awkward lengths between the powers of two: 10 is the first that calls a kernel, and 31 and 500 have long tails.
var daxpySizes = []int{
	1, 2, 3, 4, 7, 8, 10, 16, 31, 64, 100, 256, 500, 1 << 10, 2 << 10, 4 << 10,
	16 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20, arena.MaxSize,
}

func (cases *daxpyCases) sizes() []lab.Claim {
	var claims []lab.Claim
	small := map[string][]string{}
	for _, size := range daxpySizes {
		for _, bytes := range []int{0, 8} {
			names, keys := map[string][]string{}, fmt.Sprintf("size=%d/misalign=%d", size, bytes)
			lists := []map[string][]string{names}
			if size <= 4<<10 {
				lists = append(lists, small)
			}
			cases.place(arena.Apart(size, 0, arena.Far+bytes), "DaxpyPeerSize", keys, lists...)
			var rivals []string
			for _, peer := range daxpyPeers[1:] {
				rivals = append(rivals, names[peer.Name]...)
			}
			claims = append(claims, lab.Claim{
				Statement: "Axpy against the fastest peer at " + keys, Slow: rivals, Fast: names["auto"], Bound: lab.AllAtLeast, Threshold: level,
			})
		}
	}
	return append(claims,
		lab.Claim{Statement: "Axpy beats OpenBLAS at sizes up to 4096", Slow: small["openblas"], Fast: small["auto"], Threshold: 1.25},
		lab.Claim{Statement: "Axpy beats BLIS at sizes up to 4096", Slow: small["blis"], Fast: small["auto"], Threshold: 1.25},
	)
}
