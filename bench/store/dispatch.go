package store

import (
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// A storeHolder is the object whose field a handle writes.
type storeHolder struct {
	_     uint64 // so that the field has an offset, as it does behind a Java object header
	field varhandle.Uint64
}

// A storeHandle is a VarHandle that the compiler cannot see through. Like Java's, it checks
// the type of the holder on each call.
type storeHandle[V uint64 | int32] interface {
	set(holder any, v V)
}

// A storeField is the offset of a field, known only when the program runs.
type storeField struct{ offset uintptr }

func (f *storeField) in(holder any) *varhandle.Uint64 {
	return (*varhandle.Uint64)(unsafe.Add(unsafe.Pointer(holder.(*storeHolder)), f.offset))
}

// One generic handle would put a wrapper, and so a second call, behind the interface.
type (
	storeVolatileHandle struct{ storeField }
	storeReleaseHandle  struct{ storeField }
)

//go:noinline
func (h *storeVolatileHandle) set(holder any, v uint64) { h.in(holder).Store(v) }

//go:noinline
func (h *storeReleaseHandle) set(holder any, v uint64) { h.in(holder).StoreRelease(v) }

// A storeAdapter converts an argument of the wrong type and passes it on, as the handle that
// Java's asType builds does.
type storeAdapter struct {
	convert func(int32) uint64
	target  storeHandle[uint64]
}

//go:noinline
func (a *storeAdapter) set(holder any, v int32) { a.target.set(holder, a.convert(v)) }

func storeIntToLong(v int32) uint64 { return uint64(v) }

// storeDispatch returns the benchmark for one way to reach the store: direct, handle or adapter.
func storeDispatch[M access.Mode](call string, handle storeHandle[uint64]) func(*testing.B) {
	return func(b *testing.B) {
		holder := new(storeHolder)
		switch call {
		case "direct":
			storeRepeatedly[M](&holder.field, b.N)
		case "handle":
			storeThrough(handle, holder, b.N)
		case "adapter":
			storeThrough[int32](&storeAdapter{storeIntToLong, handle}, holder, b.N)
		}
		storeCheck(holder.field.Load())
	}
}

//go:noinline
func storeRepeatedly[M access.Mode](c *varhandle.Uint64, n int) {
	for range n {
		access.Store[M](c, storeValue)
	}
}

//go:noinline
func storeThrough[V uint64 | int32](h storeHandle[V], holder any, n int) {
	for range n {
		h.set(holder, storeValue)
	}
}
