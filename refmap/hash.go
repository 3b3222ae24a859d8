package refmap

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/refcore"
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
	otherKey keyKind = iota
	integerKey
	stringKey
)

func newHasher[K comparable]() hasher[K] {
	h := hasher[K]{secrets: [2]uint64{rand.Uint64(), rand.Uint64()}, seed: maphash.MakeSeed()}
	switch reflect.TypeFor[K]().Kind() {
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		h.kind = integerKey
	case reflect.String:
		h.kind = stringKey
	}
	return h
}

// hash panics on an unhashable key, so it comes before any lock.
// The sizes are constants in each instantiation, which keeps only the branches that can apply.
func (h *hasher[K]) hash(k K) uint64 {
	switch p := unsafe.Pointer(&k); {
	case unsafe.Sizeof(k) == 8 && h.kind == integerKey:
		return mix(*(*uint64)(p), *(*uint64)(p), &h.secrets)
	case unsafe.Sizeof(k) == 4 && h.kind == integerKey:
		return mix(uint64(*(*uint32)(p)), uint64(*(*uint32)(p)), &h.secrets)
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
	return refcore.Hash(h.seed, k)
}

// mix is two folded multiplications, the scheme of Wang Yi's wyhash.
func mix(a, b uint64, secrets *[2]uint64) uint64 {
	hi, lo := bits.Mul64(a^secrets[0], b^secrets[1])
	hi, lo = bits.Mul64(hi^lo, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

var checkSeed = maphash.MakeSeed()

// checkHashable makes an empty map panic on the same keys as a full one.
func checkHashable[K comparable](k K) { refcore.Hash(checkSeed, k) }
