package asm

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/testkit/axpytest"
)

func TestKernelsEqualThePlainLoop(t *testing.T) {
	for _, k := range []struct {
		name, skip string
		fused      bool
		kernel     func(float64, *float64, *float64, int)
	}{
		{"C2", WithoutAVX2(), false, AxpyC2},
		{"AVX2", WithoutAVX2(), false, AxpyAVX2},
		{"FMAAVX2", WithoutAVX2(), true, AxpyFMAAVX2},
		{"Plain", WithoutAVX2(), false, AxpyPlain},
		{"FMAPlain", WithoutAVX2(), true, AxpyFMAPlain},
		{"AVX512", WithoutAVX512(), false, AxpyAVX512},
		{"FMAAVX512", WithoutAVX512(), true, AxpyFMAAVX512},
		{"AVX512VL", WithoutAVX512(), false, AxpyAVX512VL},
	} {
		t.Run(k.name, func(t *testing.T) {
			if k.skip != "" {
				t.Skip(k.skip)
			}
			if k.fused && !HasFMA {
				t.Skip("this CPU has no FMA")
			}
			axpytest.Conform(t, func(alpha float64, x, y []float64) {
				k.kernel(alpha, unsafe.SliceData(x), unsafe.SliceData(y), len(y))
			}, k.fused)
		})
	}
}

func TestLimitChangesNothing(t *testing.T) {
	if !HasAVX2 {
		t.Skip(WithoutAVX2())
	}
	x, y := alignedOnes(1000), alignedOnes(1000)
	want := axpytest.Values(rand.New(rand.NewPCG(1, 1)), len(y))
	copy(y, want)
	LimitAVX2(2, &x[0], &y[0], len(y))
	if HasAVX512 {
		LimitAVX512(2, &x[0], &y[0], len(y))
	}
	if err := axpytest.Same(y, want); err != nil || slices.Max(x) != 1 {
		t.Errorf("memory changed: %v", err)
	}
}

func alignedOnes(n int) []float64 {
	ones := slices.Repeat([]float64{1}, n+8)
	return ones[-uintptr(unsafe.Pointer(&ones[0]))%64/8:][:n]
}
