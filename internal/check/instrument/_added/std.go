// This file is added to varhandle and to each patched package of the standard library.
// The engine has the bodies.
package added

import "unsafe"

//go:linkname _fenceOn runtime._fenceModelled
func _fenceOn() bool

//go:linkname _fenceAccess runtime._fenceMemory
//go:noescape
func _fenceAccess(p unsafe.Pointer, size uintptr, write bool)

//go:linkname _fenceUnsupported fencebench.unsupported
func _fenceUnsupported(what string)

//go:linkname _fenceFatal fencebench.fatal
func _fenceFatal(message string)

//go:linkname _fenceFix fencebench.fix
func _fenceFix(input string)

//go:linkname _fenceAtomic fencebench.atomically
func _fenceAtomic(verb string, p unsafe.Pointer, size uintptr, a, b uint64) uint64

//go:linkname _fenceOrder fencebench.order
func _fenceOrder(opaque bool)

//go:linkname _fenceLock fencebench.lock
func _fenceLock(p unsafe.Pointer, shared, try bool) bool

//go:linkname _fenceUnlock fencebench.unlock
func _fenceUnlock(p unsafe.Pointer, shared bool)

//go:linkname _fenceAwaitReaders fencebench.awaitReaders
func _fenceAwaitReaders(p unsafe.Pointer)

//go:linkname _fenceGroupAdd fencebench.groupAdd
func _fenceGroupAdd(p unsafe.Pointer, delta int)

//go:linkname _fenceGroupWait fencebench.groupWait
func _fenceGroupWait(p unsafe.Pointer)

//go:linkname _fenceCondWait fencebench.condWait
func _fenceCondWait(p unsafe.Pointer, unlock func())

//go:linkname _fenceCondWake fencebench.condWake
func _fenceCondWake(p unsafe.Pointer, all bool)

//go:linkname _fencePoolPut fencebench.poolPut
func _fencePoolPut(p unsafe.Pointer, x any)

//go:linkname _fencePoolGet fencebench.poolGet
func _fencePoolGet(p unsafe.Pointer) any

//go:linkname _fenceMapWrite fencebench.mapWrite
//go:noescape
func _fenceMapWrite(m unsafe.Pointer, size uintptr, typ unsafe.Pointer)

//go:linkname _fenceSyscall fencebench.systemCall
func _fenceSyscall(trap, a1 uintptr)

//go:linkname _fenceRandom fencebench.random
func _fenceRandom() uint64
