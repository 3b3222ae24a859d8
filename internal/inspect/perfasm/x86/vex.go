package x86

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// decorations are what an EVEX prefix adds to an instruction's operands.
type decorations struct {
	mask      x86asm.Reg
	zeroing   bool
	broadcast int    // the number of copies of the memory operand
	rounding  string // "sae", "rn-sae", …
}

// unchecked matches AVX10, Xeon Phi and other late or rare instructions. The tests' objdump
// cannot vouch for x86asm's reading of them, so they are shown as bytes.
var unchecked = regexp.MustCompile(`^V(SM[34]|SHA512|PDPW[SU]U|PDPWUS|PDPB(SS|SU|UU)|U?COMX|DPPH|MINMAX|CVT2|BCSTNE|CVTNE[EO]|4F|P4|P2I)` +
	`|^V(GATHER|SCATTER)PF|^V(CMP|FPCLASS|GETMANT|REDUCE|RNDSCALE)BF16|^VPCMP.STR.64|^VCVT.*(BF8|HF8|IU?BS|QS|SIS)$`)

// decodeVEX decodes an instruction that has a VEX or EVEX prefix.
func (in *Inst) decodeVEX() bool {
	if len(in.enc.prefixes) > 0 || in.enc.space > 3 { // x86asm takes maps 5 and 6 for 1 and 2
		return false
	}
	inst, ok := in.lookUp(in.Bytes)
	if !ok || unchecked.MatchString(in.Op) || !in.registerBitsUsed(inst) {
		return false
	}
	in.Op = strings.TrimSuffix(in.Op, "_C5")
	switch {
	case in.is("VLDDQU"):
		in.memBytes = 0
	case in.startsWith("VGATHER", "VSCATTER", "VPGATHER", "VPSCATTER"):
		if !in.vectorIndexValid() {
			return false
		}
		in.memBytes = 4
		if strings.HasSuffix(in.Op, "PD") || strings.HasSuffix(in.Op, "Q") {
			in.memBytes = 8
		}
	}
	if !in.enc.isEVEX() {
		return true
	}
	if in.enc.vex[3]&0x70 == 0 { // x86asm gives some 128-bit conversions a YMM operand
		for i, arg := range in.args {
			if r, ok := arg.(x86asm.Reg); ok && regBits(r) == 256 {
				in.args[i] = r - x86asm.Y0 + x86asm.X0
			}
		}
	}
	isNewForm := in.startsWith("VMPSADBW", "KMOV") || in.is("VMOVD") && (in.enc.opcode == 0xd6 || in.enc.vex[2]&3 != 1) // AVX10, APX
	return !isNewForm && in.decorate(inst)
}

// registerBits masks the inverted bits that number registers, in prefixes of each size.
var registerBits = [][]byte{2: {0, 0xf8}, 3: {0, 0xe0, 0x78}, 4: {0, 0xf0, 0x78, 0x08}}

// registerBitsUsed reports whether each active register bit shows in an operand.
// One that does not is mostly invalid, and x86asm ignores it.
func (in Inst) registerBitsUsed(inst x86asm.Inst) bool {
	for i, mask := range registerBits[len(in.enc.vex)] {
		for active := ^in.Bytes[i] & mask; active != 0; active &= active - 1 {
			without := slices.Clone(in.Bytes)
			without[i] |= active & -active
			if other, _ := x86asm.Decode(without, 64); other.Args == inst.Args {
				return false
			}
		}
	}
	return true
}

// vectorIndexValid reports whether a gather or scatter has a vector index,
// and a gather no vector register twice.
func (in Inst) vectorIndexValid() bool {
	var seen uint32
	for _, arg := range in.args {
		r, _ := arg.(x86asm.Reg)
		if m, ok := arg.(x86asm.Mem); ok {
			if r = m.Index; !isVector(r) {
				return false
			}
		}
		if isVector(r) && !in.MemoryDest() {
			bit := uint32(1) << ((r - x86asm.X0) % 32)
			if seen&bit != 0 {
				return false
			}
			seen |= bit
		}
	}
	return true
}

// decorate separates the mask from the operands and reads zeroing, broadcast and rounding.
func (in *Inst) decorate(inst x86asm.Inst) bool {
	const fixedBit, zeroingBit, broadcastBit = 0x04, 0x80, 0x10
	p2 := in.enc.vex[3]
	if in.enc.vex[2]&fixedBit == 0 {
		return false
	}
	if k := x86asm.Reg(p2 & 7); k != 0 {
		if len(in.args) < 3 || in.args[1] != x86asm.K0+k {
			return false
		}
		in.evex.mask, in.args = x86asm.K0+k, slices.Delete(in.args, 1, 2)
	}
	in.evex.zeroing = p2&zeroingBit != 0
	switch {
	case in.evex.zeroing && (in.evex.mask == 0 || in.MemoryDest() || in.argBits(0) == 0 || strings.Contains(in.Op, "GATHER")):
		return false
	case p2&broadcastBit == 0:
	case slices.ContainsFunc(in.args, isMem):
		whole := slices.Clone(in.Bytes)
		whole[3] &^= broadcastBit
		vector, err := x86asm.Decode(whole, 64)
		if err != nil || !inst.Broadcast {
			return false
		}
		in.evex.broadcast = vector.MemBytes / inst.MemBytes
	case in.startsWith("VCMP", "VCOMI", "VUCOMI", "VMAX", "VMIN", "VCVTT", "VGET", "VRANGE", "VREDUCE", "VRNDSCALE",
		"VFIXUPIMM", "VCVTPS2PD", "VCVTSS2SD", "VCVTPH2PS", "VCVTPS2PH", "VEXP2", "VRCP28", "VRSQRT28"):
		in.evex.rounding = "sae"
	case in.startsWith("VCVTDQ2PD", "VCVTUDQ2PD", "VCVTNE"), in.is("VCVTSI2SD", "VCVTUSI2SD") && in.operandBits() == 32: // no rounding to choose
		return false
	case in.startsWith("VADD", "VSUB", "VMUL", "VDIV", "VSQRT", "VSCALEF", "VFM", "VFNM", "VCVT"):
		in.evex.rounding = []string{"rn-sae", "rd-sae", "ru-sae", "rz-sae"}[p2>>5&3]
	default:
		return false
	}
	return true
}

// sourceWidthHidden reports whether the registers fail to show how wide a vector in memory is,
// as when it narrows into an XMM register. The mnemonic then takes a suffix.
func (in Inst) sourceWidthHidden() bool {
	return in.startsWith("VFPCLASSP") || in.argBits(0) == 128 &&
		in.is("VCVTPD2DQ", "VCVTPD2PS", "VCVTPD2UDQ", "VCVTTPD2DQ", "VCVTTPD2UDQ", "VCVTQQ2PS", "VCVTUQQ2PS", "VCVTNEPS2BF16")
}

// sourceWidth returns X, Y or Z for the width of the second operand.
func (in Inst) sourceWidth() string {
	return map[int]string{128: "X", 256: "Y", 512: "Z"}[in.argBits(1)*max(1, in.evex.broadcast)]
}
