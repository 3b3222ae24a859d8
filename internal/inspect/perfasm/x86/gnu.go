package x86

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

var attNames = map[string]string{
	"CBW": "CBTW", "CWDE": "CWTL", "CDQE": "CLTQ", "CWD": "CWTD", "CDQ": "CLTD", "CQO": "CQTO",
}

func (p printer) att() string {
	name, args := p.gnuMnemonic()
	switch {
	case p.is("MOVZX", "MOVSX", "MOVSXD") && p.argBits(0) > p.argBits(1), p.is("MOVZX", "MOVSX"):
		name = name[:4] + sizeSuffix(p.argBits(1)) + sizeSuffix(p.argBits(0))
	case p.isString() && p.startsWith("MOVS", "CMPS"), p.sizeHidden():
		name += sizeSuffix(p.operandBits())
	case p.enc.vex != nil && slices.ContainsFunc(args, isMem) && p.evex.broadcast == 0 && p.sourceWidthHidden():
		name += p.sourceWidth()
	}
	operands := p.gnuOperands(args, "%", func(arg x86asm.Arg) string {
		switch arg := arg.(type) {
		case x86asm.Imm:
			return "$" + p.unsigned(arg)
		case x86asm.Mem:
			return p.attMemory(arg)
		}
		return p.target("")
	})
	if p.is("CALL", "JMP") && p.Target == 0 {
		operands[0] = "*" + operands[0]
	}
	if p.shiftsByOne() {
		operands = operands[:1]
	}
	slices.Reverse(operands)
	return join(p.gnuPrefix()+strings.ToLower(cmp.Or(attNames[name], name)), operands, ",")
}

func (p printer) intel() string {
	name, args := p.gnuMnemonic()
	operands := p.gnuOperands(args, "", func(arg x86asm.Arg) string {
		switch arg := arg.(type) {
		case x86asm.Imm:
			return p.unsigned(arg)
		case x86asm.Mem:
			return p.intelMemory(arg)
		}
		return p.target("")
	})
	if p.shiftsByOne() {
		operands[1] = "1"
	}
	return join(p.gnuPrefix()+strings.ToLower(name), operands, ", ")
}

func (p printer) shiftsByOne() bool { return p.enc.space == 0 && p.enc.opcode&^1 == 0xd0 }

// sizeHidden reports whether no register shows the size of an integer in memory.
func (p printer) sizeHidden() bool {
	if !slices.ContainsFunc(p.args, isMem) {
		return false
	}
	if p.is("CRC32", "ROL", "ROR", "RCL", "RCR", "SHL", "SHR", "SAR") || strings.Contains(p.Op, "SI2S") {
		return true
	}
	hasRegister := slices.ContainsFunc(p.args, func(a x86asm.Arg) bool { _, ok := a.(x86asm.Reg); return ok })
	return !hasRegister && sized[p.Op] && !p.is("PUSH", "POP")
}

func (p printer) gnuPrefix() string {
	switch {
	case p.enc.has(0xf0):
		return "lock "
	case p.isString() && p.enc.has(0xf2):
		return "repnz "
	case p.isString() && p.enc.has(0xf3) && p.startsWith("CMPS", "SCAS"):
		return "repz "
	case p.isString() && p.enc.has(0xf3):
		return "rep "
	}
	return ""
}

var predicates = strings.Fields(`EQ LT LE UNORD NEQ NLT NLE ORD EQ_UQ NGE NGT FALSE NEQ_OQ GE GT TRUE
	EQ_OS LT_OQ LE_OQ UNORD_S NEQ_US NLT_UQ NLE_UQ ORD_S EQ_US NGE_UQ NGT_UQ FALSE_OS NEQ_OS GE_OQ GT_OQ TRUE_US`)

// gnuMnemonic returns the name and the operands left once a comparison's predicate has moved into it.
func (p printer) gnuMnemonic() (string, []x86asm.Arg) {
	switch {
	case p.isString():
		return p.Op[:4], p.args
	case p.is("PUSHFQ", "POPFQ"):
		return strings.TrimSuffix(p.Op, "Q"), nil
	case p.is("MOV") && (p.enc.opcode&^3 == 0xa0 || p.enc.opcode&^7 == 0xb8 && p.dataBits == 64):
		return "MOVABS", p.args
	case len(p.args) == 0:
		return p.Op, nil
	}
	rest := p.args[:len(p.args)-1]
	imm, ok := p.args[len(rest)].(x86asm.Imm)
	switch n := uint8(imm); {
	case !ok:
	case p.startsWith("VCMP") && n < 32, p.is("CMPPS", "CMPPD", "CMPSS", "CMPSD") && n < 8, p.startsWith("VPCMP") && p.enc.isEVEX() && n < 8 && n&3 != 3:
		return strings.Replace(p.Op, "CMP", "CMP"+predicates[n], 1), rest
	case p.is("PCLMULQDQ", "VPCLMULQDQ") && n&^0x11 == 0:
		halves := []string{"LQ", "HQ"}
		return strings.Replace(p.Op, "QDQ", halves[n&1]+halves[n>>4]+"DQ", 1), rest
	}
	return p.Op, p.args
}

