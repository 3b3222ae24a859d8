package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// countdown repeats body while n holds at least so many elements.
func (k kernel) countdown(label string, elements int, body func()) {
	build.SUBQ(imm(elements), k.n)
	build.JL(to(label + "done"))
	if elements >= 4*k.set.lanes {
		alignLoop()
	}
	build.Label(label)
	body()
	k.advance(elements)
	build.JGE(to(label))
	build.Label(label + "done")
	build.ADDQ(imm(elements), k.n)
}

// c2 writes the assembly function AxpyC2: the loop in the shape that Java's compiler gave it in the published listing.
func c2() {
	k := begin("AxpyC2", avx2, false, "AxpyC2 is AxpyAVX2 in the shape that HotSpot's C2 compiler emits.")
	vectors := func(count int) func() {
		return func() {
			for i := range count {
				v, x, y := build.YMM(), at(k.x, i*avx2.lanes), at(k.y, i*avx2.lanes)
				build.VMOVDQU(x, v)
				build.VMULPD(k.alpha, v, v)
				build.VADDPD(y, v, v)
				build.VMOVDQU(v, y)
			}
		}
	}
	build.Comment("One to four scalar steps bring y to a 32-byte boundary.")
	build.Label("head")
	build.TESTQ(k.n, k.n)
	build.JZ(to("scalardone"))
	k.step(1, 0)
	k.advance(1)
	build.TESTQ(operand.I32(31), k.y)
	build.JNZ(to("head"))
	k.countdown("main", 4*avx2.lanes, vectors(4))
	k.countdown("vector", avx2.lanes, vectors(1))
	k.countdown("scalar", 1, func() { k.step(1, 0) })
	end()
}

// limit emits the memory traffic of a kernel and nothing else.
func limit(set isa) {
	name := "Limit" + set.name
	k := begin(name, set, false, name+" loads x and y and stores y back, in whole vectors, and computes nothing.",
		"It faults unless both are aligned to a vector.")
	vectors := func(count int) func() {
		return func() {
			for i := range count {
				v := set.vector()
				build.VMOVAPD(at(k.x, i*set.lanes), set.vector())
				build.VMOVAPD(at(k.y, i*set.lanes), v)
				build.VMOVAPD(v, at(k.y, i*set.lanes))
			}
		}
	}
	k.countdown("main", 8*set.lanes, vectors(8))
	k.countdown("vector", set.lanes, vectors(1))
	end()
}
