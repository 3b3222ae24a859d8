package store

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle"
)

// A holder is the object whose field a handle writes.
type holder struct {
	_     uint64 // so that the field has an offset, as it does behind a Java object header
	field varhandle.Uint64
}

// A handle is a VarHandle that the compiler cannot see through. Like Java's, it checks
// the type of the holder on each call.
type handle[V uint64 | int32] interface {
	set(object any, v V)
}

// A field is the offset of a field, known only when the program runs.
type field struct{ offset uintptr }

func (f *field) in(object any) *varhandle.Uint64 {
	return (*varhandle.Uint64)(unsafe.Add(unsafe.Pointer(object.(*holder)), f.offset))
}

// One generic handle would put a wrapper, and so a second call, behind the interface.
type (
	volatileHandle struct{ field }
	releaseHandle  struct{ field }
)

//go:noinline
func (h *volatileHandle) set(object any, v uint64) { h.in(object).Store(v) }

//go:noinline
func (h *releaseHandle) set(object any, v uint64) { h.in(object).StoreRelease(v) }

// A adapter converts an argument of the wrong type and passes it on, as the handle that
// Java's asType builds does.
type adapter struct {
	convert func(int32) uint64
	target  handle[uint64]
}

//go:noinline
func (a *adapter) set(object any, v int32) { a.target.set(object, a.convert(v)) }

func intToLong(v int32) uint64 { return uint64(v) }

// openDispatch sets up one way to reach the store: direct, handle or adapter.
func openDispatch[M access.Mode](call string, h handle[uint64]) func() lab.Workload {
	return func() lab.Workload {
		object, adapted := new(holder), &adapter{intToLong, h}
		steps := map[string]func(n int){
			"direct":  func(n int) { storeRepeatedly[M](&object.field, n) },
			"handle":  func(n int) { storeThrough(h, object, n) },
			"adapter": func(n int) { storeThrough[int32](adapted, object, n) },
		}
		return lab.Workload{Step: steps[call], Check: func(int) { check(&object.field) }}
	}
}

//go:noinline
func storeRepeatedly[M access.Mode](c *varhandle.Uint64, n int) {
	for range n {
		access.Store[M](c, value)
	}
}

//go:noinline
func storeThrough[V uint64 | int32](h handle[V], object any, n int) {
	for range n {
		h.set(object, value)
	}
}
