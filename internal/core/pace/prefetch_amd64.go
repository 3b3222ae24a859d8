//go:build !purego

package pace

import "unsafe"

// Prefetch asks for the cache lines from p up to p+bytes, for writing, and does not wait for them.
//
//go:noescape
func Prefetch(p unsafe.Pointer, bytes uintptr)
