package daxpy

import (
	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/arena"
)

// plainLoop is the listing's a[i] += s * b[i]. The conversion keeps the compiler from fusing it.
//
//go:noinline
func plainLoop(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i := range x {
		y[i] += float64(alpha * x[i])
	}
}

var (
	scalar = arena.Kernel{Name: "go", Passes: func(n int, x, y []float64) {
		for range n {
			plainLoop(arena.Alpha, x, y)
		}
	}}
	c2, avx512 = arena.C2, arena.AVX512
	avx2       = arena.Kernel{Name: "avx2", Skip: asm.WithoutAVX2(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyAVX2(arena.Alpha, &x[0], &y[0], len(y))
		}
	}}
)
