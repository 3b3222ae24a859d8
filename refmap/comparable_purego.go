//go:build purego

package refmap

import (
	"hash/maphash"
	"reflect"
)

// hashComparable hashes any key. Like a built-in map, it panics on an unhashable value in an interface.
// Under this tag, Go 1.26's maphash also panics on a nil interface, which is a valid key; those hash to 0.
func hashComparable[K comparable](seed maphash.Seed, k K) uint64 {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *reflect.ValueError:
			_ = map[K]bool{}[k] // panics if the rest of the key is unhashable
		default:
			panic(r)
		}
	}()
	return maphash.Comparable(seed, k)
}
