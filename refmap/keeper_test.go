package refmap

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

const mib = 1 << 20

func TestQuotaFollowsTheHeap(t *testing.T) {
	q := quota{values: unlimited}
	for i, step := range []struct {
		why        string
		live       float64
		held, want int64
		cut        bool
	}{
		{"under the mark", 99, 1000, unlimited, false},
		{"twice the mark", 200, 1000, 425, true},
		{"the next collection may be stale", 200, 425, 425, false},
		{"still over, so at least halved", 101, 425, 212, true},
		{"between the aim and the mark", 90, 212, 213, false},
		{"under the aim", 68, 213, 267, false},
		{"far over", 1e6, 267, 0, true},
		{"stale again", 1e6, 0, 0, false},
		{"nothing left to cut", 1e6, 0, 0, false},
		{"room again", 17, 0, 1, false},
		{"half the mark, but still binding", 17, 1, 6, false},
		{"half the mark, and slack", 50, 2, unlimited, false},
	} {
		cut := q.adjust(heap{cycle: uint64(i + 1), live: step.live, mark: 100}, step.held)
		if q.values != step.want || cut != step.cut {
			t.Fatalf("%s: quota %d, cut %t; want %d, %t", step.why, q.values, cut, step.want, step.cut)
		}
	}
}

// A program is a model of one with no memory limit and GOGC=100,
// whose only allocations are values of 1 MiB for its soft maps.
type program struct {
	gauge
	cycle  uint64
	quotas [3]quota
	held   [3]int64
}

// run returns the peak of the live heap, in MiB.
func (p *program) run(own int64, cycles int) (peak int64) {
	live := func() int64 { return own + p.held[0] + p.held[1] + p.held[2] }
	for range cycles {
		p.cycle++
		fed := live()
		for i := range p.held {
			p.held[i] = min(p.held[i]+fed>>(i+1), p.quotas[i].values)
		}
		peak = max(peak, live())
		h := heap{cycle: p.cycle, live: float64(live()) * mib}
		h.mark = p.markWithoutLimit(h.cycle, h.live)
		for i := range p.held {
			if p.quotas[i].adjust(h, p.held[i]) {
				p.noteCut(h.cycle)
			}
			p.held[i] = min(p.held[i], p.quotas[i].values)
		}
	}
	return peak
}

func TestWithoutALimitTheMarkFollowsTheProgramsOwnHeap(t *testing.T) {
	var p program
	for _, own := range []int64{8, 5000, 8} {
		if own == 8 {
			p.held = [3]int64{} // a pause in which the values age, and the heap is seen without them
			p.markWithoutLimit(p.cycle, 8*mib)
		}
		p.run(own, 100)
		mark := 2*own + headroom/mib
		peak := p.run(own, 5000)
		if held := p.held[0] + p.held[1] + p.held[2]; peak > 2*mark || held < (mark-own)/4 {
			t.Errorf("beside %d MiB of its own, the heap peaks at %d MiB with %d MiB held", own, peak, held)
		}
	}
}

// newIdleKeeper returns a keeper that only the test reviews.
func newIdleKeeper(values int64) *keeper {
	k := &keeper{maxAge: math.MaxInt, quota: quota{values: values}}
	k.clock.Store(collectionStep)
	return k
}

func holding(pins []pin) (held []int) {
	for i := range pins {
		if pins[i].value.Load() != nil {
			held = append(held, i)
		}
	}
	return held
}

func TestTrimKeepsTheMostRecentlyUsed(t *testing.T) {
	k, pins, v := newIdleKeeper(4), make([]pin, 9), new(byte)
	for i := range pins {
		k.touch(&pins[i], v)
	}
	k.clock.Add(1)
	k.touch(&pins[2], v)
	k.retire(&pins[8])
	k.trim()
	if got, want := holding(pins), []int{2, 5, 6, 7}; !slices.Equal(got, want) {
		t.Fatalf("holding %v, want %v", got, want)
	}
	k.clock.Add(1)
	k.touch(&pins[0], v)
	k.touch(&pins[8], v)
	k.trim()
	if got, want := holding(pins), []int{0, 2, 6, 7}; !slices.Equal(got, want) || k.held.Load() != 4 {
		t.Fatalf("holding %v and counting %d, want %v", got, k.held.Load(), want)
	}
}

func TestPinsStayConsistentUnderRaces(t *testing.T) {
	for round := range 30 {
		k, pins, v := newIdleKeeper(2), make([]pin, 16), new(byte)
		var wg sync.WaitGroup
		for reader := range 2 {
			wg.Go(func() {
				random := rand.New(rand.NewPCG(uint64(round), uint64(reader)))
				for range 5000 {
					k.touch(&pins[random.IntN(len(pins))], v)
				}
			})
		}
		for i := range 160 {
			k.clock.Add(1)
			if k.trim(); i%20 == 0 {
				k.retire(&pins[i/20])
			}
		}
		wg.Wait()
		k.sweep(0, 0)
		for i := range pins {
			p := &pins[i]
			used := p.used.Load()
			if want := used != released && used != retired; want != (p.value.Load() != nil) || want != slices.Contains(k.pins, p) {
				t.Fatalf("pin %d, last used at %d, holds %v and is listed: %t", i, used, p.value.Load(), slices.Contains(k.pins, p))
			}
		}
		if held := len(holding(pins)); held != len(k.pins) || int64(held) != k.held.Load() {
			t.Fatalf("%d held, %d listed and %d counted", held, len(k.pins), k.held.Load())
		}
	}
}
