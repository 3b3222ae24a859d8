//go:build !amd64 || purego

package spsc

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
