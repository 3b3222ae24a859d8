package refmap

import (
	"math"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// Quotas learn of the heap only when a collection ends, and they count values whose sizes are
// unknown. So fast writers can outrun them, and the brake then holds up every soft map's writers.

const (
	// overshoot is how far the heap may pass the goal that the collector would set for a live
	// heap at the mark. With twice the headroom, it leaves 48 MiB of the documented 512 for stores under way.
	overshoot = 64 << 20
	// relieved is the multiple of the mark under which the quotas can do the rest. It is
	// far enough below the ceiling that the brake is not soon needed again.
	relieved = 1.4
)

// brake must follow each store in a soft map, with no lock held.
func (g *gauge) brake(now time.Duration) {
	if int64(now) < g.pollAt.Load() {
		return
	}
	g.braking.Lock()
	defer g.braking.Unlock()
	if int64(now) < g.pollAt.Load() {
		return
	}
	samples := []metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/gc/gogc:percent"},
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) uint64 { return samples[i].Value.Uint64() }
	limit, percent, cycle, objects, inUse := value(0), int64(value(1)), value(2), value(3), value(4)-value(5)-value(6)
	switch {
	case inUse <= limit:
		g.brakes = 0
	case g.brakes < patience:
		// The runtime stops holding writers back once collecting takes half of the CPUs, which large values soon cause.
		// It does so to spare a program whose own heap is too large, so the brake gives up on such a program too.
		g.brakes++
		g.collect()
	}
	if limit == math.MaxInt64 && percent >= 0 && float64(objects) > g.read(cycle).mark*(1+float64(max(percent, 100))/100)+overshoot {
		g.relieve()
	}
	g.pollAt.Store(int64(time.Since(started) + pollInterval))
}

// collect returns once every map has answered a new collection.
func (g *gauge) collect() heap {
	runtime.GC()
	gcwatch.Notify()
	return g.read(gcwatch.Collections())
}

// relieve brings the live heap back near the mark. If the quotas' cuts do not, it empties
// the soft maps, and whatever is still live is the program's own.
func (g *gauge) relieve() {
	for range patience - 1 {
		if h := g.collect(); h.live <= relieved*h.mark {
			return
		}
	}
	g.flushes.Add(1)
	gcwatch.Notify()
	h := g.collect()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.own = h.live
	g.last.mark = g.markWithoutLimit(h.cycle, h.live)
}
