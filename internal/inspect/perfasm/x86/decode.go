// Package x86 decodes x86-64 instructions and prints them in Go, AT&T and Intel syntax.
//
// The opcode tables are those of golang.org/x/arch/x86/x86asm. That package is used for nothing
// else, because it prints wrong instructions: it drops operand sizes from Go syntax, takes any
// opmask for a write mask, loses the base of a RIP-relative VEX operand, mis-sizes VZEROUPPER and
// reads some new instructions as old ones with a spare prefix. Here every instruction is measured
// first, from its encoding alone. Whatever then fails to decode exactly is shown as bytes.
package x86

import (
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// An Inst is one instruction, or bytes that could not be decoded.
type Inst struct {
	Addr  uint64
	Bytes []byte
	// Op is the mnemonic in Intel's manual, without prefix or size suffix: MOV, XCHG, JNE, VMULPD.
	// It is empty for unknown bytes.
	Op string
	// Target is where a direct jump or call goes, or zero.
	Target uint64
	// Fence is set for a full barrier: XCHG with memory, a LOCK prefix, or MFENCE.
	Fence bool
	// VectorBits is the width of the widest vector register named: 0, 128, 256 or 512.
	VectorBits int

	enc      encoding
	args     []x86asm.Arg // in Intel's order, without the write mask
	dataBits int          // the operand size that the prefixes select
	memBytes int          // the size of the memory operand, or of one element of a broadcast
	evex     decorations
}

// Decode decodes the instruction at the start of code. It fails if not even the length is known,
// which leaves the start of the next instruction unknown too.
func Decode(code []byte, addr uint64) (Inst, bool) {
	enc, ok := measure(code)
	if !ok {
		return Inst{}, false
	}
	in := Inst{Addr: addr, Bytes: code[:enc.size], enc: enc}
	decode := in.decodeLegacy
	if enc.vex != nil {
		decode = in.decodeVEX
	}
	if !decode() {
		return Inst{Addr: addr, Bytes: in.Bytes, Fence: enc.has(0xf0)}, true
	}
	in.Fence = in.Op == "MFENCE" || enc.has(0xf0)
	for i, arg := range in.args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			in.Target = in.End() + uint64(arg)
		case x86asm.Reg:
			if isVector(arg) {
				in.VectorBits = max(in.VectorBits, regBits(arg))
			}
		case x86asm.Mem:
			in.Fence = in.Fence || in.Op == "XCHG"
			if enc.relative {
				arg.Base = x86asm.RIP
			}
			if enc.dispSize == 4 {
				arg.Disp = int64(int32(arg.Disp)) // x86asm does not extend the sign
			}
			in.args[i] = arg
		}
	}
	return in, true
}

// End returns the address of the next instruction.
func (in Inst) End() uint64 { return in.Addr + uint64(len(in.Bytes)) }

// MemoryDest reports whether the destination operand is in memory, as in a store.
func (in Inst) MemoryDest() bool { return len(in.args) > 0 && isMem(in.args[0]) }

// Reference returns the address of a RIP-relative operand, or zero.
func (in Inst) Reference() uint64 {
	for _, arg := range in.args {
		if m, ok := arg.(x86asm.Mem); ok && m.Base == x86asm.RIP {
			return in.End() + uint64(m.Disp)
		}
	}
	return 0
}

// lookUp fills in the operation and operands from x86asm's tables, if they take up all of code.
func (in *Inst) lookUp(code []byte) (x86asm.Inst, bool) {
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 || inst.Len != len(code) {
		return inst, false
	}
	in.Op = strings.TrimSuffix(inst.Op.String(), "_XMM")
	in.args = slices.DeleteFunc(slices.Clone(inst.Args[:]), func(a x86asm.Arg) bool { return a == nil })
	in.dataBits, in.memBytes = inst.DataSize, inst.MemBytes
	return inst, true
}

func (in Inst) is(ops ...string) bool { return slices.Contains(ops, in.Op) }

func (in Inst) startsWith(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(in.Op, p) })
}

func isMem(arg x86asm.Arg) bool {
	_, ok := arg.(x86asm.Mem)
	return ok
}

func isGeneral(r x86asm.Reg) bool { return x86asm.AL <= r && r <= x86asm.R15 }

func isVector(r x86asm.Reg) bool { return x86asm.X0 <= r && r <= x86asm.Z31 }

// regBits returns the width of a general or vector register, or zero.
func regBits(r x86asm.Reg) int {
	switch {
	case isGeneral(r) && r < x86asm.AX:
		return 8
	case isGeneral(r):
		return 16 << ((r - x86asm.AX) / 16)
	case isVector(r):
		return 128 << ((r - x86asm.X0) / 32)
	}
	return 0
}

// argBits returns the width of operand i if it is a register or in memory, or else zero.
func (in Inst) argBits(i int) int {
	switch arg := in.args[i].(type) {
	case x86asm.Reg:
		return regBits(arg)
	case x86asm.Mem:
		return 8 * in.memBytes
	}
	return 0
}

// operandBits returns the width that an integer instruction works in.
func (in Inst) operandBits() int {
	switch {
	case in.is("PUSH", "POP"):
		return 64
	case in.is("CRC32", "CVTSI2SD", "CVTSI2SS", "VCVTSI2SD", "VCVTSI2SS", "VCVTUSI2SD", "VCVTUSI2SS"):
		return in.argBits(len(in.args) - 1)
	case len(in.args) > 0 && in.argBits(0) > 0:
		return in.argBits(0)
	}
	return in.dataBits
}
