// Package daxpy computes y += alpha*x over slices of float64, exactly as the plain loop does.
//
// # Design
//
// A vector loop over data in cache is bound by loads, and a load that straddles two cache
// lines counts twice. So the kernels first bring y to a vector boundary. They then pick a loop
// made for x's place in its cache line, which reads most of x with aligned loads and shifts it
// into place in registers. Its loads run several vectors ahead of its stores, so that few of
// them can be mistaken for a reread of a store that is still in flight.
//
// Which kernel is fastest differs from one CPU to the next: vectors of 512 bits or of 256, and shifting
// x or letting its loads straddle. So the thousandth call in each band of 1,024 lengths times those that the CPU
// can run, which takes about 10 ms. Earlier calls use AVX2, as do all with fewer than 32 elements.
// GODEBUG=cpu.avx512f=off rules out AVX-512. GODEBUG=cpu.avx2=off and the build tag purego
// leave only a Go loop. Every path gives the same bits, except for the payload of a NaN.
//
// Neither function allocates or touches a byte outside its slices. Long
// slices are done in pieces, so that the garbage collector is not kept waiting.
//
// # When to use it
//
// Use it for contiguous vectors, above all those that fit in the first two caches, and
// where results must not depend on the machine. Use a BLAS for strides, other element types or
// several threads. Beyond the last cache, memory sets the pace and all vector kernels are alike.
package daxpy

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/fencebench/fencebench/asm"
)

// Axpy sets y[i] += float64(alpha*x[i]) in ascending order of i, rounding the product and then the sum.
//
// A zero alpha is no shortcut: 0·Inf is NaN. The slices may be identical or overlap,
// though a partial overlap is not vectorised. Axpy panics, before it writes anything,
// if their lengths differ.
func Axpy(alpha float64, x, y []float64) {
	axpy(alpha, unsafe.SliceData(x), unsafe.SliceData(y), len(x), len(y))
}

// AxpyFMA is [Axpy] with a single rounding: y[i] = math.FMA(alpha, x[i], y[i]).
func AxpyFMA(alpha float64, x, y []float64) {
	axpyFMA(alpha, unsafe.SliceData(x), unsafe.SliceData(y), len(x), len(y))
}

// axpy takes its slices apart, since the compiler would save whole ones on the stack, and stores set a kernel's pace.
//
//go:noinline
func axpy(alpha float64, x, y *float64, lenX, n int) {
	switch {
	case lenX != n:
		panicOnLengths(lenX, n)
	case n < shortest:
		update := func(i int) { *element(y, i) += float64(alpha * *element(x, i)) }
		if n&1 != 0 {
			update(0)
		}
		if i := n & 1; n&2 != 0 {
			update(i)
			update(i + 1)
		}
		if i := n & 3; n >= 4 {
			update(i)
			update(i + 1)
			update(i + 2)
			update(i + 3)
			if n >= 8 {
				update(i + 4)
				update(i + 5)
				update(i + 6)
				update(i + 7)
			}
		}
	case n > longestUnfused || overlapPartly(x, y, n):
		divide(alpha, x, y, n, false)
	case n < asm.TimedFrom:
		asm.AxpyPlain(alpha, x, y, n)
	default:
		switch asm.Unfused.For(n) {
		case asm.AVX2:
			asm.AxpyAVX2(alpha, x, y, n)
		case asm.AVX512:
			asm.AxpyAVX512(alpha, x, y, n)
		case asm.AVX512VL:
			asm.AxpyAVX512VL(alpha, x, y, n)
		case asm.Plain:
			asm.AxpyPlain(alpha, x, y, n)
		default:
			asm.Unfused.TimeAndRun(alpha, x, y, n)
		}
	}
	raceAccess(x, y, n)
}

//go:noinline
func axpyFMA(alpha float64, x, y *float64, lenX, n int) {
	switch {
	case lenX != n:
		panicOnLengths(lenX, n)
	case n > longestFused || overlapPartly(x, y, n):
		divide(alpha, x, y, n, true)
	case n < asm.TimedFrom:
		asm.AxpyFMAPlain(alpha, x, y, n)
	default:
		switch asm.Fused.For(n) {
		case asm.AVX2:
			asm.AxpyFMAAVX2(alpha, x, y, n)
		case asm.AVX512:
			asm.AxpyFMAAVX512(alpha, x, y, n)
		case asm.Plain:
			asm.AxpyFMAPlain(alpha, x, y, n)
		default:
			asm.Fused.TimeAndRun(alpha, x, y, n)
		}
	}
	raceAccess(x, y, n)
}

const (
	elementBytes = 8
	// shortest is the length from which a kernel repays its call. The unrolled updates below it reach 11 elements at most.
	shortest = 10
	// piece is the most elements given to one call of a kernel, which cannot be preempted. Between
	// pieces the collector can stop a goroutine in the prologue of stream, which is why that is never inlined.
	piece = asm.Longest
)

// The longest vectors that go straight to a kernel. One comparison thus
// tests both the length and the CPU, which matters for short vectors.
var longestUnfused, longestFused = longest(asm.HasAVX2), longest(asm.HasFMA)

func longest(hasKernel bool) int {
	if hasKernel {
		return piece
	}
	return -1
}

//go:noinline
func panicOnLengths(x, y int) {
	panic(fmt.Sprintf("daxpy: len(x) is %d but len(y) is %d; slice them to one length", x, y))
}

func element(first *float64, i int) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(first), i*elementBytes))
}

// overlapPartly reports whether the vectors are neither identical nor apart, so that the order of the updates matters.
func overlapPartly(x, y *float64, n int) bool {
	distance, size := uintptr(unsafe.Pointer(x))-uintptr(unsafe.Pointer(y)), uintptr(n)*elementBytes
	return distance+size-1 < 2*size-1 && distance != 0 // -size < distance < size, in one comparison
}

// divide handles whatever cannot go straight to a kernel.
func divide(alpha float64, x, y *float64, n int, fused bool) {
	if n <= piece {
		updatePortable(alpha, unsafe.Slice(x, n), unsafe.Slice(y, n), fused)
		return
	}
	for i := 0; i < n; i += piece {
		stream(alpha, element(x, i), element(y, i), min(n-i, piece), fused, overlapPartly(x, y, n))
	}
}

// stream updates a piece of a long vector. That may come from memory, where a loop that
// does not shift x in registers keeps more lines on their way, so it has no use for the AVX2 kernel.
//
//go:noinline
func stream(alpha float64, x, y *float64, n int, fused, overlap bool) {
	switch plain := !overlap && asm.HasFMA && !asm.HasAVX512; {
	case plain && fused:
		asm.AxpyFMAPlain(alpha, x, y, n)
	case plain:
		asm.AxpyPlain(alpha, x, y, n)
	case fused:
		axpyFMA(alpha, x, y, n, n)
	default:
		axpy(alpha, x, y, n, n)
	}
}

func updatePortable(alpha float64, x, y []float64, fused bool) {
	y = y[:len(x)]
	if fused {
		for i, v := range x {
			y[i] = math.FMA(alpha, v, y[i])
		}
		return
	}
	for i, v := range x {
		y[i] += float64(alpha * v) // the conversion forbids the compiler to fuse
	}
}
