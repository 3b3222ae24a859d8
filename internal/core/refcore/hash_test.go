package refcore

import (
	"fmt"
	"slices"
	"testing"
)

// wantSpread checks the bits that choose a bucket and those that make a tag. With random
// hashes, either bound would fail in fewer than one run in a billion.
func wantSpread[K comparable](t *testing.T, name string, key func(int) K) {
	t.Helper()
	h := newHasher[K]()
	var buckets [shards][32]int
	var tags [256]int
	bucket := 0
	for i := range 4096 {
		hash := h.hash(key(i))
		home := &buckets[hash%shards][uint32(hash)>>27]
		*home++
		bucket = max(bucket, *home)
		tags[tagOf(hash)]++
	}
	if tag := slices.Max(tags[:]); bucket > 28 || tag > 90 {
		t.Errorf("%s: %d keys share a bucket and %d a tag", name, bucket, tag)
	}
}

func TestPatternedKeysSpread(t *testing.T) {
	for shift := 0; shift < 52; shift += 3 {
		wantSpread(t, fmt.Sprint("int64 << ", shift), func(i int) int64 { return int64(i) << shift })
	}
	wantSpread(t, "uint32", func(i int) uint32 { return uint32(i) << 20 })
	// Every byte of every length must count.
	for length := 2; length <= 18; length++ {
		for at := range length - 1 {
			wantSpread(t, fmt.Sprintf("bytes %d and %d of %d", at, at+1, length), func(i int) string {
				b := make([]byte, length)
				b[at], b[at+1] = byte(i%64), byte(i/64)
				return string(b)
			})
		}
	}
}
