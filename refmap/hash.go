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
	head, tail uint64
	seed       maphash.Seed
}

type keyKind uint8

const (
	otherKey   keyKind = iota
	integerKey         // of 32 or 64 bits
	stringKey
)

func newHasher[K comparable]() hasher[K] {
	h := hasher[K]{secrets: secrets{rand.Uint64(), rand.Uint64(), maphash.MakeSeed()}}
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
	if len(s) < 4 || len(s) > 128 {
		return maphash.String(x.seed, s)
	}
	var state uint64
	for rest := s; len(rest) > 16; rest = rest[16:] {
		head, tail := ends(rest[:16])
		state = x.mix(head, tail^state)
	}
	head, tail := ends(s[max(len(s)-16, 0):])
	return x.mix(head, tail^state) + uint64(len(s))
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
func (x *secrets) mix(head, tail uint64) uint64 {
	hi, lo := bits.Mul64(head^x.head, tail^x.tail)
	return hi ^ lo
}

var checkSeed = maphash.MakeSeed()

// checkHashable makes an empty map panic on the same keys as a full one.
func checkHashable[K comparable](k K) { hashComparable(checkSeed, k) }

// unequal reports whether k differs from itself, as NaN does, so that no look-up could find it.
func unequal[K comparable](k K) bool {
	return k != k //nolint:gocritic // the comparison is the test
}
