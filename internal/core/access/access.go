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

const (
	plain = iota + 1
	opaque
	release
	volatile
)

type (
	// Plain loads and stores like an ordinary variable.
	Plain struct{ Plain [plain]byte }
	// Opaque performs every load and store, in no promised order.
	Opaque struct{ Opaque [opaque]byte }
	// Release pairs release stores with acquire loads.
	Release struct{ Release [release]byte }
	// Volatile is sequentially consistent, as sync/atomic is.
	Volatile struct{ Volatile [volatile]byte }
)

// A Mode is a way to load and store.
type Mode interface {
	Plain | Opaque | Release | Volatile
}

// Store writes v to c in mode M.
func Store[M Mode](c *varhandle.Uint64, v uint64) {
	switch unsafe.Sizeof(*new(M)) {
	case plain:
		c.StorePlain(v)
	case opaque:
		c.StoreOpaque(v)
	case release:
		c.StoreRelease(v)
	default:
		c.Store(v)
	}
}

// Load reads c in mode M.
func Load[M Mode](c *varhandle.Uint64) uint64 {
	switch unsafe.Sizeof(*new(M)) {
	case plain:
		return c.LoadPlain()
	case opaque:
		return c.LoadOpaque()
	case release:
		return c.LoadAcquire()
	default:
		return c.Load()
	}
}
