package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is what differs between the instruction sets.
type isa struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
	// gather and finish, in that order, leave in dst the lanes of low:high from shift on. Finish may be nil.
	gather, finish func(shift int, low, high, dst reg.VecVirtual)
	// pipelineFrom is the shortest length that repays the filling and draining of a pipeline.
	pipelineFrom int
	// whole rebuilds every vector of x from aligned loads.
	whole schedule
	// partial, if it has a block, is the faster loop where a few straddling loads do no harm.
	partial schedule
}

// With AVX2 every second load straddles a line and takes two of the CPU's load slots, but rebuilding a
// vector takes up to two shuffles. A run of eleven in sixteen, beginning and ending on one that straddles,
// balances the load ports against the vector ports, even where only one of those can shuffle.
var avx2 = isa{
	name: "AVX2", lanes: 4, vector: build.YMM, pipelineFrom: 128,
	gather: func(_ int, low, high, dst reg.VecVirtual) {
		build.VPERM2F128(operand.U8(0x21), high, low, dst)
	},
	finish: func(shift int, low, high, dst reg.VecVirtual) {
		switch shift {
		case 1:
			build.VSHUFPD(operand.U8(0b0101), dst, low, dst)
		case 3:
			build.VSHUFPD(operand.U8(0b0101), high, dst, dst)
		}
	},
	whole:   schedule{name: "whole", block: 8, last: 7, leads: leads{load: 5, gather: 3, finish: 2, add: 1}},
	partial: schedule{name: "partial", block: 16, first: 1, last: 11, leads: leads{load: 5, gather: 3, finish: 2, add: 1}},
}

// A core with three load ports pays less for a straddling load than for any shuffle, so it wants no pipeline at all.
var plain = isa{name: "Plain", lanes: 4, vector: build.YMM}

// With AVX-512 every load straddles a line, and one instruction rebuilds a vector.
var avx512 = isa{
	name: "AVX512", lanes: 8, vector: build.ZMM, pipelineFrom: 32, gather: alignQ,
	whole: schedule{name: "whole", block: 4, last: 3, leads: leads{load: 2, gather: 1}},
}

// AVX-512VL has that instruction for 256 bits too, which suits a CPU that runs 512 bits in two halves.
var avx512VL = isa{
	name: "AVX512VL", lanes: 4, vector: build.YMM, pipelineFrom: 64, gather: alignQ,
	whole: schedule{name: "whole", block: 8, last: 7, leads: leads{load: 4, gather: 2, add: 1}},
}

func alignQ(shift int, low, high, dst reg.VecVirtual) {
	build.VALIGNQ(operand.U8(shift), low, high, dst)
}
