//go:build !amd64 || !gc || purego

package asm

const built = false

func ticks() int64 { return 0 }

// This build has no kernels. The stubs let callers compile, and HasAVX2 keeps them from being called.

// AxpyAVX2 is not in this build.
func AxpyAVX2(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyFMAAVX2 is not in this build.
func AxpyFMAAVX2(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyPlain is not in this build.
func AxpyPlain(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyFMAPlain is not in this build.
func AxpyFMAPlain(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// LimitAVX2 is not in this build.
func LimitAVX2(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyAVX512 is not in this build.
func AxpyAVX512(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyFMAAVX512 is not in this build.
func AxpyFMAAVX512(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// LimitAVX512 is not in this build.
func LimitAVX512(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyAVX512VL is not in this build.
func AxpyAVX512VL(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }

// AxpyC2 is not in this build.
func AxpyC2(_ float64, _, _ *float64, _ int) { panic(WithoutAVX2()) }
