// Package refcore holds what a map of weak or soft values needs besides its table:
// notice of a value's death ([Watcher]), one computation a key ([Flights]) and
// soft references ([Keeper]). Packages refmap and segmap are built on it.
package refcore

import (
	"maps"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// A Ref is a weak pointer. It erases the type so that one registry can serve every map.
type Ref[V any] struct{ p weak.Pointer[byte] }

// Value returns the value, or nil once it is collected. A call during
// a collection keeps the value alive until the next one.
func (r Ref[V]) Value() *V { return (*V)(unsafe.Pointer(r.p.Value())) }

// An AtomicRef is a cell that holds a Ref. It relies on a weak.Pointer being one pointer.
type AtomicRef[V any] struct{ word unsafe.Pointer }

// This does not compile if a weak.Pointer has any other size.
var _ [unsafe.Sizeof(unsafe.Pointer(nil))]byte = [unsafe.Sizeof(weak.Pointer[byte]{})]byte{}

// Load reads the cell.
func (c *AtomicRef[V]) Load() Ref[V] {
	word := atomic.LoadPointer(&c.word)
	return *(*Ref[V])(unsafe.Pointer(&word))
}

// Store writes the cell.
func (c *AtomicRef[V]) Store(r Ref[V]) {
	atomic.StorePointer(&c.word, *(*unsafe.Pointer)(unsafe.Pointer(&r)))
}

// A Watch ties one entry of one map to its value's death. The runtime's cleanups
// reach it, so it must never reach a key, a value or the map.
type Watch struct {
	Hash uint64 // of the entry's key, by which the map finds the entry again

	watcher *Watcher
	subject subject
	links   [2]struct{ prev, next *Watch }
}

// Each Watch is on two lists.
const (
	ofValue   = iota // guarded by the stripe's lock
	ofWatcher        // guarded by the Watcher's lock
)

func (w *Watch) link(list int, head **Watch) {
	if next := *head; next != nil {
		w.links[list].next, next.links[list].prev = next, w
	}
	*head = w
}

// unlink does nothing if w has already left the list.
func (w *Watch) unlink(list int, head **Watch) {
	prev, next := w.links[list].prev, w.links[list].next
	if prev != nil {
		prev.links[list].next = next
	} else if *head == w {
		*head = next
	}
	if next != nil {
		next.links[list].prev = prev
	}
	w.links[list].prev, w.links[list].next = nil, nil
}

// A Watcher holds the watches of one map.
type Watcher struct {
	evict func(*Watch)
	mu    sync.Mutex
	head  *Watch
}

// NewWatcher returns a Watcher that calls evict, with no lock held, for each watch whose
// value has died. It does not keep owner alive, and stops every watch once owner is collected.
func NewWatcher[T any](owner *T, evict func(*T, *Watch)) *Watcher {
	weakOwner := weak.Make(owner)
	r := &Watcher{evict: func(w *Watch) {
		if owner := weakOwner.Value(); owner != nil {
			evict(owner, w)
		}
	}}
	runtime.AddCleanup(owner, (*Watcher).StopAll, r)
	return r
}

// Observe starts to watch v, which the caller must keep alive until evict can find the entry.
func Observe[V any](r *Watcher, v *V, hash uint64) (Ref[V], *Watch) {
	w := r.observe((*byte)(unsafe.Pointer(v)), hash)
	return Ref[V]{w.subject.value}, w
}

func (r *Watcher) observe(v *byte, hash uint64) *Watch {
	w := &Watch{Hash: hash, watcher: r}
	w.subject = subject{weak.Make(v), &registry[uintptr(unsafe.Pointer(v))/pageSize%stripes]}
	w.subject.stripe.add(w, v)
	r.mu.Lock()
	w.link(ofWatcher, &r.head)
	r.mu.Unlock()
	return w
}

// StopAll stops every watch.
func (r *Watcher) StopAll() {
	for {
		r.mu.Lock()
		w := r.head
		r.mu.Unlock()
		if w == nil {
			return
		}
		w.Stop()
	}
}

// Stop ends the watch, and may be called again. An eviction already under way still arrives.
func (w *Watch) Stop() {
	w.subject.stripe.remove(w)
	w.watcher.mu.Lock()
	w.unlink(ofWatcher, &w.watcher.head)
	w.watcher.mu.Unlock()
}

const (
	stripes  = 64
	pageSize = 8192 // values that die together, and are swept together, share a stripe
)

// registry gives a value one cleanup however many keys and maps hold it. The runtime keeps a
// span's cleanups in a linked list, so with one for each entry, stopping them would be quadratic.
var registry [stripes]stripe

type stripe struct {
	mu     sync.Mutex
	values map[weak.Pointer[byte]]watched
	peak   int      // the most that values has held
	_      [40]byte // fills a cache line
}

type watched struct {
	cleanup runtime.Cleanup
	head    *Watch
}

// A subject is a watched value and the stripe that knows it.
type subject struct {
	value  weak.Pointer[byte]
	stripe *stripe
}

func (s *stripe) add(w *Watch, v *byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, ok := s.values[w.subject.value]
	if !ok {
		record.cleanup = runtime.AddCleanup(v, subject.died, w.subject)
	}
	w.link(ofValue, &record.head)
	if s.values == nil {
		s.values = make(map[weak.Pointer[byte]]watched)
	}
	s.values[w.subject.value] = record
	s.peak = max(s.peak, len(s.values))
}

func (s *stripe) remove(w *Watch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, ok := s.values[w.subject.value]
	if !ok {
		return
	}
	w.unlink(ofValue, &record.head)
	if record.head != nil {
		s.values[w.subject.value] = record
		return
	}
	record.cleanup.Stop()
	s.forget(w.subject.value)
}

// forget removes a value's record. A built-in map never shrinks, so a sparse one is rebuilt.
func (s *stripe) forget(value weak.Pointer[byte]) {
	delete(s.values, value)
	if n := len(s.values); s.peak > 8 && n <= s.peak/8 {
		smaller := make(map[weak.Pointer[byte]]watched, n)
		maps.Copy(smaller, s.values)
		s.values, s.peak = smaller, n
	}
}

// died is a value's cleanup. Once the record is gone, nothing else touches the value's list.
func (d subject) died() {
	d.stripe.mu.Lock()
	head := d.stripe.values[d.value].head
	d.stripe.forget(d.value)
	d.stripe.mu.Unlock()
	for w := head; w != nil; w = w.links[ofValue].next {
		w.watcher.evict(w)
		w.Stop()
	}
}
