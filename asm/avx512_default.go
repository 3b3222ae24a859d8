//go:build !fencebench_avx512

package asm

const forceAVX512 = false
