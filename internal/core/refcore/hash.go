package refcore

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A hasher hashes one map's keys, with secrets of its own so that collisions cannot be
// prepared. The commonest keys have short cuts, since maphash makes three calls for each.
type hasher[K comparable] struct {
	kind    keyKind
	secrets [2]uint64
	seed    maphash.Seed
}

type keyKind uint8

const (
	otherKey   keyKind = iota
	integerKey         // of 32 bits or one word
	stringKey
)

func newHasher[K comparable]() hasher[K] {
	h := hasher[K]{secrets: [2]uint64{rand.Uint64(), rand.Uint64()}, seed: maphash.MakeSeed()}
	switch t := reflect.TypeFor[K](); {
	case t.Kind() >= reflect.Int && t.Kind() <= reflect.Uintptr && t.Size() >= 4 && t.Size() <= unsafe.Sizeof(uintptr(0)):
		h.kind = integerKey
	case t.Kind() == reflect.String:
		h.kind = stringKey
	}
	return h
}

// boxed reports whether a slot points to its key, or holds the key's wordOf.
func (h *hasher[K]) boxed() bool {
	return unsafe.Sizeof(*new(K)) > unsafe.Sizeof(uintptr(0)) || h.kind != integerKey
}

// wordOf and keyOf convert an integer key.
func wordOf[K comparable](k K) uintptr {
	if unsafe.Sizeof(k) == 4 {
		return uintptr(*(*uint32)(unsafe.Pointer(&k)))
	}
	return *(*uintptr)(unsafe.Pointer(&k))
}

func keyOf[K comparable](word uintptr) (k K) {
	if unsafe.Sizeof(k) == 4 {
		*(*uint32)(unsafe.Pointer(&k)) = uint32(word)
	} else {
		*(*uintptr)(unsafe.Pointer(&k)) = word
	}
	return k
}

// hash panics on an unhashable key, so it comes before any lock.
// The sizes are constants in each instantiation, which keeps only the branches that can apply.
func (h *hasher[K]) hash(k K) uint64 {
	switch p := unsafe.Pointer(&k); {
	case !h.boxed():
		return mix(uint64(wordOf(k)), uint64(wordOf(k)), &h.secrets)
	case unsafe.Sizeof(k) == unsafe.Sizeof("") && h.kind == stringKey:
		s := *(*string)(p) // two loads, which may overlap, cover a short one
		switch b, n := unsafe.Slice(unsafe.StringData(s), len(s)), uint64(len(s)); {
		case n > 16 || n < 4:
			return maphash.String(h.seed, s)
		case n >= 8:
			return mix(binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:]), &h.secrets) + n
		default:
			return mix(uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:])), &h.secrets) + n
		}
	}
	return hashComparable(h.seed, k)
}

// mix is two folded multiplications, the scheme of Wang Yi's wyhash.
func mix(a, b uint64, secrets *[2]uint64) uint64 {
	hi, lo := bits.Mul64(a^secrets[0], b^secrets[1])
	hi, lo = bits.Mul64(hi^lo, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

var checkSeed = maphash.MakeSeed()

// checkHashable makes an empty map panic on the same keys as a full one.
func checkHashable[K comparable](k K) { hashComparable(checkSeed, k) }

// unequal reports whether k differs from itself, as NaN does, so that no look-up could find it.
func unequal[K comparable](k K) bool {
	return k != k //nolint:gocritic // the comparison is the test
}
