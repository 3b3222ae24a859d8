package x86

import "bytes"

// An encoding is the structure of an instruction, which is known even when its meaning is not.
// It keeps a disassembly in step after an unknown instruction, and checks the decoder's length.
type encoding struct {
	size     int
	prefixes []byte // legacy prefixes, without REX
	vex      []byte // the whole VEX or EVEX prefix
	space    byte   // the opcode map: 0 for one byte, 1 for 0F, 2 for 0F38, 3 for 0F3A
	opcodeAt int
	opcode   byte
	dispSize int
	relative bool // the memory operand is relative to RIP
}

const maxSize = 15

// What follows each opcode in 64-bit mode, from the opcode maps in volume 2 of Intel's manual:
//
//	.  nothing     m  ModRM          x  invalid
//	b  imm8        B  ModRM, imm8    w  imm16     e  imm16, imm8    d  rel32
//	z  imm16/32    Z  ModRM, z       v  imm16/32/64                 o  an address
//	t  ModRM, and for TEST b         T  ModRM, and for TEST z
const (
	oneByteShapes = "" +
		"mmmmbzxxmmmmbzxx" + "mmmmbzxxmmmmbzxx" + "mmmmbzxxmmmmbzxx" + "mmmmbzxxmmmmbzxx" +
		"xxxxxxxxxxxxxxxx" + "................" + "xxxmxxxxzZbB...." + "bbbbbbbbbbbbbbbb" +
		"BZxBmmmmmmmmmmmm" + "..........x....." + "oooo....bz......" + "bbbbbbbbvvvvvvvv" +
		"BBw.xxBZe.w..bx." + "mmmmxxx.mmmmmmmm" + "bbbbbbbbddxb...." + "x.xx..tT......mm"
	twoByteShapes = "" +
		"mmmmx.....x.xm.B" + "mmmmmmmmmmmmmmmm" + "bbbbxxxxmmmmmmmm" + "......x.xxxxxxxx" +
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.mmmmmmmm" +
		"dddddddddddddddd" + "mmmmmmmmmmmmmmmm" + "...mBmxx...mBmmm" + "mmmmmmmmmmBmmmmm" +
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm"
)

var (
	legacyPrefixes = []byte{0xf0, 0xf2, 0xf3, 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67}
	vexSizes       = [256]int{0xc5: 2, 0xc4: 3, 0x62: 4}
)

func (e encoding) has(prefix byte) bool { return bytes.IndexByte(e.prefixes, prefix) >= 0 }

func (e encoding) isEVEX() bool { return len(e.vex) == 4 }

// measure parses the instruction at the start of code. It fails on an invalid or cut-off one.
func measure(code []byte) (encoding, bool) {
	var e encoding
	var b [2 * maxSize]byte // zeros past the end spare a bounds check at every step
	n, i := copy(b[:maxSize], code), 0
	for bytes.IndexByte(legacyPrefixes, b[i]) >= 0 {
		i++
	}
	e.prefixes = code[:i]
	wide := b[i]&0xf8 == 0x48
	switch size := vexSizes[b[i]]; {
	case size > 0 && i+size < n:
		e.vex = code[i : i+size]
		e.space = [...]byte{2: 1, 3: b[i+1] & 0x1f, 4: b[i+1] & 0x0f}[size]
		i += size
	case b[i]&0xf0 == 0x40:
		i++
	}
	if e.vex == nil && b[i] == 0x0f {
		e.space, i = 1, i+1
		if b[i] == 0x38 || b[i] == 0x3a {
			e.space, i = 2+b[i]>>1&1, i+1
		}
	}
	e.opcodeAt, e.opcode = i, b[i]
	i++

	shape := e.shape()
	mod, reg, rm := b[i]>>6, b[i]>>3&7, b[i]&7
	isXOP := e.space == 0 && e.opcode == 0x8f && reg != 0
	isPrefixedWait := e.space == 0 && e.opcode == 0x9b && e.opcodeAt > 0 // decoders disagree on its length
	if shape == 'x' || isXOP || isPrefixedWait {
		return e, false
	}
	switch shape {
	case 'm', 'B', 'Z', 't', 'T':
		i++
		e.relative = mod == 0 && rm == 5
		e.dispSize = [...]int{0, 1, 4, 0}[mod]
		hasSIB := mod != 3 && rm == 4
		if e.relative || hasSIB && mod == 0 && b[i]&7 == 5 {
			e.dispSize = 4
		}
		if hasSIB {
			i++
		}
	}
	e.size = i + e.dispSize + e.immediateSize(shape, reg, wide)
	return e, e.size <= n
}

func (e encoding) shape() byte {
	switch {
	case e.space == 0 && e.vex == nil:
		return oneByteShapes[e.opcode]
	case e.space == 1 && e.vex == nil && e.opcode == 0x78 && (e.has(0x66) || e.has(0xf2)):
		return 'x' // AMD's EXTRQ and INSERTQ
	case e.space == 1 && (e.vex == nil || e.opcode == 0x77 || twoByteShapes[e.opcode] == 'B'):
		return twoByteShapes[e.opcode]
	case e.space == 3:
		return 'B'
	case e.space == 1 || e.space == 2 || e.isEVEX() && (e.space == 5 || e.space == 6):
		return 'm'
	}
	return 'x'
}

func (e encoding) immediateSize(shape, reg byte, wide bool) int {
	isTest := reg < 2
	switch {
	case shape == 'b', shape == 'B', shape == 't' && isTest:
		return 1
	case shape == 'w':
		return 2
	case shape == 'e':
		return 3
	case shape == 'v' && wide, shape == 'o' && !e.has(0x67):
		return 8
	case shape == 'o':
		return 4
	case shape == 'z', shape == 'Z', shape == 'v', shape == 'd', shape == 'T' && isTest:
		if e.has(0x66) && !wide {
			return 2
		}
		return 4
	}
	return 0
}
