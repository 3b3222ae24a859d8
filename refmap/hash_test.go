package refmap

import (
	"fmt"
	"strconv"
	"testing"
)

const manyKeys = 4096

func filled[K comparable](key func(int) K) *Map[K, value] {
	m := newMap[K](false)
	for i := range manyKeys {
		m.write(key(i), &immortal, nil)
	}
	return m
}

var immortal value

// meanDistance returns how many slots a load passes before it reaches its own. Random hashes give under 0.5.
func meanDistance[K comparable](m *Map[K, value]) float64 {
	c, sum := m.contents.Load(), uintptr(0)
	for shard := range c.tables {
		for t, i := c.tables[shard].Load(), uintptr(0); t != nil && i < t.n; i++ {
			if r := t.at(i).loadRef(); r != free && r != tombstone {
				sum += (i + t.n - t.home(t.at(i).hash)) % t.n
			}
		}
	}
	return float64(sum) / float64(c.count())
}

// A rehash and the inserts that follow it allow a mean distance of about 2.
func wantSpread[K comparable](t *testing.T, name string, m *Map[K, value]) {
	t.Helper()
	if got := meanDistance(m); got > 2.5 {
		t.Errorf("%s: the mean distance from home is %.1f slots", name, got)
	}
}

func TestConsecutiveIntegersAreAtHome(t *testing.T) {
	if got := meanDistance(filled(func(i int) int { return 1000 + i })); got > 0.05 {
		t.Errorf("the mean distance from home is %.2f slots", got)
	}
}

func TestPatternedKeysSpread(t *testing.T) {
	for shift := range 52 {
		wantSpread(t, fmt.Sprint("int64 << ", shift), filled(func(i int) int64 { return int64(i) << shift }))
	}
	wantSpread(t, "strings", filled(strconv.Itoa))
	wantSpread(t, "uint32", filled(func(i int) uint32 { return uint32(i) << 20 }))
}

func TestKeysChosenToCrowdSpread(t *testing.T) {
	// Their hashes are 0, 1, 2..., which all have the first slot of the first shard for their home.
	wantSpread(t, "multiples of the inverse", filled(func(i int) uint64 { return uint64(i) * goldenInverse }))
}

func TestShrinkingSpreadsTheKeysThatAreLeft(t *testing.T) {
	m := filled(func(i int) int { return i })
	for k := range m.All() {
		if hashInteger(k)<<shardBits>>61 != 0 { // leaves the first eighth of each array
			m.write(k, nil, nil)
		}
	}
	if n := slotCount(m.contents.Load()); n > manyKeys*3/2 {
		t.Fatalf("%d slots are left", n)
	}
	wantSpread(t, "neighbours", m)
}

func TestEveryByteOfAStringCounts(t *testing.T) {
	h, seen := newHasher[string](), map[uint64]string{}
	for length := range 140 {
		for at := range length + 1 {
			b := make([]byte, length+1)
			b[at] = 1
			s := string(b[:length])
			if other, ok := seen[h.hash(s)]; ok {
				t.Fatalf("%q and %q have one hash", s, other)
			}
			seen[h.hash(s)] = s
		}
	}
}
