// Package program reads x86 litmus tests in the .litmus format of herd7 and litmus7.
//
// An instruction can address memory only by a cell's name, and cannot jump. So every program
// ends, and touches nothing but its own cells.
package program

import (
	"fmt"
	"strconv"
	"strings"
)

// The limits on a test's size.
const (
	MaxBytes        = 64 << 10
	MaxThreads      = 8
	MaxInstructions = 32 // in one thread
	MaxCells        = 32
	MaxRegisters    = 14 // in one thread, which leaves one to address the cells
)

// A Program is one test.
type Program struct {
	Name        string
	Description string
	Threads     [][]Instruction
	Variables   []Variable // the cells and the registers
	// Observed holds what the condition and the locations line name: registers by thread, then cells.
	Observed  []View
	Condition Condition
	Unused    []Mention // what only the condition names, and so is always 0
}

// A Mention is a variable's name on a line of the file.
type Mention struct {
	Line int
	Name string
}

// Memory is the thread of a variable that is a cell.
const Memory = -1

// A Variable is a cell or one thread's register.
type Variable struct {
	Name     string
	Thread   int
	Register int // its number in machine code
	Size     Size
	Unsigned bool
	Declared bool // whether the initial state names it
	Initial  uint64
}

// Number writes bits as the variable's value.
func (v Variable) Number(bits uint64) string {
	if v.Unsigned {
		return strconv.FormatUint(v.Size.Cut(bits), 10)
	}
	return strconv.FormatInt(v.Size.Signed(bits), 10)
}

// Format writes bits with the variable's name: "x=1".
func (v Variable) Format(bits uint64) string { return v.Name + "=" + v.Number(bits) }

// A View is a variable under the name and size that the condition gives it, such as 0:eax for
// the low half of thread 0's rax.
type View struct {
	Variable
	Index int // in Program.Variables
}

// A State holds a final value for each of Program.Observed, cut to its size.
type State []uint64

// Format writes a state as "0:rax=0 x=1".
func (p *Program) Format(s State) string {
	parts := make([]string, len(s))
	for i, bits := range s {
		parts[i] = p.Observed[i].Format(bits)
	}
	return strings.Join(parts, " ")
}

// Initial returns the variables that do not start at zero, as "x=1" and "0:rax=2".
func (p *Program) Initial() (values []string) {
	for _, v := range p.Variables {
		if v.Thread != Memory {
			v.Name = fmt.Sprintf("%d:%s", v.Thread, v.Name)
		}
		if v.Initial != 0 {
			values = append(values, v.Format(v.Initial))
		}
	}
	return values
}

// Code returns the text of each thread's instructions.
func (p *Program) Code() [][]string {
	code := make([][]string, len(p.Threads))
	for t, thread := range p.Threads {
		code[t] = make([]string, len(thread))
		for i, in := range thread {
			code[t][i] = in.Text
		}
	}
	return code
}

// A Size is a number of bytes: 1, 2, 4 or 8.
type Size int

// Cut returns the low bytes of bits.
func (s Size) Cut(bits uint64) uint64 { return bits & (^uint64(0) >> (64 - 8*s)) }

// Signed returns the low bytes of bits as a signed number.
func (s Size) Signed(bits uint64) int64 { return int64(bits<<(64-8*s)) >> (64 - 8*s) }

// Merge returns old with its low bytes replaced by those of bits.
func (s Size) Merge(old, bits uint64) uint64 { return old - s.Cut(old) + s.Cut(bits) }

// holds reports whether bits fits, as a signed or an unsigned number.
func (s Size) holds(bits uint64) bool { return s.Cut(bits) == bits || uint64(s.Signed(bits)) == bits }

// An Op is what an instruction does. Those after Xchg are arithmetic.
type Op int

// The operations.
const (
	Mov Op = iota
	Mfence
	Xchg
	Add
	Sub
	And
	Or
	Xor
	Inc
	Dec
	Neg
	Not
	Xadd
	Cmpxchg
)

// A Kind says what an operand is.
type Kind int

// The kinds of operand.
const (
	None Kind = iota
	Constant
	Register
	Cell
)

// An Operand is a constant, or an index in Program.Variables.
type Operand struct {
	Kind  Kind
	Index int
	Value uint64
}

// An Instruction has its operands in Intel's order. The cell of an exchange is always Dst.
type Instruction struct {
	Op          Op
	Size        Size
	Dst, Src    Operand
	Accumulator Operand // rax, for Cmpxchg
	Unlocked    bool    // arithmetic without the LOCK prefix, which on a cell is a load and then a store
	Line        int
	Text        string
}

// Stores reports whether the instruction ends in a plain store, which goes through the store buffer.
func (in Instruction) Stores() bool { return in.Dst.Kind == Cell && !in.Locked() }

// Loads reports whether the instruction's source is a plain load.
func (in Instruction) Loads() bool { return in.Src.Kind == Cell }

// Locked reports whether the instruction reads and writes a cell in one step.
func (in Instruction) Locked() bool { return in.Op != Mov && !in.Unlocked && in.Dst.Kind == Cell }

// An Error is the reason why a file was refused.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }
