package refcore

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	shards = 32

	// A shard is rehashed when its claimed slots reach maxLoad for each bucket, into an array that is
	// half that full. At that load one key in thirty is in an overflow bucket.
	maxLoad = 4.5
)

// A table is one shard's array of buckets. It takes any number of readers, and the writer that holds the shard's lock.
type table[K comparable, V any] struct {
	buckets []bucket
	*shard[K, V]
}

// A shard outlasts its tables. It has a cache line to itself, which readers never touch.
type shard[K comparable, V any] struct {
	mu      sync.Mutex
	count   atomic.Int64 // of entries, dead ones included
	claims  int          // of slots since the last rehash, whether or not they are still in use
	flights flights[K, V]
	_       [32]byte
}

func capacity(buckets int) int   { return int(float64(buckets) * maxLoad) }
func bucketsFor(entries int) int { return int(float64(entries)*2/maxLoad) + 1 }

// home scales 32 bits of the hash to the number of buckets, which need not be a power of two.
func (t *table[K, V]) home(hash uint64) *bucket {
	i := uint64(uint32(hash)) * uint64(len(t.buckets)) >> 32
	return (*bucket)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.buckets)), uintptr(i)*unsafe.Sizeof(bucket{})))
}

// find returns k's place and its ref, which is zero in a tombstone. The bucket is nil if k has no slot.
func (c *Contents[K, V]) find(t *table[K, V], k K, hash uint64) (*bucket, int, ref) {
	if t == nil {
		return nil, 0, ref{}
	}
	for b := t.home(hash); b != nil; b = b.next() {
		for set := matches(b.tags.Load(), tagOf(hash)); set != 0; set &= set - 1 {
			i := first(set)
			if s := b.slot(i); !c.boxed() {
				if s.inlineKey() == wordOf(k) {
					return b, i, s.loadRef()
				}
			} else if box := s.loadBox(); box != nil && *(*K)(box) == k {
				if r := s.loadRef(); s.loadBox() == box {
					return b, i, r
				}
			}
		}
	}
	return nil, 0, ref{}
}

// keyIn returns a slot's key, or false if a writer has just cleared it.
func (c *Contents[K, V]) keyIn(s *slot) (k K, ok bool) {
	if !c.boxed() {
		return keyOf[K](s.inlineKey()), true
	}
	if box := s.loadBox(); box != nil {
		return *(*K)(box), true
	}
	return k, false
}

func (c *Contents[K, V]) tableOf(hash uint64) *atomic.Pointer[table[K, V]] {
	return &c.tables[hash%shards]
}

// lock locks the hash's shard, which it makes at its first use, and returns the shard's table.
func (c *Contents[K, V]) lock(hash uint64) *table[K, V] {
	cell := c.tableOf(hash)
	if cell.Load() == nil {
		cell.CompareAndSwap(nil, &table[K, V]{newBuckets(1, c.boxed()), new(shard[K, V])})
	}
	cell.Load().mu.Lock()
	return cell.Load()
}

// The methods below need the shard's lock.

// insert adds a key that has no slot. The ref goes in last, so that the entry appears to
// every reader at once, even to one that matched the tag of the slot's last key.
func (c *Contents[K, V]) insert(t *table[K, V], k K, hash uint64, r ref) {
	if t.claims >= capacity(len(t.buckets)) {
		c.purge(t)
		t = c.rehash(t)
		c.tableOf(hash).Store(t)
	}
	b, i := t.home(hash).free(c.boxed())
	if s := b.slot(i); c.boxed() {
		atomic.StorePointer(s.box(), unsafe.Pointer(new(k)))
	} else {
		s.key = wordOf(k)
	}
	b.tags.Or(tagOf(hash) << (8 * i))
	b.slot(i).swapRef(r)
	t.claims++
}

// remove clears a slot that has a ref.
func (c *Contents[K, V]) remove(t *table[K, V], b *bucket, i int) {
	c.retire(b.slot(i).swapRef(ref{}))
	if c.boxed() {
		atomic.StorePointer(b.slot(i).box(), nil)
		b.tags.And(^(0xff << (8 * i)))
	}
	t.count.Add(-1)
}

// purge removes the entries whose values have been collected.
func (c *Contents[K, V]) purge(t *table[K, V]) {
	for home := range t.buckets {
		for b, i := range t.buckets[home].entries {
			if b.slot(i).loadRef().dead() {
				c.remove(t, b, i)
			}
		}
	}
}

// rehash returns a copy of t that fits its entries. No reader can see the copy yet, so plain stores fill it.
func (c *Contents[K, V]) rehash(t *table[K, V]) *table[K, V] {
	t.claims = int(t.count.Load())
	next := &table[K, V]{newBuckets(bucketsFor(t.claims), c.boxed()), t.shard}
	for home := range t.buckets {
		for b, i := range t.buckets[home].entries {
			from := b.slot(i)
			k, _ := c.keyIn(from)
			hash := c.hash(k)
			b, i := next.home(hash).free(c.boxed())
			if to := b.slot(i); c.boxed() {
				*to.box(), to.ref = *from.box(), from.ref
			} else {
				*to = *from
			}
			*(*uint64)(unsafe.Pointer(&b.tags)) |= tagOf(hash) << (8 * i)
		}
	}
	return next
}

// shrink rehashes the table in cell if it is mostly empty.
func (c *Contents[K, V]) shrink(cell *atomic.Pointer[table[K, V]]) {
	if t := cell.Load(); 4*bucketsFor(int(t.count.Load())) <= len(t.buckets) {
		cell.Store(c.rehash(t))
	}
}
