package segmap

import (
	"sync"
	"sync/atomic"

	"github.com/fencebench/fencebench/internal/core/refcore"
	"github.com/fencebench/fencebench/varhandle"
)

// A segment is a chained hash table. Its writers hold lock; its readers hold nothing.
type segment[K comparable, V any] struct {
	count      varhandle.Uint64
	references varhandle.Pointer[table[K, V]]
	lock       *sync.Mutex
	manager    *manager
	flights    refcore.Flights[K, V]
}

// A manager stands for Spring's ReferenceManager, and its queue for Java's ReferenceQueue.
type manager struct {
	watcher *refcore.Watcher // nil until the first store
	queue   *queue
}

// A queue holds the watches of dead values until their entries are purged.
type queue struct {
	lock *sync.Mutex
	dead []*refcore.Watch
}

func newManager() *manager { return &manager{queue: &queue{lock: new(sync.Mutex)}} }

func (q *queue) push(w *refcore.Watch) {
	q.lock.Lock()
	defer q.lock.Unlock()
	q.dead = append(q.dead, w)
}

func (q *queue) drain() []*refcore.Watch {
	q.lock.Lock()
	defer q.lock.Unlock()
	dead := q.dead
	q.dead = nil
	return dead
}

// A reference is one link of a chain. It never changes, so a reader's chain is a snapshot.
type reference[K comparable, V any] struct {
	key        K
	value      refcore.Ref[V]
	watch      *refcore.Watch
	generation uint64
	next       *reference[K, V]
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

func (t *table[K, V]) push(r reference[K, V]) {
	bucket := t.bucket(r.watch.Hash)
	r.next = bucket.Load()
	bucket.Store(&r)
}

func (s *segment[K, V]) find(k K, hash uint64) *reference[K, V] {
	r := s.references.Load().bucket(hash).Load()
	for r != nil && r.key != k {
		r = r.next
	}
	return r
}

// The methods below need the lock, except evict, which takes it.

func (s *segment[K, V]) put(k K, hash uint64, v *V, generation uint64) {
	if s.manager.watcher == nil {
		s.manager.watcher = refcore.NewWatcher(s, (*segment[K, V]).evict)
	}
	r := reference[K, V]{key: k, generation: generation}
	r.value, r.watch = refcore.Observe(s.manager.watcher, v, hash)
	if old := s.find(k, hash); old != nil {
		bucket := s.references.Load().bucket(hash)
		replacement := r
		replacement.next, _ = without(bucket.Load(), old.watch)
		bucket.Store(&replacement)
		old.watch.Stop()
	} else {
		s.references.Load().push(r)
		s.restructure(s.count.Add(1))
	}
	s.flights.Settle(k, v)
}

// without returns the chain less the link that w watches, and whether there was one.
func without[K comparable, V any](chain *reference[K, V], w *refcore.Watch) (*reference[K, V], bool) {
	if chain == nil {
		return nil, false
	}
	if chain.watch == w {
		return chain.next, true
	}
	rest, found := without(chain.next, w)
	if !found {
		return chain, false
	}
	head := *chain
	head.next = rest
	return &head, true
}

func (s *segment[K, V]) remove(w *refcore.Watch) {
	bucket := s.references.Load().bucket(w.Hash)
	if chain, found := without(bucket.Load(), w); found {
		bucket.Store(chain)
		w.Stop()
		s.restructure(s.count.Add(^uint64(0)))
	}
}

// evict purges at once, where Spring waits for the next call that reaches the segment.
func (s *segment[K, V]) evict(w *refcore.Watch) {
	s.manager.queue.push(w)
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, w := range s.manager.queue.drain() {
		s.remove(w)
	}
}

// restructure grows the table at Spring's load factor of 3/4, and also shrinks it.
func (s *segment[K, V]) restructure(count uint64) {
	old := s.references.Load()
	size := len(old.buckets)
	switch {
	case count > 1 && count*4 > uint64(size)*3:
		size *= 2
	case count < uint64(size)/8:
		size /= 4
	default:
		return
	}
	next := newTable[K, V](size)
	for i := range old.buckets {
		for r := old.buckets[i].Load(); r != nil; r = r.next {
			next.push(*r)
		}
	}
	s.references.Store(next)
}

func (s *segment[K, V]) clear() {
	s.references.Store(newTable[K, V](1))
	s.count.Store(0)
	s.flights.DetachAll()
	if s.manager.watcher != nil {
		s.manager.watcher.StopAll()
	}
}
