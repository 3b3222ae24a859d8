package refmap

import (
	"hash/maphash"
	"unsafe"
)

// Load returns k's value and true, or nil and false if k has none or its value
// has been collected. It takes no lock and does not allocate.
func (m *Map[K, V]) Load(k K) (*V, bool) {
	// The compiler inlines none of the general code, and calls would be much of a load's cost. So the probe
	// is written out here for each kind of key, and only the rare outcomes are left to loadSlowly.
	c := m.contents.Load()
	if c == nil {
		return m.loadSlowly(k)
	}
	var r ref
	if unsafe.Sizeof(k) <= 8 && c.kind == integerKey {
		hash := hashInteger(k)
		t := c.tableOf(hash).Load()
		if t == nil {
			return nil, false
		}
		for i := t.home(hash); ; i = t.after(i) {
			s := (*slot)(unsafe.Add(t.first, i*inlineStride))
			if r = s.loadRef(); r.word == nil {
				return nil, false
			}
			if s.hash == hash {
				break
			}
		}
	} else {
		var hash, head, tail uint64
		text, short, medium := (*string)(unsafe.Pointer(&k)), false, false
		switch isString := unsafe.Sizeof(k) == unsafe.Sizeof("") && c.kind == stringKey; {
		case isString && isShort(*text):
			short = true
			head, tail = ends(*text)
			hash = c.words[0].mix(head, tail) + uint64(len(*text))
		case isString && isMedium(*text):
			medium = true
			x, y, z := thirds(*text)
			hash = c.words[0].fold(x) + c.words[1].fold(y) + c.words[2].fold(z) + uint64(len(*text))
		case isString:
			hash = maphash.String(c.seed, *text)
		case c.maxAge == 0:
			hash = hashComparable(c.seed, k)
		default:
			return m.loadSlowly(k)
		}
		t := c.tableOf(hash).Load()
		if t == nil {
			return nil, false
		}
		var s *slot
		for i := t.home(hash); ; i = t.after(i) {
			if s = (*slot)(unsafe.Add(t.first, i*boxedStride)); s.loadRef().word == nil {
				return nil, false
			}
			if s.hash == hash {
				break
			}
		}
		box := s.loadBox()
		if r = s.loadRef(); box == nil || s.loadBox() != box {
			return m.loadSlowly(k)
		}
		switch {
		case short:
			if len(*(*string)(box)) != len(*text) {
				return m.loadSlowly(k)
			}
			if first, last := ends(unsafe.String(&(*shortBox)(box).text[0], len(*text))); first != head || last != tail {
				return m.loadSlowly(k)
			}
		case medium:
			if len(*(*string)(box)) != len(*text) {
				return m.loadSlowly(k)
			}
			a, b, c := thirds(*(*string)(box))
			if x, y, z := thirds(*text); *a != *x || *b != *y || *c != *z {
				return m.loadSlowly(k)
			}
		case *(*K)(box) != k:
			return m.loadSlowly(k)
		}
	}
	if !r.isPin() {
		if v := r.weak().Value(); v != nil {
			return (*V)(unsafe.Pointer(v)), true
		}
	} else if v := r.pin().value.Load(); v != nil {
		if c.keeper != nil {
			c.keeper.touch(r.pin(), v)
		}
		return valueOf[V](r, v), true
	}
	return m.loadSlowly(k)
}

func (m *Map[K, V]) loadSlowly(k K) (*V, bool) {
	c := m.contents.Load()
	if c.isBlank() {
		checkHashable(k)
		return nil, false
	}
	v := c.load(k, c.hash(k))
	return v, v != nil
}

// A map's code is compiled in the package that uses it, where the compiler can inline only those of
// its helpers that were inlined here too. Without these two uses, a load takes twice as long.
var _, _ = (*Map[int, byte]).Load, (*Map[string, byte]).Load
