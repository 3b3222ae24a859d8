package varhandle

import "sync/atomic"

//go:generate go run ./internal/gen

// NativeRelease reports whether opaque and release stores are a single MOV.
// Where it is false they are sync/atomic stores.
func NativeRelease() bool { return native }

// FullFence keeps every load and store before it ahead of every load and store after it, like
// Java's VarHandle.fullFence. One fence can so serve several release stores. It does not make a
// plain access safe to race with a store.
//
// On x86-64 it is a locked addition to the goroutine's own stack, which is the JVM's choice too:
// no other core wants that cache line, and MFENCE is slower on most CPUs.
func FullFence() {
	var word atomic.Uint32
	word.Add(0)
}
