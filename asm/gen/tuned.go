package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Lengths, in elements.
const (
	stride     = 32   // of the simple loop
	firstCache = 2048 // two such vectors fill 32 KiB
)

// A load can be taken for a reread of a store whose address is the same modulo pageBytes. The pipeline's
// lead puts it before the stores nearer than aliasFrom, and those aliasBytes further back have left the core.
const (
	pageBytes  = 4096
	aliasFrom  = 128
	aliasBytes = 1024
)

// tuned emits a kernel that aligns y, runs whole blocks in the loop made for
// x's distance from a vector boundary, and finishes in ever narrower steps.
func tuned(set isa, fused bool) {
	name, sum := "Axpy"+set.name, "y[i] + float64(alpha*x[i])"
	if fused {
		name, sum = "AxpyFMA"+set.name, "math.FMA(alpha, x[i], y[i])"
	}
	k := begin(name, set, fused,
		fmt.Sprintf("%s sets y[i] = %s for i < n.", name, sum), "The vectors must be identical or apart.")

	build.CMPQ(k.n, operand.U8(stride))
	build.JGE(to("long"))
	build.Comment("A short vector keeps to 256 bits, whose stores the next call can read back sooner.")
	k.lastSteps("short", avx2.lanes)

	build.Label("long")
	if set.lanes > avx2.lanes {
		build.VBROADCASTSD(reg.X0, k.alpha)
	}
	build.TESTQ(imm(set.lanes*elementBytes-1), k.y)
	build.JNZ(to("misaligned"))
	build.Label("aligned")
	if set.gather != nil {
		build.TESTQ(imm((set.lanes-1)*elementBytes), k.x)
		build.JNZ(to("shifted"))
	}
	build.Label("strides")
	build.SUBQ(imm(stride), k.n)
	alignLoop()
	build.Label("stride")
	k.steps(stride, set.lanes)
	build.JGE(to("stride"))
	build.ADDQ(imm(stride), k.n)
	build.JNZ(to("tail"))
	end()

	if set.gather != nil {
		build.Label("rest")
		build.CMPQ(k.n, operand.U8(stride))
		build.JGE(to("strides"))
	}
	build.Label("tail")
	k.lastSteps("tail", set.lanes)

	build.Label("misaligned")
	for lanes := 1; lanes < set.lanes; lanes *= 2 {
		next := fmt.Sprintf("aligned%d", 2*lanes*elementBytes)
		build.TESTQ(imm(lanes*elementBytes), k.y)
		build.JZ(to(next))
		k.steps(lanes, lanes)
		build.Label(next)
	}
	build.CMPQ(k.n, operand.U8(stride))
	build.JGE(to("aligned"))
	if build.JMP(to("tail")); set.gather == nil {
		return
	}

	build.Label("shifted")
	build.CMPQ(k.n, imm(set.pipelineFrom))
	build.JL(to("strides"))
	if set.partial.block > 0 {
		k.partial()
	}
	k.dispatch(set.whole, 0, set.lanes)
}

// partial runs the loops that leave some loads straddling, unless those would be dear. It then goes on to the code after it.
func (k kernel) partial() {
	build.Comment("A straddling load is dear when it misses the first cache,")
	build.CMPQ(k.n, imm(firstCache))
	build.JG(to("whole"))
	build.Commentf("or when x lies %d to %d bytes behind y, modulo %d, so that it is taken for a reread of a store.",
		aliasFrom, aliasFrom+aliasBytes-1, pageBytes)
	build.LEAQ(operand.Mem{Base: k.y, Disp: -aliasFrom}, reg.RAX)
	build.SUBQ(k.x, reg.RAX)
	build.TESTQ(imm(pageBytes-aliasBytes), reg.RAX)
	build.JZ(to("whole"))
	build.Comment("Begin in the first half of a line of x, so that the odd vectors are those that straddle.")
	build.TESTQ(imm(k.set.lanes*elementBytes), k.x)
	build.JZ(to("partial"))
	k.steps(k.set.lanes, k.set.lanes)
	build.Label("partial")
	k.dispatch(k.set.partial, 0, k.set.lanes)
	build.Label("whole")
}

// dispatch branches on the bits of x's address to the loop for each shift in [first, first+count).
func (k kernel) dispatch(s schedule, first, count int) {
	switch {
	case first == 0 && count == 2: // an aligned x does not come here
		k.dispatch(s, 1, 1)
		return
	case count == 1:
		k.blocks(s, first)
		build.JNZ(to("rest"))
		end()
		return
	}
	half := count / 2
	upper := fmt.Sprintf("%s%dto%d", s.name, first+half, first+count-1)
	build.TESTQ(imm(half*elementBytes), k.x)
	build.JNZ(to(upper))
	k.dispatch(s, first, half)
	build.Label(upper)
	k.dispatch(s, first+half, half)
}

// steps updates so many elements, at most so many lanes at a time, and moves past them.
func (k kernel) steps(elements, lanes int) {
	for i := 0; i < elements; i += lanes {
		k.step(min(elements, lanes), i)
	}
	k.advance(elements)
}

// lastSteps updates less than a stride, by the bits of n, and returns. Masks would cost more than these branches.
func (k kernel) lastSteps(label string, lanes int) {
	under := func(elements int) string { return fmt.Sprintf("%sunder%d", label, elements) }
	build.CMPQ(k.n, operand.U8(4))
	build.JL(to(under(4)))
	for elements := stride / 2; elements > 0; elements /= 2 {
		build.TESTQ(imm(elements), k.n)
		build.JZ(to(under(elements)))
		k.steps(elements, lanes)
		if elements >= 4 {
			build.JZ(to(under(1)))
		}
		build.Label(under(elements))
	}
	end()
}
