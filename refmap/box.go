package refmap

import (
	"reflect"
	"unsafe"
)

// tinyBlock is the size of the blocks into which the runtime packs smaller allocations that have no
// pointers. A block lives as long as any part of it. A key is often made just before its value, so
// a map that held such a part of the key would keep the value alive for ever. A box therefore has
// copies of those parts, each with a block to itself.
const tinyBlock = 16

// A shortBox is the box of a string of up to 16 bytes. It holds them too, so that Load has one pointer fewer to follow.
type shortBox struct {
	key  string
	text [tinyBlock]byte
}

// newBox returns a pointer to a copy of k.
func (h *hasher[K]) newBox(k K) unsafe.Pointer {
	if unsafe.Sizeof(k) == unsafe.Sizeof("") && h.kind == stringKey {
		s := *(*string)(unsafe.Pointer(&k))
		if len(s) > tinyBlock {
			return unsafe.Pointer(new(s))
		}
		box := new(shortBox)
		box.key = unsafe.String(&box.text[0], copy(box.text[:], s))
		return unsafe.Pointer(box)
	}
	var box *K
	if unsafe.Sizeof(k) < tinyBlock {
		box = &new(struct {
			key K
			_   [tinyBlock - 1]byte
		}).key
	} else {
		box = new(K)
	}
	*box = k
	ownParts(reflect.ValueOf(box).Elem())
	return unsafe.Pointer(box)
}

func ownString(s string) string {
	if len(s) >= tinyBlock {
		return s
	}
	block := new([tinyBlock]byte)
	return unsafe.String(&block[0], copy(block[:], s))
}

// ownParts replaces the tiny allocations that an addressable key refers to. Pointers stay, since they compare by address.
func ownParts(v reflect.Value) {
	at := v.Addr().UnsafePointer()
	switch v.Kind() {
	case reflect.String:
		*(*string)(at) = ownString(v.String())
	case reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // the iterator would allocate on every store
			ownParts(v.Field(i))
		}
	case reflect.Array:
		if hasPointers(v.Type()) {
			for i := range v.Len() {
				ownParts(v.Index(i))
			}
		}
	case reflect.Interface:
		if v.IsNil() {
			return
		}
		v = reflect.NewAt(v.Type(), at).Elem() // which may be set, although its field is not exported
		switch t := v.Elem().Type(); {
		case hasPointers(t):
			own := reflect.New(t).Elem()
			own.Set(v.Elem())
			ownParts(own)
			v.Set(own)
		case t.Size() < tinyBlock: // Set would make a tiny allocation of its own, so this writes the interface's second word
			block := unsafe.Pointer(new([tinyBlock]byte))
			reflect.NewAt(t, block).Elem().Set(v.Elem())
			(*[2]unsafe.Pointer)(at)[1] = block
		}
	}
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if hasPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
