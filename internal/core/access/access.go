// Package access turns varhandle's access modes into types, so that code is written once
// and compiled for each mode.
//
// A method called on a type parameter goes through a dictionary and is not inlined. So the
// modes differ in size instead: each gets its own compiled copy, in which unsafe.Sizeof is a
// constant and only one arm of a switch remains. The field names the mode in a disassembly.
package access

import (
	"unsafe"

	"github.com/fencebench/fencebench/varhandle"
)

// A Level is a mode as a constant, for code that cannot be generic. It is the size of the mode's type.
type Level = uintptr

// The levels, from the weakest to the strongest.
const (
	PlainLevel Level = iota + 1
	OpaqueLevel
	ReleaseLevel
	VolatileLevel
)

type (
	// Plain loads and stores like an ordinary variable.
	Plain struct{ Plain [PlainLevel]byte }
	// Opaque performs every load and store, in no promised order.
	Opaque struct{ Opaque [OpaqueLevel]byte }
	// Release pairs release stores with acquire loads.
	Release struct{ Release [ReleaseLevel]byte }
	// Volatile is sequentially consistent, as sync/atomic is.
	Volatile struct{ Volatile [VolatileLevel]byte }
)

// A Mode is a way to load and store.
type Mode interface {
	Plain | Opaque | Release | Volatile
}

// Store writes v to c in mode M.
func Store[M Mode](c *varhandle.Uint64, v uint64) {
	switch unsafe.Sizeof(*new(M)) {
	case PlainLevel:
		c.StorePlain(v)
	case OpaqueLevel:
		c.StoreOpaque(v)
	case ReleaseLevel:
		c.StoreRelease(v)
	default:
		c.Store(v)
	}
}

// Load reads c in mode M.
func Load[M Mode](c *varhandle.Uint64) uint64 {
	switch unsafe.Sizeof(*new(M)) {
	case PlainLevel:
		return c.LoadPlain()
	case OpaqueLevel:
		return c.LoadOpaque()
	case ReleaseLevel:
		return c.LoadAcquire()
	default:
		return c.Load()
	}
}
