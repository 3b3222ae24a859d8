package refmap

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A hasher hashes one map's keys. The commonest keys have short cuts, since maphash makes three calls for each.
type hasher[K comparable] struct {
	kind keyKind
	secrets
}

// secrets differ from map to map, so that nobody can prepare keys with one hash.
type secrets struct {
	words [3]secret
	seed  maphash.Seed
}

type secret struct{ head, tail uint64 }

type keyKind uint8

const (
	otherKey   keyKind = iota
	integerKey         // of 32 or 64 bits
	stringKey
)

func newHasher[K comparable]() hasher[K] {
	h := hasher[K]{secrets: secrets{seed: maphash.MakeSeed()}}
	for i := range h.words {
		h.words[i] = secret{rand.Uint64(), rand.Uint64()}
	}
	switch t := reflect.TypeFor[K](); {
	case t.Kind() >= reflect.Int && t.Kind() <= reflect.Uintptr && t.Size() >= 4:
		h.kind = integerKey
	case t.Kind() == reflect.String:
		h.kind = stringKey
	}
	return h
}

// boxed reports whether a slot points to its key, which only an integer can do without.
func (h *hasher[K]) boxed() bool { return unsafe.Sizeof(*new(K)) > 8 || h.kind != integerKey }

const (
	// golden is 2⁶⁴ divided by the golden ratio. Its multiples spread most
	// evenly (Fibonacci hashing), so consecutive integers do not collide.
	golden        = 0x9e3779b97f4a7c15
	goldenInverse = 0xf1de83e19937733d // modulo 2⁶⁴
)

func hashInteger[K comparable](k K) uint64 {
	if unsafe.Sizeof(k) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&k))) * golden
	}
	return *(*uint64)(unsafe.Pointer(&k)) * golden
}

// integerOf undoes hashInteger.
func integerOf[K comparable](hash uint64) (k K) {
	if unsafe.Sizeof(k) == 4 {
		*(*uint32)(unsafe.Pointer(&k)) = uint32(hash * goldenInverse)
	} else {
		*(*uint64)(unsafe.Pointer(&k)) = hash * goldenInverse
	}
	return k
}

// firstMultiplier is the multiplier with which a shard's slots start. The top bits of a hash choose the shard.
// An integer's next bits are evenly spread already, so they are shifted up. Other hashes gain from a stir.
func (h *hasher[K]) firstMultiplier() uint64 {
	if h.boxed() {
		return golden
	}
	return 1 << shardBits
}

// hash panics on an unhashable key, so it comes before any lock.
// The sizes are constants in each instantiation, which keeps only the branches that can apply.
func (h *hasher[K]) hash(k K) uint64 {
	if !h.boxed() {
		return hashInteger(k)
	}
	if unsafe.Sizeof(k) == unsafe.Sizeof("") && h.kind == stringKey {
		return h.hashString(*(*string)(unsafe.Pointer(&k)))
	}
	return hashComparable(h.seed, k)
}

func (x *secrets) hashString(s string) uint64 {
	switch {
	case isShort(s):
		return x.words[0].mix(ends(s)) + uint64(len(s))
	case isMedium(s):
		a, b, c := thirds(s)
		return x.words[0].fold(a) + x.words[1].fold(b) + x.words[2].fold(c) + uint64(len(s))
	}
	return maphash.String(x.seed, s)
}

func isMedium(s string) bool { return len(s) > 16 && len(s) <= 48 }

// thirds returns all the bytes of a medium string, in three parts that may overlap.
func thirds(s string) (a, b, c *[16]byte) {
	p, last := unsafe.Pointer(unsafe.StringData(s)), uintptr(len(s)-16)
	return (*[16]byte)(p), (*[16]byte)(unsafe.Add(p, last/2)), (*[16]byte)(unsafe.Add(p, last))
}

func isShort(s string) bool { return len(s) >= 4 && len(s) <= 16 }

// ends returns all the bytes of a short string, in two loads that may overlap.
func ends(s string) (head, tail uint64) {
	p := unsafe.Pointer(unsafe.StringData(s))
	if len(s) >= 8 {
		return binary.LittleEndian.Uint64((*[8]byte)(p)[:]), binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, len(s)-8))[:])
	}
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(p)[:])), uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(p, len(s)-4))[:]))
}

// mix is a folded multiplication, the scheme of Wang Yi's wyhash.
func (x *secret) mix(head, tail uint64) uint64 {
	hi, lo := bits.Mul64(head^x.head, tail^x.tail)
	return hi ^ lo
}

func (x *secret) fold(b *[16]byte) uint64 {
	return x.mix(binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:]))
}

var checkSeed = maphash.MakeSeed()

// checkHashable makes an empty map panic on the same keys as a full one.
func checkHashable[K comparable](k K) { hashComparable(checkSeed, k) }

// unequal reports whether k differs from itself, as NaN does, so that no look-up could find it.
func unequal[K comparable](k K) bool {
	return k != k //nolint:gocritic // the comparison is the test
}
