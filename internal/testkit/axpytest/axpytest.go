// Package axpytest holds any DAXPY to the plain loop, for the tests of asm and daxpy.
package axpytest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// A Func computes y += alpha*x.
type Func func(alpha float64, x, y []float64)

// Plain returns the reference loop, fused or not.
func Plain(fused bool) Func {
	return func(alpha float64, x, y []float64) {
		for i := range x {
			if fused {
				y[i] = math.FMA(alpha, x[i], y[i])
			} else {
				y[i] += float64(alpha * x[i])
			}
		}
	}
}

var special = []float64{
	0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1, -1,
	math.SmallestNonzeroFloat64, -0x1p-1030, 0x1p-1022, math.MaxFloat64, -math.MaxFloat64,
}

// Values returns n numbers whose products need rounding, with special values among them.
func Values(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		if values[i] = rng.NormFloat64(); rng.IntN(8) == 0 {
			values[i] = special[rng.IntN(len(special))]
		}
	}
	return values
}

// Same returns an error unless the slices have the same bits, taking all NaNs as one.
func Same(got, want []float64) error {
	for i, w := range want {
		if math.Float64bits(got[i]) != math.Float64bits(w) && (!math.IsNaN(got[i]) || !math.IsNaN(w)) {
			return fmt.Errorf("element %d is %x, want %x", i, got[i], w)
		}
	}
	return nil
}

// lengths covers every head and tail of the simple loop and of the pipelined ones.
func lengths() []int {
	var all []int
	for n := range 400 {
		if !testing.Short() || n < 20 || n%23 == 0 {
			all = append(all, n)
		}
	}
	return append(all, 1000, 1024)
}

// Conform compares f with the plain loop at every length and alignment, and around guard pages.
func Conform(t *testing.T, f Func, fused bool) {
	t.Run("alignments", func(t *testing.T) { alignments(t, f, Plain(fused)) })
	t.Run("special values", func(t *testing.T) { specialValues(t, f, Plain(fused)) })
	t.Run("guard pages", func(t *testing.T) { guardPages(t, f, Plain(fused)) })
}

// alignments keeps both vectors in one buffer, so that all the rest of it is sentinels.
func alignments(t *testing.T, f, plain Func) {
	const line = 8
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range lengths() {
		half := (n/line + 4) * line
		original := Values(rng, 2*half+line)
		got, want := slices.Clone(original), slices.Clone(original)
		start := line + int(-uintptr(unsafe.Pointer(&got[0]))/8%line)
		for skews := range line * (line + 1) {
			y, x := start+skews%line, start+half+skews/line
			if skews/line == line {
				x = y // identical slices
			}
			copy(got, original)
			copy(want, original)
			alpha := rng.NormFloat64()
			f(alpha, got[x:x+n], got[y:y+n])
			plain(alpha, want[x:x+n], want[y:y+n])
			if err := Same(got, want); err != nil {
				t.Fatalf("length %d, x at %d, y at %d: %v", n, x, y, err)
			}
		}
	}
}

func specialValues(t *testing.T, f, plain Func) {
	var x, y []float64
	for _, a := range special {
		for _, b := range special {
			x, y = append(x, a), append(y, b)
		}
	}
	for _, alpha := range special {
		got, want := slices.Clone(y), slices.Clone(y)
		f(alpha, x, got)
		plain(alpha, x, want)
		if err := Same(got, want); err != nil {
			t.Errorf("alpha %v: %v", alpha, err)
		}
	}
}
