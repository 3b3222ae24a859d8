package x86_test

import (
	"encoding/hex"
	"math/rand/v2"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

func decode(t *testing.T, code string) x86.Inst {
	t.Helper()
	b, _ := hex.DecodeString(code + "c3c3c3c3c3c3")
	in, ok := x86.Decode(b, 0x1000)
	if !ok || 2*len(in.Bytes) != len(code) {
		t.Errorf("%s: took %d bytes", code, len(in.Bytes))
	}
	return in
}

func symbols(addr uint64) (string, uint64) {
	if 0x2000 <= addr && addr < 0x2100 {
		return "p.x", 0x2000
	}
	return "", 0
}

// Most of these are printed wrongly by x86asm alone.
func TestFormat(t *testing.T) {
	for _, tc := range [][4]string{
		{"c5f877", "VZEROUPPER", "vzeroupper", "vzeroupper"},
		{"c5fd6f0510000000", "VMOVDQA 0x10(IP), Y0", "vmovdqa 0x10(%rip),%ymm0", "vmovdqa ymm0, ymmword ptr [rip+0x10]"},
		{"c5fd6f0500100000", "VMOVDQA p.x+8(SB), Y0", "vmovdqa p.x+8(%rip),%ymm0", "vmovdqa ymm0, ymmword ptr [rip+p.x+8]"},
		{"62f2fe4838c1", "VPMOVM2Q K1, Z0", "vpmovm2q %k1,%zmm0", "vpmovm2q zmm0, k1"},
		{"62f1fdd9595001", "VMULPD.BCST.Z 0x8(AX), Z0, K1, Z2", "vmulpd 0x8(%rax){1to8},%zmm0,%zmm2{%k1}{z}", "vmulpd zmm2{k1}{z}, zmm0, qword ptr [rax+0x8]{1to8}"},
		{"62f1fd085af7", "VCVTPD2PSX X7, X6", "vcvtpd2ps %xmm7,%xmm6", "vcvtpd2ps xmm6, xmm7"},
		{"66480f6ec1", "MOVQ CX, X0", "movq %rcx,%xmm0", "movq xmm0, rcx"},
		{"4084f6", "TESTB SI, SI", "test %sil,%sil", "test sil, sil"},
		{"0fb608", "MOVBLZX 0(AX), CX", "movzbl (%rax),%ecx", "movzx ecx, byte ptr [rax]"},
		{"4c8da42400ffffff", "LEAQ -0x100(SP), R12", "lea -0x100(%rsp),%r12", "lea r12, [rsp-0x100]"},
		{"66480f38f6c1", "ADCXQ CX, AX", "adcx %rcx,%rax", "adcx rax, rcx"},
		{"f0830c2400", "LOCK ORL $0x0, 0(SP)", "lock orl $0x0,(%rsp)", "lock or dword ptr [rsp], 0x0"},
		{"e8fb0f0000", "CALL p.x(SB)", "call p.x", "call p.x"},
		{"e803100000", "CALL p.x+8(SB)", "call p.x+8", "call p.x+8"},
		{"7cfe", "JLT 0x1000", "jl 0x1000", "jl 0x1000"},
		{"660faef0", "BYTE $0x66; BYTE $0x0f; BYTE $0xae; BYTE $0xf0", ".byte 0x66, 0x0f, 0xae, 0xf0", ".byte 0x66, 0x0f, 0xae, 0xf0"}, // TPAUSE
	} {
		for i, syntax := range []x86.Syntax{x86.Go, x86.ATT, x86.Intel} {
			if got := decode(t, tc[0]).Format(syntax, symbols); got != tc[i+1] {
				t.Errorf("%s: got %q, want %q", tc[0], got, tc[i+1])
			}
		}
	}
	if in := decode(t, "62f57c4858c1"); in.Op != "" {
		t.Errorf("VADDPH was read as %s", in.Op)
	}
}

func TestFence(t *testing.T) {
	for code, want := range map[string]bool{
		"488708": true, "8608": true, "0faef0": true, "f0480fc108": true, "66f00fb108": true, "f0480fc70e": true,
		"4887c8": false, "90": false, "480fc108": false, "0faef8": false, "0faee8": false, "660faef0": false,
		"c5f058c1": false, // F0 inside a VEX prefix
	} {
		if in := decode(t, code); in.Fence != want {
			t.Errorf("%s: Fence = %v", in.Format(x86.Go, nil), in.Fence)
		}
	}
}

func TestVectorBits(t *testing.T) {
	for code, want := range map[string]int{"4801c8": 0, "0f58c1": 128, "c5fd58c1": 256, "c4e37d19c101": 256, "6201fd4858f8": 512} {
		if in := decode(t, code); in.VectorBits != want {
			t.Errorf("%s: VectorBits = %d", in.Format(x86.Go, nil), in.VectorBits)
		}
	}
}

func TestAnyBytesDecodeAloneAndNotWhenCut(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 4))
	starts := []byte{0x0f, 0x66, 0xf0, 0xf2, 0xf3, 0x48, 0xc4, 0xc5, 0x62}
	for range 20_000 {
		code := make([]byte, 1+r.IntN(20))
		for i := range code {
			if code[i] = byte(r.Uint32()); i < 3 && r.IntN(2) == 0 {
				code[i] = starts[r.IntN(len(starts))]
			}
		}
		in, ok := x86.Decode(code, 0)
		if !ok {
			continue
		}
		alone, _ := x86.Decode(in.Bytes, 0)
		for _, syntax := range []x86.Syntax{x86.Go, x86.ATT, x86.Intel} {
			if got, want := alone.Format(syntax, nil), in.Format(syntax, nil); got != want {
				t.Fatalf("% x is %q, but alone %q", code, want, got)
			}
		}
		if _, ok := x86.Decode(in.Bytes[:len(in.Bytes)-1], 0); ok {
			t.Fatalf("% x decodes without its last byte", in.Bytes)
		}
	}
}
