package asm

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// What this build can run on this CPU. Package x/sys/cpu honours GODEBUG=cpu.avx2=off and its kin.
var (
	HasAVX2   = built && cpu.X86.HasAVX && cpu.X86.HasAVX2
	HasAVX512 = HasAVX2 && cpu.X86.HasAVX512F
	HasFMA    = HasAVX2 && cpu.X86.HasFMA

	hasAVX512VL = HasAVX512 && cpu.X86.HasAVX512VL
)

// Widest names the widest kernels that package daxpy may choose, and says why if that is the portable loop.
// Which of them it chooses can differ from process to process, so that is no fact of a run.
func Widest() (kernel, why string) {
	switch {
	case HasAVX512:
		return "avx512", ""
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
