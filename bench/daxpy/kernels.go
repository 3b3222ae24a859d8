package daxpy

import (
	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/daxpy"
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
	c2 = arena.Kernel{Name: "c2", Skip: asm.WithoutAVX2(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyC2(arena.Alpha, &x[0], &y[0], len(y))
		}
	}}
	avx2 = arena.Kernel{Name: "avx2", Skip: asm.WithoutAVX2(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyAVX2(arena.Alpha, &x[0], &y[0], len(y))
		}
	}}
	avx512 = arena.Kernel{Name: "avx512", Skip: asm.WithoutAVX512(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyAVX512(arena.Alpha, &x[0], &y[0], len(y))
		}
	}}
	auto = arena.Kernel{Name: "auto", Passes: func(n int, x, y []float64) {
		for range n {
			daxpy.Axpy(arena.Alpha, x, y)
		}
	}}
	// limit moves the data at the width of daxpy.Axpy's kernel.
	limit = arena.Kernel{Skip: asm.WithoutAVX2(), MovesOnly: true, Passes: func(n int, x, y []float64) {
		for range n {
			if asm.UseAVX512 {
				asm.LimitAVX512(0, &x[0], &y[0], len(y))
			} else {
				asm.LimitAVX2(0, &x[0], &y[0], len(y))
			}
		}
	}}
)
