package asm

import (
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

// This reads the kernels without running them, so it covers AVX-512 on any CPU.
func TestKernelsHoldWhatTheirNamesSay(t *testing.T) {
	if !built {
		t.Skip(WithoutAVX2())
	}
	for name, want := range map[string]struct {
		bits  int
		fused bool
	}{
		"AxpyC2": {256, false}, "AxpyAVX2": {256, false}, "AxpyFMAAVX2": {256, true}, "LimitAVX2": {256, false},
		"AxpyPlain": {256, false}, "AxpyFMAPlain": {256, true},
		"AxpyAVX512": {512, false}, "AxpyFMAAVX512": {512, true}, "LimitAVX512": {512, false}, "AxpyAVX512VL": {256, false},
	} {
		bits, fused, dirty := 0, false, false
		for _, f := range asmtest.Funcs(t, `/asm\.`+name+`$`) {
			if len(f.Insts.Calls()) > 0 {
				continue // the wrapper that a func value calls
			}
			for i, in := range f.Insts {
				fused = fused || in.Op == "VFMADD213PD"
				dirty = dirty || in.Op == "RET" && f.Insts[i-1].Op != "VZEROUPPER"
			}
			for _, in := range f.InLoops().Where(disasm.Inst.IsStore) {
				bits = max(bits, in.VectorBits)
			}
		}
		if bits != want.bits || fused != want.fused || dirty {
			t.Errorf("%s: stores of %d bits, fused %v, a return without VZEROUPPER %v", name, bits, fused, dirty)
		}
	}
}
