package disasm

import (
	"cmp"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/topo"
)

// Index returns the position of the instruction that starts at addr.
func (list Insts) Index(addr uint64) (int, bool) {
	return slices.BinarySearchFunc(list, addr, func(in Inst, addr uint64) int { return cmp.Compare(in.Addr, addr) })
}

// InLoops returns the instructions that lie in any loop.
func (f Func) InLoops() Insts {
	all := slices.Concat(f.Loops()...)
	slices.SortFunc(all, byAddr)
	return all
}

// Loops returns the outermost loops in address order, each with the loops nested in it.
// A loop is a cycle of control flow, wherever its blocks lie. Paths that panic are outside it,
// and the jump that restarts a function after its stack has grown makes no loop.
func (f Func) Loops() []Insts {
	var loops []Insts
	flow := multi.NewDirectedGraph() // package simple would add all of LAPACK to the build of every library's tests
	for from, targets := range f.successors() {
		for _, to := range targets {
			if from == to {
				loops = append(loops, f.Insts[from:from+1])
			} else {
				flow.SetLine(flow.NewLine(multi.Node(from), multi.Node(to)))
			}
		}
	}
	for _, cycle := range topo.TarjanSCC(flow) {
		if len(cycle) == 1 {
			continue
		}
		loop := make(Insts, len(cycle))
		for i, node := range cycle {
			loop[i] = f.Insts[node.ID()]
		}
		slices.SortFunc(loop, byAddr)
		loops = append(loops, loop)
	}
	slices.SortFunc(loops, func(a, b Insts) int { return byAddr(a[0], b[0]) })
	return loops
}

func byAddr(a, b Inst) int { return cmp.Compare(a.Addr, b.Addr) }

var leavesFlow = regexp.MustCompile(`^runtime\.(morestack|gopanic$|goPanic|panic|throw$|fatal$)`)

// successors returns, for each instruction, those that can run next.
func (f Func) successors() [][]int {
	next := make([][]int, len(f.Insts))
	reached := make([]bool, len(f.Insts))
	var tables []int
	for i, in := range f.Insts {
		if to, ok := f.Insts.Index(in.Jump); ok {
			next[i], reached[to] = append(next[i], to), true
		}
		if in.Op == "JMP" && in.Target == 0 {
			tables = append(tables, i)
		}
		if i+1 < len(f.Insts) && in.Op != "JMP" && in.Op != "RET" && in.Op != "UD2" {
			reached[i+1] = true
			if !leavesFlow.MatchString(in.Call) {
				next[i] = append(next[i], i+1)
			}
		}
	}
	// A switch's jump table leads to the blocks that nothing else reaches.
	for _, from := range tables {
		for to := 1; to < len(f.Insts); to++ {
			if !reached[to] {
				next[from] = append(next[from], to)
			}
		}
	}
	return next
}
