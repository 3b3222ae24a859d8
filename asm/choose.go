package asm

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"
)

// What this build can run on this CPU. Package x/sys/cpu honours GODEBUG=cpu.avx2=off and its kin.
var (
	HasAVX2   = built && cpu.X86.HasAVX && cpu.X86.HasAVX2
	HasAVX512 = HasAVX2 && cpu.X86.HasAVX512F
	HasFMA    = HasAVX2 && cpu.X86.HasFMA

	HasAVX512VL = HasAVX512 && cpu.X86.HasAVX512VL
)

// UseAVX512 reports whether package daxpy runs the kernels that are 512 bits wide.
var UseAVX512 = HasAVX512 && !halvesAVX512(signature())

// LongestAVX512 is the longest vector, in elements, that package daxpy gives to those kernels, or -1.
var LongestAVX512 = longestAVX512(UseAVX512, signature())

// longestAVX512 keeps 512 bits on Zen 5 to vectors that fit its first cache of 48 KiB.
// From the second cache, 256 bits are 6% faster there.
func longestAVX512(used bool, signature uint32) int {
	switch {
	case !used:
		return -1
	case family(signature) == 0x1a:
		return 48 << 10 / 16
	}
	return math.MaxInt
}

// halvesAVX512 reports whether a CPU with AVX-512 is a Zen 4, the only one in family 19h. It
// runs each 512-bit instruction in two halves, and DAXPY is 11 to 16% slower for it.
func halvesAVX512(signature uint32) bool { return family(signature) == 0x19 }

func family(signature uint32) uint32 { return signature>>8&0xf + signature>>20&0xff }

// Chosen names the kernel behind daxpy.Axpy, and says why if it is the portable loop.
func Chosen() (kernel, why string) {
	switch {
	case UseAVX512:
		return "avx512", ""
	case HasAVX512VL:
		return "avx512vl", ""
	case HasAVX2:
		return "avx2", ""
	}
	return "portable", WithoutAVX2()
}

// WithoutAVX2 says why the AVX2 kernels cannot run, or "" if they can.
func WithoutAVX2() string {
	switch {
	case HasAVX2:
		return ""
	case runtime.GOARCH != "amd64":
		return "the assembly kernels need x86-64, and this build is for " + runtime.GOARCH
	case !built:
		return "this build has no assembly kernels; build it without the purego tag"
	}
	return "this CPU has no AVX2, or GODEBUG turns it off"
}

// WithoutAVX512 says why the AVX-512 kernels cannot run, or "" if they can.
func WithoutAVX512() string {
	if HasAVX2 && !HasAVX512 {
		return "this CPU has no AVX-512, or GODEBUG turns it off"
	}
	return WithoutAVX2()
}
