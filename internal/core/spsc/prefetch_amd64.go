//go:build !purego

package spsc

import "unsafe"

// prefetch asks for the cache lines from p up to p+bytes, for writing, and does not wait for them.
//
//go:noescape
func prefetch(p unsafe.Pointer, bytes uintptr)
