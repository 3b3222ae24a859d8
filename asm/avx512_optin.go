//go:build fencebench_avx512

package asm

// forceAVX512 chooses the AVX-512 kernels on Zen 4 too.
const forceAVX512 = true
