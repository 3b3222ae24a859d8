// This file is added to package internal/runtime/maps.
package added

import (
	"internal/abi"
	"unsafe"
)

// To the search for races, a map is its first word.
func _fenceRead(m *Map) {
	if m != nil {
		_fenceAccess(unsafe.Pointer(m), 8, false)
	}
}

func _fenceWrite(typ *abi.MapType, m *Map) {
	if m != nil && _fenceOn() {
		_fenceMapWrite(unsafe.Pointer(m), unsafe.Sizeof(*m), unsafe.Pointer(typ))
	}
}

//go:linkname _fenceClone
func _fenceClone(typ *abi.MapType, m *Map) *Map { return m.Clone(typ) }
