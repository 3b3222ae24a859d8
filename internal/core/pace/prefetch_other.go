//go:build !amd64 || purego

package pace

import "unsafe"

// Prefetch does nothing here.
func Prefetch(unsafe.Pointer, uintptr) {}

// Expect does nothing here.
func Expect(unsafe.Pointer) {}
