package segmap

import (
	"sync"
	"sync/atomic"
	"weak"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
	"github.com/fencebench/fencebench/varhandle"
)

// A segment is a chained hash table. Its writers hold lock; its readers hold nothing.
type segment[K comparable, V any] struct {
	count      varhandle.Uint64
	references varhandle.Pointer[table[K, V]]
	lock       *sync.Mutex
	manager    *manager
}

// A manager stands for Spring's ReferenceManager, and its queue for Java's ReferenceQueue.
// Go's collector queues nothing, so the queue only tells the segment when to look for dead entries.
type manager struct{ queue *queue }

type queue struct {
	listening *sync.Once
	listener  gcwatch.Listener
}

func newManager() *manager { return &manager{&queue{listening: new(sync.Once)}} }

// A reference is one link of a chain. It never changes, so a reader's chain is a snapshot.
type reference[K comparable, V any] struct {
	key   K
	hash  uint64
	value weak.Pointer[V]
	next  *reference[K, V]
}

type table[K comparable, V any] struct {
	buckets []atomic.Pointer[reference[K, V]]
	only    [1]atomic.Pointer[reference[K, V]] // makes the first table one object, as a Java array is
}

func newTable[K comparable, V any](buckets int) *table[K, V] {
	t := new(table[K, V])
	t.buckets = t.only[:]
	if buckets > 1 {
		t.buckets = make([]atomic.Pointer[reference[K, V]], buckets)
	}
	return t
}

func (t *table[K, V]) bucket(hash uint64) *atomic.Pointer[reference[K, V]] {
	return &t.buckets[hash&uint64(len(t.buckets)-1)]
}

func (t *table[K, V]) all(yield func(*reference[K, V]) bool) {
	for i := range t.buckets {
		for r := t.buckets[i].Load(); r != nil; r = r.next {
			if !yield(r) {
				return
			}
		}
	}
}

func (s *segment[K, V]) find(k K, hash uint64) *reference[K, V] {
	r := s.references.Load().bucket(hash).Load()
	for r != nil && r.key != k {
		r = r.next
	}
	return r
}

func (s *segment[K, V]) put(r reference[K, V]) {
	q := s.manager.queue
	q.listening.Do(func() { q.listener.Listen(s.purge) })
	s.lock.Lock()
	defer s.lock.Unlock()
	t := s.references.Load()
	bucket, old := t.bucket(r.hash), s.find(r.key, r.hash)
	r.next = without(bucket.Load(), old)
	bucket.Store(&r)
	// Spring's load factor is 3/4.
	if old == nil && s.count.Add(1) > uint64(max(len(t.buckets)*3/4, 1)) {
		s.restructure()
	}
}

// without returns the chain less one of its links, or all of it if that is nil.
func without[K comparable, V any](chain, link *reference[K, V]) *reference[K, V] {
	switch link {
	case nil:
		return chain
	case chain:
		return chain.next
	}
	head := *chain
	head.next = without(chain.next, link)
	return &head
}

// purge runs after a collection, where Spring waits for the next call that reaches the segment.
func (s *segment[K, V]) purge() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if uint64(s.live()) < s.count.Load() {
		s.restructure()
	}
}

func (s *segment[K, V]) live() (n int) {
	for r := range s.references.Load().all {
		if !gcwatch.Cleared(r.value) {
			n++
		}
	}
	return n
}

// restructure copies the live entries into a table that is at most two thirds full. It needs the lock.
func (s *segment[K, V]) restructure() {
	next, count := newTable[K, V](ceilPowerOfTwo(s.live()*3/2+1)), uint64(0)
	for r := range s.references.Load().all {
		if !gcwatch.Cleared(r.value) {
			link, bucket := *r, next.bucket(r.hash)
			link.next = bucket.Load()
			bucket.Store(&link)
			count++
		}
	}
	s.references.Store(next)
	s.count.Store(count)
}
