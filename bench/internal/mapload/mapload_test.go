package mapload

import (
	"math"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// A recorder is a map that counts the calls that reach it.
type recorder struct {
	mu                     sync.Mutex
	values                 map[int]*Value
	written                map[int]int
	loads, stores, repeats int
}

func newRecorder() *recorder { return &recorder{values: map[int]*Value{}, written: map[int]int{}} }

func (r *recorder) Load(k int) (*Value, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.loads++
	return r.values[k], r.values[k] != nil
}

func (r *recorder) Store(k int, v *Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.values[k] == v {
		r.repeats++
	}
	if r.values[k] != nil {
		r.stores++
		r.written[k]++
	}
	r.values[k] = v
}

func TestAStepMakesExactlyItsOperations(t *testing.T) {
	for _, everyCPU := range []bool{false, true} {
		m := newRecorder()
		w := Open(m, IntKey, 64, everyCPU, Mixed(2))
		for range 2 {
			m.loads, m.stores = 0, 0
			if w.Before(); m.loads != 64 {
				t.Errorf("on every CPU: %t: %d of 64 entries were brought into the cache", everyCPU, m.loads)
			}
			m.loads = 0
			w.Step(1)
			w.Step(1000)
			w.Check(1001)
			if got := m.loads + m.stores; got != 1001 {
				t.Errorf("on every CPU: %t: %d operations, want 1001", everyCPU, got)
			}
		}
	}
}

func TestStoresChangeEveryKeyAtTheirRate(t *testing.T) {
	const size, ops = 1024, 40 * 1024
	for name, loop := range map[string]func(int) Loop[int]{"Mixed": Mixed, "Churn": Churn} {
		for _, storeEvery := range []int{1, 2, 10, 16} {
			m := newRecorder()
			items := Fill(m, IntKey, size)
			loop(storeEvery)(m, items, 0, 77)
			loop(storeEvery)(m, items, 77, ops)
			if m.stores != ops/storeEvery || m.repeats != 0 || len(m.written) != size {
				t.Errorf("%s(%d): %d stores to %d keys, of which %d changed nothing", name, storeEvery, m.stores, len(m.written), m.repeats)
			}
		}
	}
}

// An arrayMap costs exactly one pointer for each entry, and counts the loads of each.
type arrayMap struct {
	values []*Value
	loads  [1024]int
}

func (m *arrayMap) Load(k int) (*Value, bool) {
	m.loads[k]++
	return m.values[k], true
}

func (m *arrayMap) Store(k int, v *Value) {
	if m.values == nil {
		m.values = make([]*Value, 1<<16)
	}
	m.values[k] = v
}

func TestRandomLoadsReachEveryKeyButNotInTurn(t *testing.T) {
	m := new(arrayMap)
	RandomLoads(m, Fill(m, IntKey, len(m.loads)), 0, 100*len(m.loads))
	if least, most := slices.Min(m.loads[:]), slices.Max(m.loads[:]); least < 50 || most > 150 || least == most {
		t.Errorf("keys were loaded from %d to %d times, want about 100", least, most)
	}
}

func TestBytesPerEntryCountsOnlyTheMap(t *testing.T) {
	if got, want := BytesPerEntry(new(arrayMap), IntKey, 1<<16), float64(strconv.IntSize/8); math.Abs(got-want) > 0.5 {
		t.Errorf("got %.2f bytes, want %v", got, want)
	}
}
