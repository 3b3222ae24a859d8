package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/daxpy"
	"github.com/fencebench/fencebench/internal/lab"
)

var daxpyPeers = []arena.Kernel{
	{Name: "auto", Passes: func(n int, x, y []float64) {
		for range n {
			daxpy.Axpy(arena.Alpha, x, y)
		}
	}},
	{Name: "gonum", Passes: func(n int, x, y []float64) {
		for range n {
			floats.AddScaled(y, arena.Alpha, x) // gonum's shortest way to its assembly kernel
		}
	}},
	{Name: "openblas", Skip: withoutOpenBLAS, Passes: openBLASPasses},
}

func daxpyExperiment() lab.Experiment {
	e := lab.Experiment{Name: "daxpy", Title: "daxpy.Axpy against gonum and " + openBLASVersion()}
	// place adds a case for each peer, and appends its name to the peer's list.
	place := func(names map[string][]string, p arena.Placement, family, keys string) {
		for _, peer := range daxpyPeers {
			name := fmt.Sprintf("%s/impl=%s/%s", family, peer.Name, keys)
			names[peer.Name] = append(names[peer.Name], name)
			e.Cases = append(e.Cases, peer.Case(name, p))
		}
	}

	ten := map[string][]string{}
	arena.ListingRows(func(size, offset int) {
		place(ten, arena.Listing(size, offset), "Daxpy", fmt.Sprintf("size=%d/offset=%d", size, offset))
	})
	for _, c := range lab.AllCases(bench.Experiments()) {
		if lab.Family(c.Name) == "DaxpyLimit" {
			e.Cases, ten["limit"] = append(e.Cases, c), append(ten["limit"], c.Name)
		}
	}
	overOpenBLAS, overGonum, withinLimit := 1.25, 2.0, 1.3
	if asm.UseAVX512 {
		overOpenBLAS, overGonum, withinLimit = 1.5, 3, 1.25
	}
	e.Claims = []lab.Claim{
		{Statement: "Axpy beats OpenBLAS at the ten placements", Slow: ten["openblas"], Fast: ten["auto"], Threshold: overOpenBLAS},
		{Statement: "Axpy beats gonum at the ten placements", Slow: ten["gonum"], Fast: ten["auto"], Threshold: overGonum},
		{Statement: "Axpy is near DaxpyLimit", Slow: ten["auto"], Fast: ten["limit"], Bound: lab.AtMost, Threshold: withinLimit},
	}

	for _, size := range []int{16, 31, 64, 100, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20, arena.MaxSize} {
		for _, bytes := range []int{0, 8} {
			names, keys := map[string][]string{}, fmt.Sprintf("size=%d/misalign=%d", size, bytes)
			place(names, arena.Apart(size, 0, arena.Far+bytes), "DaxpyPeerSize", keys)
			e.Claims = append(e.Claims, lab.Claim{
				Statement: "Against the best peer at " + keys, Bound: lab.AllAtLeast, Threshold: 0.95,
				Slow: slices.Concat(names["gonum"], names["openblas"]), Fast: names["auto"],
			})
		}
	}
	return e
}
