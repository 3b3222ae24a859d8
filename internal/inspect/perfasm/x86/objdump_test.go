package x86_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/objdumptest"
)

var seed = flag.Uint64("sweep.seed", 1, "seed for the operands in the opcode sweeps")

// operands returns random bytes to follow an opcode, with the given mod and reg in ModRM.
func operands(r *rand.Rand, memory bool, reg int) []byte {
	b := make([]byte, 10)
	for i := range b {
		b[i] = byte(r.Uint32()) >> (r.IntN(2) * 5) // small immediates select predicates
	}
	mod := 3
	if memory {
		mod = r.IntN(3)
	}
	b[0] = byte(mod<<6 | reg<<3 | r.IntN(8))
	return b
}

// sweep returns every opcode after each prefix, with register and memory operands, cut to length.
// An opcode that has ModRM's reg field as an extension comes with all eight.
func sweep(r *rand.Rand, prefixes ...func() []byte) (codes [][]byte) {
	for _, prefix := range prefixes {
		for opcode := range 256 {
			for _, memory := range []bool{false, true} {
				names := make(map[string]bool)
				for _, reg := range r.Perm(8) {
					code := slices.Concat(prefix(), []byte{byte(opcode)}, operands(r, memory, reg))
					if in, ok := x86.Decode(code, 0); ok && !names[in.Op] {
						names[in.Op] = true
						codes = append(codes, in.Bytes)
					}
				}
			}
		}
	}
	return codes
}

func TestLegacyOpcodesAgreeWithObjdump(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 1))
	var prefixes []func() []byte
	for _, legacy := range []string{"", "\x66", "\xf2", "\xf3", "\xf0", "\x64", "\x67", "\x66\xf0"} {
		for _, escape := range []string{"", "\x0f", "\x0f\x38", "\x0f\x3a"} {
			prefixes = append(prefixes, func() []byte { return []byte(legacy + escape) })
			for _, rex := range []byte{0x40, 0x48} {
				prefixes = append(prefixes, func() []byte { return slices.Concat([]byte(legacy), []byte{rex | byte(r.IntN(8))}, []byte(escape)) })
			}
		}
	}
	compare(t, r, prefixes, 420)
}

// inverted returns n register bits, often all ones: many instructions allow nothing else.
func inverted(r *rand.Rand, n int) byte { return byte(r.IntN(1<<n) | (1<<n-1)*r.IntN(2)) }

func vvvv(r *rand.Rand) byte { return inverted(r, 4) << 3 }

func TestVEXOpcodesAgreeWithObjdump(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 2))
	var prefixes []func() []byte
	for lpp := range byte(8) {
		prefixes = append(prefixes, func() []byte { return []byte{0xc5, inverted(r, 1)<<7 | vvvv(r) | lpp} })
		for space := byte(1); space <= 3; space++ {
			for w := range byte(2) {
				prefixes = append(prefixes, func() []byte { return []byte{0xc4, inverted(r, 3)<<5 | space, w<<7 | vvvv(r) | lpp} })
			}
		}
	}
	compare(t, r, prefixes, 370)
}

func TestEVEXOpcodesAgreeWithObjdump(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 3))
	var prefixes []func() []byte
	for _, space := range []byte{1, 2, 3, 5} {
		for wpp := range byte(8) {
			for lb := range byte(7) {
				prefixes = append(prefixes, func() []byte {
					p1 := wpp>>2<<7 | vvvv(r) | 4 | wpp&3
					p2 := byte(r.IntN(4)/3)<<7 | (lb+lb/6)<<4 | inverted(r, 1)<<3 | byte(r.IntN(2)*r.IntN(8))
					return []byte{0x62, inverted(r, 4)<<4 | space, p1, p2}
				})
			}
		}
	}
	compare(t, r, prefixes, 480)
}

// compare checks the sweep in both of objdump's syntaxes, and that it met at least wantOps mnemonics.
func compare(t *testing.T, r *rand.Rand, prefixes []func() []byte, wantOps int) {
	if testing.Short() {
		t.Skip("sweeps every opcode; run without -short")
	}
	asmtest.SkipIfInstrumented(t) // too slow there, and nothing here is concurrent
	t.Parallel()
	const base = 1 << 32
	var code []byte
	var insts []x86.Inst
	for _, c := range sweep(r, prefixes...) {
		in, _ := x86.Decode(c, base+uint64(len(code)))
		if in.Op == "" && r.IntN(8) > 0 { // most are invalid, and only their length can be checked
			continue
		}
		insts = append(insts, in)
		// If objdump rejects an instruction it resumes inside it. Prefixes and a NOP put it back in step.
		code = append(append(append(code, c...), bytes.Repeat([]byte{0x66}, 11)...), 0x90)
	}
	for _, syntax := range []x86.Syntax{x86.ATT, x86.Intel} {
		lines := objdumptest.Disassemble(t, code, base, syntax)
		agreed := make(map[string]bool)
		for _, in := range insts {
			switch line, ok := lines[in.Addr]; {
			case !ok, line.Invalid() && in.Op == "":
			case strings.HasSuffix(in.Op, "PCLMULQDQ") && in.Bytes[len(in.Bytes)-1]&^1 == 2: // objdump takes bit 1 for bit 4
			case strings.Contains(line.Text, "(,%riz") || strings.Contains(line.Text, "[riz"): // an address with a needless scale
			case line.Agrees(in, syntax):
				agreed[in.Op] = true
			default:
				t.Errorf("% x: %s, but objdump reads %d bytes as %s", in.Bytes, in.Format(syntax, nil), line.Size, line.Text)
			}
		}
		if len(agreed) < wantOps {
			t.Errorf("%s: agreed on %d mnemonics, want at least %d", syntax, len(agreed), wantOps)
		}
	}
}
