package x86

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// decodeLegacy decodes an instruction that has no VEX or EVEX prefix.
func (in *Inst) decodeLegacy() bool {
	if bytes.Equal(in.Bytes, []byte{0xf3, 0x0f, 0x1e, 0xfa}) {
		in.Op = "ENDBR64"
		return true
	}
	code, name := in.standIn()
	inst, ok := in.lookUp(code)
	if !ok {
		return false
	}
	if name != "" {
		in.Op = name
	}
	switch {
	case in.is("INT") && in.enc.opcode == 0xcc:
		in.Op, in.args = "INT3", nil
	case in.isString():
		in.memBytes = map[byte]int{'B': 1, 'W': 2, 'D': 4, 'Q': 8}[in.Op[4]]
	case in.is("LEA", "LDDQU"):
		in.memBytes = 0
	case in.startsWith("PREFETCH", "CLFLUSH"):
		in.memBytes = 1
	case in.is("MOVMSKPS", "MOVMSKPD", "PMOVMSKB") && in.dataBits == 64:
		in.args[0] = in.args[0].(x86asm.Reg) - x86asm.EAX + x86asm.RAX
	case in.is("RDRAND") && len(in.args) == 0, strings.HasSuffix(in.Op, "SBASE") && in.MemoryDest(),
		in.is("MOVLPD", "MOVHPD", "MOVLPS", "MOVHPS") && !slices.ContainsFunc(in.args, isMem):
		return false
	}
	return !in.isExotic() && in.prefixesExplained(inst)
}

// standIn covers ADCX and ADOX, which math/big uses and x86asm lacks. It returns
// the encoding of an ADC with the same operands, and the name to put on it.
func (in Inst) standIn() (code []byte, name string) {
	e := in.enc
	if e.space != 2 || e.opcode != 0xf6 || len(e.prefixes) != 1 || !e.has(0x66) && !e.has(0xf3) {
		return in.Bytes, ""
	}
	name = map[byte]string{0x66: "ADCX", 0xf3: "ADOX"}[e.prefixes[0]]
	rex := in.Bytes[1 : e.opcodeAt-2]
	return slices.Concat(rex, []byte{0x13}, in.Bytes[e.opcodeAt+1:]), name
}

func (in Inst) isString() bool {
	op := in.enc.opcode
	return in.enc.vex == nil && in.enc.space == 0 && 0xa4 <= op && op <= 0xaf && op&^1 != 0xa8
}

// isExotic reports whether the instruction is one that compiled Go does not hold and that each
// syntax spells in a way of its own: x87, port and far transfers, system registers and tables.
func (in Inst) isExotic() bool {
	special := func(arg x86asm.Arg) bool {
		r, ok := arg.(x86asm.Reg)
		return ok && r >= x86asm.ES
	}
	return in.startsWith("F", "INS", "OUT", "IRET", "SYSEXIT", "SYSRET", "XSAVE", "XRSTOR") && !in.is("INSERTPS") ||
		slices.ContainsFunc(in.args, special) ||
		in.is("IN", "LCALL", "LJMP", "LRET", "ENTER", "XLATB", "ICEBP", "MONITOR", "MWAIT", "INVPCID", "INVLPG", "UD0", "UD1",
			"LAR", "LSL", "LFS", "LGS", "LSS", "LGDT", "LIDT", "LLDT", "LMSW", "LTR", "SGDT", "SIDT", "SLDT", "SMSW", "STR", "VERR", "VERW")
}

// prefixesExplained reports whether every prefix has a part in the decoded instruction. A spare
// one may select a newer instruction: 66 turns MFENCE into TPAUSE.
func (in Inst) prefixesExplained(inst x86asm.Inst) bool {
	if in.Op == "NOP" { // padding is made longer with 66 and CS
		return len(bytes.Trim(in.enc.prefixes, "\x66\x2e")) == 0
	}
	for _, p := range inst.Prefix {
		switch b := byte(p); {
		case p == 0 || p.IsREX():
			return true
		case b == 0xf0 && p&(x86asm.PrefixInvalid|x86asm.PrefixIgnored) == 0:
		case (b == 0xf2 || b == 0xf3) && in.isString() && p&x86asm.PrefixIgnored == 0:
		case b == 0x66 && p&x86asm.PrefixImplicit != 0 && in.usesSizePrefix() && in.is("MOVQ", "PEXTRQ", "PINSRQ", "MOVMSKPD", "PMOVMSKB"):
			// Part of an SSE opcode, which x86asm takes REX.W to override.
		case b == 0x67, p&x86asm.PrefixImplicit == 0, p&x86asm.PrefixIgnored != 0:
			return false
		case b == 0x66 && !in.usesSizePrefix():
			return false
		}
	}
	return true
}

// usesSizePrefix reports whether a 66 prefix selects a 16-bit operand or an SSE instruction.
func (in Inst) usesSizePrefix() bool {
	for i := range in.args {
		if bits := in.argBits(i); bits == 16 || bits == 128 && !in.is("CMPXCHG16B") {
			return !in.is("PUSH", "POP", "CALL", "JMP", "BSWAP", "MOVSXD")
		}
	}
	return in.is("CBW", "CWD")
}
