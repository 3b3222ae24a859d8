package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A schedule is the shape of a main loop.
type schedule struct {
	name        string
	block       int // vectors in one turn
	first, last int // those of a block that are rebuilt from aligned loads
	leads       leads
}

// leads says how many vectors each stage runs ahead of the store. Loads ahead of stores keep the
// load ports full, and are past before a store with the same low address bits can hold them up.
type leads struct{ load, gather, finish, add int }

// A pipeline is the main loop for one shift of x. Its registers are indexed by a vector's place in its block.
type pipeline struct {
	kernel
	schedule
	shift   int // elements from a vector boundary to x
	limit   int // vectors that the code being emitted may touch
	aligned []reg.VecVirtual
	value   []reg.VecVirtual
}

// blocks updates every whole block, of which there must be one, and leaves the rest in n and the flags.
func (k kernel) blocks(s schedule, shift int) {
	p := pipeline{kernel: k, schedule: s, shift: shift}
	for range s.block {
		p.aligned, p.value = append(p.aligned, k.set.vector()), append(p.value, k.set.vector())
	}
	label, elements := fmt.Sprintf("%s%d", s.name, shift), s.block*k.set.lanes

	build.Commentf("x is %d bytes past a vector boundary. Fill the pipeline.", shift*elementBytes)
	p.turns(-s.leads.load, 0, s.block)
	build.SUBQ(imm(2*elements), k.n)
	build.JL(to(label + "drain"))
	alignLoop()
	build.Label(label + "loop")
	p.turns(0, s.block, 2*s.block)
	k.advance(elements)
	build.JGE(to(label + "loop"))

	build.Label(label + "drain")
	p.turns(0, s.block, s.block)
	build.ADDQ(imm(elements*elementBytes), k.x)
	build.ADDQ(imm(elements*elementBytes), k.y)
	build.ADDQ(imm(elements), k.n)
}

// turns emits the stages that go with the stores of vectors [from, to), touching only vectors [0, limit).
func (p pipeline) turns(from, to, limit int) {
	p.limit = limit
	stages := []struct {
		lead int
		emit func(vector int)
	}{{p.leads.load, p.load}, {p.leads.gather, p.gather}, {p.leads.finish, p.finish}, {p.leads.add, p.add}, {0, p.store}}
	for turn := from; turn < to; turn++ {
		for _, stage := range stages {
			if vector := turn + stage.lead; vector >= 0 && vector < limit {
				stage.emit(vector)
			}
		}
	}
}

// rebuilds leaves out the very first and last vectors, whose aligned loads would reach outside the slice.
// The loop and the drain share vector 0's add and store, so its other stages must all have a lead.
func (p pipeline) rebuilds(vector int) bool {
	i := vector % p.block
	return 0 < vector && vector < p.limit-1 && p.first <= i && i <= p.last
}

// halves returns the registers for the two aligned vectors that hold a vector's elements.
func (p pipeline) halves(vector int) (low, high reg.VecVirtual) {
	return p.aligned[vector%p.block], p.aligned[(vector+1)%p.block]
}

// load multiplies as it loads unless the kernel is fused: a product is the same before a shuffle as after.
func (p pipeline) load(vector int) {
	fetch := func(element int, dst reg.VecVirtual) {
		if p.fused {
			build.VMOVUPD(at(p.x, element), dst)
		} else {
			build.VMULPD(at(p.x, element), p.alpha, dst)
		}
	}
	element := vector * p.set.lanes
	if !p.rebuilds(vector) {
		fetch(element, p.value[vector%p.block])
		return
	}
	low, high := p.halves(vector)
	if !p.rebuilds(vector - 1) {
		fetch(element-p.shift, low)
	}
	fetch(element-p.shift+p.set.lanes, high)
}

func (p pipeline) gather(vector int) {
	if low, high := p.halves(vector); p.rebuilds(vector) {
		p.set.gather(p.shift, low, high, p.value[vector%p.block])
	}
}

func (p pipeline) finish(vector int) {
	if low, high := p.halves(vector); p.rebuilds(vector) && p.set.finish != nil {
		p.set.finish(p.shift, low, high, p.value[vector%p.block])
	}
}

func (p pipeline) add(vector int) {
	y, v := at(p.y, vector*p.set.lanes), p.value[vector%p.block]
	if p.fused {
		build.VFMADD213PD(y, p.alpha, v)
	} else {
		build.VADDPD(y, v, v)
	}
}

func (p pipeline) store(vector int) {
	build.VMOVUPD(p.value[vector%p.block], at(p.y, vector*p.set.lanes))
}

// alignLoop keeps a loop's speed from depending on where the linker puts the function.
func alignLoop() {
	build.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(64)}})
}
