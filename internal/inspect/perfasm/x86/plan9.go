package x86

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// sized holds the integer instructions whose name takes a size suffix.
var sized = func() map[string]bool {
	set := make(map[string]bool)
	for op := range strings.FieldsSeq(`ADC ADCX ADD ADOX AND ANDN BEXTR BLSI BLSMSK BLSR BSF BSR BSWAP BT BTC BTR BTS BZHI
		CMP CMPXCHG CRC32 DEC DIV IDIV IMUL INC LEA LZCNT MOV MOVBE MOVNTI MUL MULX NEG NOP NOT OR PDEP PEXT POP POPCNT PUSH
		RCL RCR RDFSBASE RDGSBASE RDRAND RDSEED ROL ROR RORX SAR SARX SBB SHL SHLX SHR SHRX SUB TEST TZCNT
		WRFSBASE WRGSBASE XADD XCHG XOR`) {
		set[op] = true
	}
	return set
}()

// goNames holds the instructions that Go's assembler spells in its own way:
// L stands for a 32-bit integer, and O for 128 bits.
var goNames = map[string]string{
	"CVTDQ2PD": "CVTPL2PD", "CVTDQ2PS": "CVTPL2PS", "CVTPD2DQ": "CVTPD2PL", "CVTPS2DQ": "CVTPS2PL",
	"CVTTPD2DQ": "CVTTPD2PL", "CVTTPS2DQ": "CVTTPS2PL", "LEAVE": "LEAVEQ", "MASKMOVDQU": "MASKMOVOU", "MOVD": "MOVL",
	"MOVDQA": "MOVO", "MOVDQU": "MOVOU", "MOVNTDQ": "MOVNTO", "PACKSSDW": "PACKSSLW", "PADDD": "PADDL",
	"PCMPEQD": "PCMPEQL", "PCMPGTD": "PCMPGTL", "PMADDWD": "PMADDWL", "PMULUDQ": "PMULULQ", "PSLLD": "PSLLL",
	"PSRAD": "PSRAL", "PSRLD": "PSRLL", "PSUBD": "PSUBL", "PUNPCKHDQ": "PUNPCKHLQ", "PUNPCKHWD": "PUNPCKHWL",
	"PUNPCKLDQ": "PUNPCKLLQ", "PUNPCKLWD": "PUNPCKLWL", "INT3": "INT $3",
}

var goConditions = map[string]string{
	"A": "HI", "AE": "CC", "B": "CS", "BE": "LS", "E": "EQ", "NE": "NE", "G": "GT", "GE": "GE", "L": "LT", "LE": "LE",
	"O": "OS", "NO": "OC", "P": "PS", "NP": "PC", "S": "MI", "NS": "PL",
}

func (p printer) plan9() string {
	var operands []string
	for _, arg := range p.args {
		operands = append(operands, p.goOperand(arg))
	}
	if p.evex.mask != 0 {
		operands = slices.Insert(operands, 1, p.evex.mask.String())
	}
	switch {
	case p.isString():
		operands = nil
	case p.is("CMP"): // reads from left to right
	case p.is("CMPPS", "CMPPD", "CMPSS", "CMPSD"):
		operands[0], operands[1] = operands[1], operands[0]
	default:
		slices.Reverse(operands)
	}
	return join(goPrefixes[p.gnuPrefix()]+p.goMnemonic()+p.goDecorations(), operands, ", ")
}

var goPrefixes = map[string]string{"lock ": "LOCK ", "rep ": "REP; ", "repz ": "REP; ", "repnz ": "REPN; "}

func (p printer) goMnemonic() string {
	size := sizeSuffix(p.operandBits())
	for _, family := range []string{"J", "SET", "CMOV"} {
		if rest, ok := strings.CutPrefix(p.Op, family); ok && goConditions[rest] != "" {
			if family == "CMOV" {
				family += size
			}
			return family + goConditions[rest]
		}
	}
	switch {
	case p.isString():
		return p.Op[:4] + size
	case p.is("MOVZX", "MOVSX", "MOVSXD"):
		return "MOV" + sizeSuffix(p.argBits(1)) + size + p.Op[3:5]
	case p.is("IMUL") && len(p.args) == 3:
		return "IMUL3" + size
	case p.is("SHLD", "SHRD"):
		return p.Op[:3] + size
	case p.is("CVTSI2SD", "CVTSI2SS", "CVTSD2SI", "CVTSS2SI", "CVTTSD2SI", "CVTTSS2SI"):
		return strings.Replace(p.Op, "SI", "S"+size, 1)
	case p.startsWith("VCVTSI2", "VCVTUSI2"), p.startsWith("VCVT") && strings.HasSuffix(p.Op, "2USI"),
		p.startsWith("VCVT") && strings.HasSuffix(p.Op, "2SI") && size == "Q", sized[p.Op] && len(p.args) > 0:
		return p.Op + size
	case p.enc.vex != nil && len(p.args) > 1 && p.sourceWidthHidden():
		return p.Op + p.sourceWidth()
	}
	return cmp.Or(goNames[p.Op], p.Op)
}

func (p printer) goDecorations() string {
	var s string
	if p.evex.broadcast > 0 {
		s = ".BCST"
	}
	if p.evex.rounding != "" {
		s = "." + strings.ToUpper(strings.Replace(p.evex.rounding, "-", "_", 1))
	}
	if p.evex.zeroing {
		s += ".Z"
	}
	return s
}

func (p printer) goOperand(arg x86asm.Arg) string {
	switch arg := arg.(type) {
	case x86asm.Reg:
		return goRegister(arg)
	case x86asm.Imm:
		return fmt.Sprintf("$%#x", int64(arg))
	case x86asm.Mem:
		return p.goMemory(arg)
	}
	return p.target("(SB)")
}

// goRegister leaves the width to the mnemonic, except in the names AL to BH.
func goRegister(r x86asm.Reg) string {
	switch {
	case !isGeneral(r) || r < x86asm.SPB:
		return r.String()
	case r < x86asm.AX:
		return goRegister(r - x86asm.SPB + x86asm.SP)
	}
	return strings.TrimSuffix((x86asm.AX + (r-x86asm.AX)%16).String(), "W")
}

func (p printer) goMemory(m x86asm.Mem) string {
	s := "0"
	if m.Disp != 0 {
		s = fmt.Sprintf("%#x", m.Disp)
	}
	switch {
	case m.Base == x86asm.RIP && p.symbol(p.Reference(), false) != "":
		s = p.symbol(p.Reference(), false) + "(SB)"
	case m.Base == x86asm.RIP:
		s += "(IP)"
	case m.Base != 0:
		s += "(" + goRegister(m.Base) + ")"
	}
	if m.Index != 0 {
		s += fmt.Sprintf("(%s*%d)", goRegister(m.Index), m.Scale)
	}
	if m.Segment != 0 {
		s = m.Segment.String() + ":" + s
	}
	return s
}
