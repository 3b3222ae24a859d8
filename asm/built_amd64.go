//go:build gc && !purego

package asm

const built = true

// signature returns the CPU's family, model and stepping, which x/sys/cpu keeps to itself.
func signature() uint32
