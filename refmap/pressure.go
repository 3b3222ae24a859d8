package refmap

import (
	"math"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// A heap is the state of memory after one collection.
type heap struct {
	cycle uint64
	live  float64 // bytes
	mark  float64 // the live bytes beyond which soft values must go
}

const (
	markShare = 0.7       // of the room that GOMEMLIMIT leaves for the heap
	aimShare  = 0.85      // of the mark: a quota aims below it, so as not to cross it at every cycle
	headroom  = 200 << 20 // bytes added to the mark when there is no limit
	patience  = 4         // collections, after which a heap that no cut relieves is the program's own
	unlimited = 1 << 62
)

// A quota is the number of values that a keeper may hold. Their sizes are unknown,
// so it is steered by what each collection finds.
type quota struct {
	values int64
	cutAt  uint64 // the collection that led to the last cut, or 0 if the heap has since fallen
}

// adjust reports whether it cut the quota.
func (q *quota) adjust(h heap, held int64) bool {
	scale := aimShare * h.mark / max(h.live, 1)
	switch {
	case h.live <= h.mark/2 && held < q.values/2:
		// A quota that still binds is only raised. Lifted, it would let writers fill the heap to the limit again.
		*q = quota{values: unlimited}
	case h.live <= h.mark:
		*q = quota{values: int64(min(float64(q.values)*max(scale, 1)+1, unlimited))}
	case q.cutAt != 0 && h.cycle == q.cutAt+1:
		// This collection may have begun before the cut, so it says nothing about it.
	default:
		if q.cutAt != 0 {
			scale = min(scale, 0.5)
		}
		held = min(held, q.values)
		*q = quota{values: int64(float64(held) * scale), cutAt: h.cycle}
		return held > q.values
	}
	return false
}

// A gauge reads the heap. All soft maps share one, or with no limit each
// would take the others' values for the program's own, and outbid them.
type gauge struct {
	mu       sync.Mutex
	last     heap
	own      float64 // an estimate of the live heap without soft values
	answered uint64  // the last collection that was under the mark or led to a cut

	braking sync.Mutex    // held by the writer that polls or collects, for which the others wait
	pollAt  atomic.Int64  // when a writer next looks at the memory in use
	brakes  int           // since the process was last under its memory limit
	flushes atomic.Uint64 // counts the orders to every soft map to let go of all its values
}

var process gauge

func (g *gauge) read(cycle uint64) heap {
	g.mu.Lock()
	defer g.mu.Unlock()
	if cycle <= g.last.cycle && g.last.mark > 0 {
		return g.last
	}
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	live, limit := float64(samples[0].Value.Uint64()), samples[1].Value.Uint64()
	outsideHeap := float64(samples[2].Value.Uint64())
	for _, s := range samples[3:] {
		outsideHeap -= float64(s.Value.Uint64())
	}
	g.last = heap{cycle: cycle, live: live, mark: g.markWithoutLimit(cycle, live)}
	if limit != math.MaxInt64 {
		g.last.mark = markShare * max(float64(limit)-outsideHeap, 0)
	}
	return g.last
}

// markWithoutLimit exists because age alone bounds nothing: held values enlarge
// the heap, a larger heap is collected less often, and so they age ever more slowly.
func (g *gauge) markWithoutLimit(cycle uint64, live float64) float64 {
	if live < g.own || cycle > g.answered+patience {
		g.own = live
	}
	mark := 2*g.own + headroom
	if live <= mark {
		g.answered = cycle
	}
	return mark
}

func (g *gauge) noteCut(cycle uint64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answered = max(g.answered, cycle)
}
