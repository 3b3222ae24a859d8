//go:build !purego

package refmap

import "hash/maphash"

// hashComparable hashes any key. Like a built-in map, it panics on an unhashable value in an interface.
func hashComparable[K comparable](seed maphash.Seed, k K) uint64 { return maphash.Comparable(seed, k) }
