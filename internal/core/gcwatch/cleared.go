package gcwatch

import (
	"runtime"
	"sync/atomic"
	"unsafe"
	"weak"
)

// Cleared reports whether the runtime has cleared p, which must have been made from a pointer that
// is not nil. That happens soon after the collection that finds the value unreachable.
//
// Asking p.Value would keep the value alive if a collection were under way, and a purge that did so
// for every entry could keep a busy map's dead values for ever. So this reads the runtime's handle,
// the word to which a weak.Pointer points. Go does not promise that layout, hence handlesAreAddresses.
func Cleared[T any](p weak.Pointer[T]) bool {
	if handlesAreAddresses {
		return handleOf(p) == 0
	}
	return p.Value() == nil
}

func handleOf[T any](p weak.Pointer[T]) uintptr {
	return atomic.LoadUintptr(*(**uintptr)(unsafe.Pointer(&p)))
}

var handlesAreAddresses = func() bool {
	v := new(*byte)
	defer runtime.KeepAlive(v)
	return handleOf(weak.Make(v)) == uintptr(unsafe.Pointer(v))
}()
