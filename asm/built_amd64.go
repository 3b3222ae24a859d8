//go:build gc && !purego

package asm

const built = true

// ticks reads the time-stamp counter, since package time may be coarse, or frozen by a test.
func ticks() int64
