package protocols

import (
	"slices"
	"sync"
	"testing"
)

func together(work ...func()) {
	var wg sync.WaitGroup
	for _, f := range work {
		wg.Go(f)
	}
	wg.Wait()
}

func TestPeterson(t *testing.T) {
	var lock Peterson
	count := 0
	together(
		func() { lock.Lock(0); count++; lock.Unlock(0) },
		func() { lock.Lock(1); count++; lock.Unlock(1) })
	if count != 2 {
		t.Errorf("count = %d", count)
	}
}

func TestTicket(t *testing.T) {
	var lock Ticket
	count := 0
	twice := func() {
		for range 2 {
			lock.Lock()
			count++
			lock.Unlock()
		}
	}
	if together(twice, twice); count != 4 {
		t.Errorf("count = %d", count)
	}
}

func TestSeqLock(t *testing.T) {
	var s SeqLock
	together(
		func() { s.Write(1, 1); s.Write(2, 2) },
		func() {
			if a, b := s.Read(); a != b {
				t.Errorf("read %d and %d", a, b)
			}
		})
}

func TestDeque(t *testing.T) {
	var d Deque
	var popped, stolen []int64
	twice := func(take func() (int64, bool), into *[]int64) {
		for range 2 {
			if v, ok := take(); ok {
				*into = append(*into, v)
			}
		}
	}
	together(
		func() { d.Push(1); d.Push(2); twice(d.Pop, &popped) },
		func() { twice(d.Steal, &stolen) })
	if all := slices.Sorted(slices.Values(append(popped, stolen...))); !slices.Equal(all, []int64{1, 2}) {
		t.Errorf("popped %v, stole %v", popped, stolen)
	}
}

func TestHazard(t *testing.T) {
	var h Hazard
	h.Replace(1)
	together(
		func() { h.Replace(2); h.Replace(3) },
		func() {
			if h.Read() == 0 {
				t.Error("read a node that was wiped")
			}
		})
}

func TestRing(t *testing.T) {
	var r Ring[int]
	together(
		func() {
			for i := range 4 {
				for !r.Offer(i) {
				}
			}
		},
		func() {
			for want := 0; want < 4; {
				if got, ok := r.Poll(); ok && got != want {
					t.Errorf("got %d, want %d", got, want)
				} else if ok {
					want++
				}
			}
		})
}
