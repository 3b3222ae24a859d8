package disasm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

// A Func is a function's machine code.
type Func struct {
	// Name has the import path and no .abi0. An instance of
	// a generic function has its shapes: example.com/p.(*Ring[go.shape.int]).Put.
	Name  string
	Entry uint64
	Insts Insts
}

// An Inst is an instruction in a function. The embedded fields are Addr, Bytes, Op (MOV, XCHG,
// VMULPD), Target, Fence and VectorBits.
type Inst struct {
	x86.Inst
	Text string // in Go's syntax: XCHGQ CX, 0x8(AX)
	// Call names the function that a direct call, or a jump out of this function, goes to.
	Call string
	// Jump is the target of a direct jump within this function, or zero.
	Jump uint64
	// Source is the position and the inlining chain, innermost first.
	Source []Frame
}

// A Frame is a line in a function, which may have been inlined into the next frame.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// From reports whether the instruction comes from a function, inlined or not, whose name contains s.
func (in Inst) From(s string) bool {
	return slices.ContainsFunc(in.Source, func(f Frame) bool { return strings.Contains(f.Function, s) })
}

// IsStore reports whether the instruction is a move to memory other than the stack frame.
func (in Inst) IsStore() bool {
	return strings.Contains(in.Op, "MOV") && in.MemoryDest() && !strings.Contains(in.Text, "(SP)")
}

// Insts is a list of instructions in address order.
type Insts []Inst

// Where returns the instructions that satisfy keep.
func (list Insts) Where(keep func(Inst) bool) Insts {
	return slices.DeleteFunc(slices.Clone(list), func(in Inst) bool { return !keep(in) })
}

// Fences returns the instructions that are fences.
func (list Insts) Fences() Insts { return list.Where(func(in Inst) bool { return in.Fence }) }

// Calls returns the calls, direct and indirect, and the jumps to other functions.
func (list Insts) Calls() Insts {
	return list.Where(func(in Inst) bool { return in.Op == "CALL" || in.Call != "" })
}

// String lists the instructions one to a line, for a test's failure message.
func (list Insts) String() string {
	var s strings.Builder
	for _, in := range list {
		fmt.Fprintf(&s, "%#x  %-44s", in.Addr, in.Text)
		for _, f := range in.Source {
			fmt.Fprintf(&s, " %s:%d", path.Base(f.File), f.Line)
		}
		s.WriteByte('\n')
	}
	return s.String()
}