// gnuOperands writes args in Intel's order with their decorations, leaving all but registers to other.
func (p printer) gnuOperands(args []x86asm.Arg, sigil string, other func(x86asm.Arg) string) []string {
	var operands []string
	roundingAt := 0
	for i, arg := range args {
		r, ok := arg.(x86asm.Reg)
		switch {
		case ok:
			operands = append(operands, sigil+gnuRegister(r))
			if !isGeneral(r) || sigil == "" {
				roundingAt = i + 1
			}
		case isMem(arg) && p.evex.broadcast > 0:
			operands = append(operands, fmt.Sprintf("%s{1to%d}", other(arg), p.evex.broadcast))
		default:
			operands = append(operands, other(arg))
		}
	}
	if p.evex.mask != 0 {
		operands[0] += "{" + sigil + gnuRegister(p.evex.mask) + "}"
	}
	if p.evex.zeroing {
		operands[0] += "{z}"
	}
	if p.evex.rounding != "" {
		operands = slices.Insert(operands, roundingAt, "{"+p.evex.rounding+"}")
	}
	return operands
}

func gnuRegister(r x86asm.Reg) string {
	name := strings.ToLower(r.String())
	switch {
	case isVector(r):
		return name[:1] + "mm" + name[1:]
	case x86asm.M0 <= r && r <= x86asm.M7:
		return "m" + name
	case x86asm.SPB <= r && r <= x86asm.DIB:
		return name[:2] + "l"
	case x86asm.R8L <= r && r <= x86asm.R15L:
		return strings.TrimSuffix(name, "l") + "d"
	}
	return name
}

// unsigned writes an immediate as the bits that the instruction uses.
func (p printer) unsigned(imm x86asm.Imm) string {
	bits := 8
	switch {
	case p.is("RET"):
		bits = 16
	case p.is("ADD", "ADC", "SUB", "SBB", "AND", "OR", "XOR", "CMP", "TEST", "MOV", "IMUL", "PUSH"):
		bits = p.operandBits()
	}
	return fmt.Sprintf("%#x", uint64(imm)<<(64-bits)>>(64-bits))
}

func (p printer) attMemory(m x86asm.Mem) string {
	var s string
	if m.Segment != 0 {
		s = "%" + gnuRegister(m.Segment) + ":"
	}
	switch {
	case m.Base == 0 && m.Index == 0:
		return s + fmt.Sprintf("%#x", uint64(m.Disp))
	case m.Base == x86asm.RIP && p.symbol(p.Reference(), false) != "":
		s += p.symbol(p.Reference(), false)
	case p.enc.dispSize > 0:
		s += fmt.Sprintf("%#x", m.Disp)
	}
	s += "("
	if m.Base != 0 {
		s += "%" + gnuRegister(m.Base)
	}
	if m.Index != 0 {
		s += fmt.Sprintf(",%%%s,%d", gnuRegister(m.Index), m.Scale)
	}
	return s + ")"
}

var intelSizes = map[int]string{
	1: "byte ptr ", 2: "word ptr ", 4: "dword ptr ", 8: "qword ptr ", 16: "xmmword ptr ", 32: "ymmword ptr ", 64: "zmmword ptr ",
}

func (p printer) intelMemory(m x86asm.Mem) string {
	s := intelSizes[p.memBytes]
	if m.Base == 0 && m.Index == 0 {
		if p.enc.dispSize == 0 { // MOVABS, whose register gives the size
			s = ""
		}
		return s + fmt.Sprintf("%s:%#x", gnuRegister(cmp.Or(m.Segment, x86asm.DS)), uint64(m.Disp))
	}
	if m.Segment != 0 {
		s += gnuRegister(m.Segment) + ":"
	}
	var sum string
	if m.Base != 0 {
		sum = gnuRegister(m.Base)
	}
	if m.Index != 0 {
		sum += fmt.Sprintf("+%s*%d", gnuRegister(m.Index), m.Scale)
	}
	switch {
	case m.Base == x86asm.RIP && p.symbol(p.Reference(), false) != "":
		sum += "+" + p.symbol(p.Reference(), false)
	case p.enc.dispSize > 0:
		sum += fmt.Sprintf("%+#x", m.Disp)
	}
	return s + "[" + strings.TrimPrefix(sum, "+") + "]"
}
