// Gen writes package asm's DAXPY kernels. Run it with `make generate`.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64,gc,!purego")
	for _, set := range []isa{avx2, avx512} {
		tuned(set, false)
		tuned(set, true)
		limit(set)
	}
	tuned(avx512VL, false)
	tuned(plain, false)
	tuned(plain, true)
	c2()
	build.Generate()
}

// elementBytes is the size of a float64.
const elementBytes = 8

// A kernel is a function being emitted, with the registers that hold its arguments.
type kernel struct {
	x, y, n reg.Register // the next elements, and how many are left
	alpha   reg.Register // in every lane
	set     isa
	fused   bool
}

func begin(name string, set isa, fused bool, doc ...string) kernel {
	build.TEXT(name, build.NOSPLIT, "func(alpha float64, x, y *float64, n int)")
	build.Doc(doc...)
	build.Pragma("noescape")
	k := kernel{x: reg.RSI, y: reg.RDI, n: reg.RCX, alpha: narrow(reg.Z0, set.lanes), set: set, fused: fused}
	build.Comment(
		"Registers:",
		"  SI  the next element of x",
		"  DI  the next element of y",
		"  CX  the number of elements left",
		"  "+k.alpha.Asm()+"  alpha in every lane",
		"The other vector registers hold elements on their way from x to y. AX, where it appears, is scratch.",
	)
	build.Load(build.Param("x"), k.x)
	build.Load(build.Param("y"), k.y)
	build.Load(build.Param("n"), k.n)
	alpha, err := build.Param("alpha").Resolve()
	if err != nil {
		panic(err)
	}
	build.VBROADCASTSD(alpha.Addr, reg.Y0) // a kernel that needs 512 bits widens it
	return k
}

// end leaves the upper lanes clean, or the SSE code that Go emits would pay for them.
func end() {
	build.VZEROUPPER()
	build.RET()
}

// at addresses the element so many after base.
func at(base reg.Register, elements int) operand.Mem {
	return operand.Mem{Base: base, Disp: elements * elementBytes}
}

func imm(v int) operand.Constant { return operand.I32(v) }

func to(label string) operand.LabelRef { return operand.LabelRef(label) }

// advance moves x and y on, and sets the flags by what is left of n.
func (k kernel) advance(elements int) {
	build.ADDQ(imm(elements*elementBytes), k.x)
	build.ADDQ(imm(elements*elementBytes), k.y)
	build.SUBQ(imm(elements), k.n)
}

// narrow returns the part of a register that holds so many lanes.
func narrow(r reg.Vec, lanes int) reg.Register {
	switch lanes {
	case 8:
		return r.AsZ()
	case 4:
		return r.AsY()
	}
	return r.AsX()
}

// step updates so many lanes, from the element at offset on.
func (k kernel) step(lanes, offset int) {
	v, alpha := narrow(k.set.vector(), lanes), narrow(reg.Z0, lanes)
	x, y := at(k.x, offset), at(k.y, offset)
	move, multiply, add, fma := build.VMOVUPD, build.VMULPD, build.VADDPD, build.VFMADD213PD
	if lanes == 1 {
		move, multiply, add, fma = build.VMOVSD, build.VMULSD, build.VADDSD, build.VFMADD213SD
	}
	if k.fused {
		move(x, v)
		fma(y, alpha, v)
	} else {
		multiply(x, alpha, v)
		add(y, v, v)
	}
	move(v, y)
}
