package arena

import (
	"fmt"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/daxpy"
	"github.com/fencebench/fencebench/internal/lab"
)

// Auto is the library function, which chooses its kernel by the CPU.
var Auto = Kernel{Name: "auto", Passes: func(n int, x, y []float64) {
	for range n {
		daxpy.Axpy(Alpha, x, y)
	}
}}

// The kernels that both the lesson and the peers run on their own.
var (
	C2 = Kernel{Name: "c2", Skip: asm.WithoutAVX2(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyC2(Alpha, &x[0], &y[0], len(y))
		}
	}}
	AVX512 = Kernel{Name: "avx512", Skip: asm.WithoutAVX512(), Passes: func(n int, x, y []float64) {
		for range n {
			asm.AxpyAVX512(Alpha, &x[0], &y[0], len(y))
		}
	}}
)

// Limits returns the cases that only load and store aligned vectors, at the width of Auto's kernel.
func Limits() []lab.Case {
	limit := Kernel{Skip: asm.WithoutAVX2(), movesOnly: true, Passes: func(n int, x, y []float64) {
		wide := asm.Unfused.Time(len(y)) == asm.AVX512
		for range n {
			if wide {
				asm.LimitAVX512(0, &x[0], &y[0], len(y))
			} else {
				asm.LimitAVX2(0, &x[0], &y[0], len(y))
			}
		}
	}}
	var cases []lab.Case
	for _, size := range []int{1000, 1024} {
		cases = append(cases, limit.Case(fmt.Sprintf("DaxpyLimit/size=%d", size), Apart(size, 0, Far)))
	}
	return cases
}
