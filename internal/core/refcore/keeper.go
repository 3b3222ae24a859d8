package refcore

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"
)

// A Keeper holds the recently used values of one soft map, and lets go of them by age and by quota.
type Keeper[V any] struct {
	// clock counts collections in its upper bits and batches of stores in the lower ones,
	// which order the uses between two collections.
	clock atomic.Uint64
	_     [56]byte // readers share the clock's cache line with nothing that writers change

	held     atomic.Int64
	stores   atomic.Int64 // since the clock last stepped
	trimAt   atomic.Int64 // a writer trims when more than this are held
	pollAt   atomic.Int64 // when a writer next asks whether a collection has finished
	arrivals atomic.Pointer[Pin[V]]

	mu     sync.Mutex
	pins   []*Pin[V]
	maxAge uint64
	cycle  uint64 // the last collection seen
	quota  quota
}

const (
	collectionStep = 1 << 24 // of the clock
	batches        = 32      // the clock steps when 1/batches of the held values are new
	pollInterval   = 100 * time.Microsecond
)

var started = time.Now()

// NewKeeper returns a Keeper that holds an unused value for maxAge collections.
func NewKeeper[V any](maxAge int) *Keeper[V] {
	k := &Keeper[V]{maxAge: uint64(maxAge), cycle: collections(), quota: quota{values: unlimited}}
	k.clock.Store(collectionStep)
	k.trimAt.Store(math.MaxInt64)
	awaitCollection(weak.Make(k))
	return k
}

// awaitCollection has the runtime review the Keeper after the next collection, by
// way of an object that nothing holds. The pointer keeps it out of the tiny allocator.
func awaitCollection[V any](ref weak.Pointer[Keeper[V]]) {
	runtime.AddCleanup(new(*byte), afterCollection[V], ref)
}

// afterCollection waits again only when it has finished with the Keeper. A collection that
// it overlaps then spares the new object too, and the next one is free to take a dropped map.
func afterCollection[V any](ref weak.Pointer[Keeper[V]]) {
	k := ref.Value()
	if k == nil {
		return
	}
	k.mu.Lock()
	k.review()
	k.mu.Unlock()
	awaitCollection(ref)
}

// Stored must follow each store. Writers share the Keeper's work, because near the memory
// limit they can fill the heap faster than the runtime gets round to a cleanup.
func (k *Keeper[V]) Stored() {
	held := k.held.Load()
	if k.stores.Add(1) > held/batches {
		k.stores.Store(0)
		if now := k.clock.Load(); (now+1)%collectionStep != 0 {
			k.clock.CompareAndSwap(now, now+1)
		}
	}
	if held > k.trimAt.Load() {
		k.mu.Lock()
	} else if int64(time.Since(started)) < k.pollAt.Load() || !k.mu.TryLock() {
		return
	}
	k.review()
	k.mu.Unlock()
}

func (k *Keeper[V]) review() {
	k.pollAt.Store(int64(time.Since(started) + pollInterval))
	if cycle := collections(); cycle != k.cycle {
		k.cycle = cycle
		k.collected(process.read(cycle))
	} else if k.held.Load() > k.trimAt.Load() {
		k.trim()
	}
}

// collected ages every value by one collection, and fits the quota to the heap.
func (k *Keeper[V]) collected(h heap) {
	age := k.clock.Load()/collectionStep + 1
	k.clock.Store(age * collectionStep)
	if k.quota.adjust(h, k.held.Load()) {
		process.noteCut(h.cycle)
	}
	k.trimAt.Store(k.quota.values + k.quota.values/4)
	k.sweep((age-min(age, k.maxAge))*collectionStep, 0)
	k.trim()
}

// trim lets go of the least recently used values beyond the quota.
func (k *Keeper[V]) trim() {
	if k.held.Load() <= k.quota.values {
		return
	}
	k.sweep(0, 0)
	uses := make([]uint64, 0, len(k.pins))
	for _, p := range k.pins {
		if used := p.used.Load(); used != retired {
			uses = append(uses, used)
		}
	}
	excess := int64(len(uses)) - k.quota.values
	if excess <= 0 {
		return
	}
	slices.Sort(uses)
	oldestKept := uses[excess]
	older, _ := slices.BinarySearch(uses, oldestKept)
	k.sweep(oldestKept, int(excess)-older)
}

// sweep lists the arrivals, forgets retired pins, and releases those last
// used before the cutoff, with up to ties of those last used at it.
func (k *Keeper[V]) sweep(cutoff uint64, ties int) {
	listed := len(k.pins)
	for p := k.arrivals.Swap(nil); p != nil; {
		k.pins = append(k.pins, p)
		p, p.next = p.next, nil
	}
	slices.Reverse(k.pins[listed:]) // so that the earliest arrival loses a tie
	k.pins = slices.DeleteFunc(k.pins, func(p *Pin[V]) bool {
		used := p.used.Load()
		if used == cutoff && ties > 0 {
			ties--
			return k.release(p, used)
		}
		return used == retired || used < cutoff && k.release(p, used)
	})
	if len(k.pins) < cap(k.pins)/4 {
		k.pins = append([]*Pin[V](nil), k.pins...)
	}
}
