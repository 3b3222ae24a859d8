// This file is added to package sync/atomic, in place of value.go, whose first Store takes several
// steps with preemption off. Here a Value is one pointer cell.
package added

import "unsafe"

type Value struct {
	box *any
	_   uintptr
}

func (v *Value) cell() *unsafe.Pointer { return (*unsafe.Pointer)(unsafe.Pointer(&v.box)) }

func _fenceUnbox(p unsafe.Pointer) any {
	if p == nil {
		return nil
	}
	return *(*any)(p)
}

func _fenceSameType(verb string, old, new any) {
	if new == nil {
		panic("sync/atomic: " + verb + " of nil value into Value")
	}
	if old != nil && *(*uintptr)(unsafe.Pointer(&old)) != *(*uintptr)(unsafe.Pointer(&new)) {
		panic("sync/atomic: " + verb + " of inconsistently typed value into Value")
	}
}

func (v *Value) Load() (val any) { return _fenceUnbox(LoadPointer(v.cell())) }

func (v *Value) Store(val any) { v.swap("store", val) }

func (v *Value) Swap(new any) (old any) { return v.swap("swap", new) }

func (v *Value) swap(verb string, new any) any {
	_fenceSameType(verb, nil, new)
	p := SwapPointer(v.cell(), unsafe.Pointer(&new))
	defer func() {
		if r := recover(); r != nil {
			StorePointer(v.cell(), p)
			panic(r)
		}
	}()
	_fenceSameType(verb, _fenceUnbox(p), new)
	return _fenceUnbox(p)
}

func (v *Value) CompareAndSwap(old, new any) (swapped bool) {
	_fenceSameType("compare and swap", old, new)
	p := LoadPointer(v.cell())
	_fenceSameType("compare and swap", _fenceUnbox(p), new)
	return _fenceUnbox(p) == old && CompareAndSwapPointer(v.cell(), p, unsafe.Pointer(&new))
}

func LoadPointer(addr *unsafe.Pointer) unsafe.Pointer {
	if _fenceOn() {
		return unsafe.Pointer(LoadUintptr((*uintptr)(unsafe.Pointer(addr))))
	}
	return _fenceNativeLoadPointer(addr)
}

// The wrappers of the other functions lie in files that may not import unsafe.
func _fenceAddress[T any](p *T) unsafe.Pointer { return unsafe.Pointer(p) }
func _fenceSize[T any](p *T) uintptr           { return unsafe.Sizeof(*p) }
