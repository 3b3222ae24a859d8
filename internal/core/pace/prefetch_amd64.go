//go:build !purego

package pace

import "unsafe"

// Prefetch asks for the cache lines from p up to p+bytes, for writing, and does not wait for them.
//
//go:noescape
func Prefetch(p unsafe.Pointer, bytes uintptr)

// Expect is a turn of a loop that waits for another core to write p and then an index. It pauses, so that
// the writer keeps the index's line until its stores are through. Then it asks for p's line, so that
// this travels beside the index's line and not after it.
//
//go:noescape
func Expect(p unsafe.Pointer)
