//go:build go1.21

// This file is added to each package that is changed. The engine has the bodies.
package added

import _fenceunsafe "unsafe"

var _ _fenceunsafe.Pointer

//go:linkname _fenceLoop fencebench.loop
//go:noescape
func _fenceLoop(mark *[8]uint64, locals uint64) int

//go:linkname _fenceLocal fencebench.local
//go:noescape
func _fenceLocal(sum uint64, variable any) uint64

//go:linkname _fenceReturn fencebench.returns
func _fenceReturn()

//go:linkname _fenceCleared fencebench.cleared
//go:noescape
func _fenceCleared(x any)

// The compiler does not instrument the built-in clear of a slice.
func _fenceClear[T any](x T) T {
	_fenceCleared(x)
	return x
}
