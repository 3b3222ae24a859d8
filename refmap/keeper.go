package refmap

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// A keeper holds the recently used values of one soft map, and lets go of them by age and by quota.
type keeper struct {
	// clock counts collections in its upper bits and batches of stores in the lower ones,
	// which order the uses between two collections.
	clock atomic.Uint64
	_     [56]byte // readers share the clock's cache line with nothing that writers change

	held     atomic.Int64
	stale    atomic.Int64 // retired pins that are still listed
	stores   atomic.Int64 // since the clock last stepped
	trimAt   atomic.Int64 // a writer trims when more than this are held
	pollAt   atomic.Int64 // when a writer next asks whether a collection has finished
	arrivals atomic.Pointer[pin]

	mu      sync.Mutex
	pins    []*pin
	maxAge  uint64
	cycle   uint64 // the last collection seen
	quota   quota
	flushes uint64 // those of the process that the keeper has obeyed
}

const (
	collectionStep = 1 << 24 // of the clock
	batches        = 32      // the clock steps when 1/batches of the held values are new
	minClutter     = 1024
	pollInterval   = 100 * time.Microsecond
)

var started = time.Now()

// newKeeper returns a keeper that holds an unused value for maxAge collections.
func newKeeper(maxAge int) *keeper {
	k := &keeper{maxAge: uint64(maxAge), cycle: gcwatch.Collections(), quota: quota{values: unlimited}, flushes: process.flushes.Load()}
	k.clock.Store(collectionStep)
	k.trimAt.Store(math.MaxInt64)
	return k
}

// collected reviews the keeper after a collection, so that an idle map lets go too.
func (k *keeper) collected() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.review()
}

// stored must follow each store. Writers share the keeper's work, because near the memory
// limit they can fill the heap faster than the runtime gets round to a finalizer.
func (k *keeper) stored() {
	held := k.held.Load()
	if k.stores.Add(1) > held/batches {
		k.stores.Store(0)
		if now := k.clock.Load(); (now+1)%collectionStep != 0 {
			k.clock.CompareAndSwap(now, now+1)
		}
	}
	now := time.Since(started)
	process.brake(now)
	if held > k.trimAt.Load() || k.cluttered() {
		k.mu.Lock()
	} else if int64(now) < k.pollAt.Load() || !k.mu.TryLock() {
		return
	}
	k.review()
	k.mu.Unlock()
}

func (k *keeper) review() {
	k.pollAt.Store(int64(time.Since(started) + pollInterval))
	if flushes := process.flushes.Load(); flushes != k.flushes {
		k.flushes, k.quota = flushes, quota{}
		k.trimAt.Store(0)
	}
	if cycle := gcwatch.Collections(); cycle != k.cycle {
		k.cycle = cycle
		k.age(process.read(cycle))
	} else if k.held.Load() > k.trimAt.Load() {
		k.trim()
	} else if k.cluttered() {
		k.sweep(0, 0)
	}
}

// cluttered reports whether the list is mostly retired pins, which writers can add much faster than collections come.
func (k *keeper) cluttered() bool { return k.stale.Load() > k.held.Load()+minClutter }

// age ages every value by one collection, and fits the quota to the heap.
func (k *keeper) age(h heap) {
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
func (k *keeper) trim() {
	if k.held.Load() <= k.quota.values {
		return
	}
	if k.quota.values == 0 {
		k.sweep(retired, 0)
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
func (k *keeper) sweep(cutoff uint64, ties int) {
	k.stale.Store(0)
	listed := len(k.pins)
	for p := k.arrivals.Swap(nil); p != nil; {
		k.pins = append(k.pins, p)
		p, p.next = p.next, nil
	}
	slices.Reverse(k.pins[listed:]) // so that the earliest arrival loses a tie
	k.pins = slices.DeleteFunc(k.pins, func(p *pin) bool {
		used := p.used.Load()
		if used == cutoff && ties > 0 {
			ties--
			return k.release(p, used)
		}
		return used == retired || used < cutoff && k.release(p, used)
	})
	if len(k.pins) < cap(k.pins)/4 {
		k.pins = append([]*pin(nil), k.pins...)
	}
}
