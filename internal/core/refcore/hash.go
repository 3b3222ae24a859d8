//go:build !purego

package refcore

import "hash/maphash"

// Hash hashes any key. Like a built-in map, it panics on an unhashable value in an interface.
func Hash[K comparable](seed maphash.Seed, k K) uint64 { return maphash.Comparable(seed, k) }
