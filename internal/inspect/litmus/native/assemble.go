package native

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// The numbers of registers in machine code.
const (
	rsp = 4
	rdi = 7 // holds the trial's address on entry
)

// The opcodes below are those for 8-bit operands, from volume 2 of Intel's manual. Each is
// followed by the one for wider operands. A digit takes the place of the second register.
const (
	opStore      = 0x88
	toRegister   = 2 // added to an opcode, makes the register its destination
	opStoreConst = 0xc6
	opArithConst = 0x80
)

var opcodes = map[program.Op]struct {
	code  []byte
	digit int
}{
	program.Mov:     {code: []byte{opStore}},
	program.Xchg:    {code: []byte{0x86}},
	program.Xadd:    {code: []byte{0x0f, 0xc0}},
	program.Cmpxchg: {code: []byte{0x0f, 0xb0}},
	program.Add:     {[]byte{0x00}, 0},
	program.Or:      {[]byte{0x08}, 1},
	program.And:     {[]byte{0x20}, 4},
	program.Sub:     {[]byte{0x28}, 5},
	program.Xor:     {[]byte{0x30}, 6},
	program.Inc:     {[]byte{0xfe}, 0},
	program.Dec:     {[]byte{0xfe}, 1},
	program.Not:     {[]byte{0xf6}, 2},
	program.Neg:     {[]byte{0xf6}, 3},
}

// An rm is the operand that may be in memory: a register, or an offset from one.
type rm struct {
	register, offset int
	memory           bool
}

type assembler struct {
	code      []byte
	variables []program.Variable
	addresses []Address
	base      int // a register that the thread does not use, to hold the trial's address
}

// assemble returns thread t as a function.
func assemble(p *program.Program, t int, addresses []Address) []byte {
	a := assembler{variables: p.Variables, addresses: addresses}
	for a.base == rsp || slices.ContainsFunc(p.Variables, func(v program.Variable) bool { return v.Thread == t && v.Register == a.base }) {
		a.base++
	}
	a.emit([]byte{opStore}, 8, rdi, rm{register: a.base})
	for _, v := range p.Variables {
		if v.Thread == t {
			a.setRegister(v.Register, 8, v.Initial)
		}
	}
	for _, in := range p.Threads[t] {
		a.instruction(in)
	}
	for i, v := range p.Variables {
		if v.Thread == t {
			a.emit([]byte{opStore}, 8, v.Register, a.memory(i))
		}
	}
	return append(a.code, 0xc3) // RET
}

func (a *assembler) instruction(in program.Instruction) {
	if in.Op > program.Xchg && !in.Unlocked {
		a.code = append(a.code, 0xf0) // LOCK
	}
	op := opcodes[in.Op]
	switch {
	case in.Op == program.Mfence:
		a.code = append(a.code, 0x0f, 0xae, 0xf0)
	case in.Loads():
		a.emit([]byte{op.code[0] + toRegister}, in.Size, a.operand(in.Dst).register, a.operand(in.Src))
	case in.Src.Kind == program.Register:
		a.emit(op.code, in.Size, a.operand(in.Src).register, a.operand(in.Dst))
	case in.Src.Kind == program.None:
		a.emit(op.code, in.Size, op.digit, a.operand(in.Dst))
	case in.Op == program.Mov && in.Dst.Kind == program.Register:
		a.setRegister(a.operand(in.Dst).register, in.Size, in.Src.Value)
	default:
		code := byte(opArithConst)
		if in.Op == program.Mov {
			code = opStoreConst
		}
		a.emit([]byte{code}, in.Size, op.digit, a.operand(in.Dst))
		a.constant(min(in.Size, 4), in.Src.Value)
	}
}

func (a *assembler) operand(o program.Operand) rm {
	if o.Kind == program.Cell {
		return a.memory(o.Index)
	}
	return rm{register: a.variables[o.Index].Register}
}

func (a *assembler) memory(variable int) rm {
	at := a.addresses[variable]
	return rm{a.base, at.Line*int(unsafe.Sizeof(Line{})) + at.Word*8, true}
}

func (a *assembler) setRegister(register int, size program.Size, value uint64) {
	a.prefixes(size, 0, register)
	code := 0xb8
	if size == 1 {
		code = 0xb0
	}
	a.code = append(a.code, byte(code|register&7))
	a.constant(size, value)
}

// emit writes an instruction that has a ModRM byte.
func (a *assembler) emit(opcode []byte, size program.Size, register int, o rm) {
	a.prefixes(size, register, o.register)
	a.code = append(a.code, opcode...)
	if size > 1 {
		a.code[len(a.code)-1]++
	}
	fields := byte(register&7<<3 | o.register&7)
	if !o.memory {
		a.code = append(a.code, 0xc0|fields)
		return
	}
	a.code = append(a.code, 0x80|fields)
	if o.register&7 == rsp {
		a.code = append(a.code, 0x24) // r12 can be a base only through a SIB byte
	}
	a.constant(4, uint64(o.offset))
}

func (a *assembler) prefixes(size program.Size, register, other int) {
	rex := byte(register>>3<<2 | other>>3)
	switch size {
	case 2:
		a.code = append(a.code, 0x66)
	case 8:
		rex |= 8
	}
	// Without REX, the numbers of bpl, sil and dil mean ch, dh and bh.
	if rex != 0 || size == 1 {
		a.code = append(a.code, 0x40|rex)
	}
}

func (a *assembler) constant(size program.Size, value uint64) {
	a.code = append(a.code, binary.LittleEndian.AppendUint64(nil, value)[:size]...)
}
