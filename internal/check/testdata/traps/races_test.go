package traps

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/varhandle"
)

func TestLogHidesNoRace(t *testing.T) {
	n := 0
	together(func() { n++; t.Log("one") }, func() { t.Log("two"); n++ })
}

func TestFormattingHidesNoRace(t *testing.T) {
	n := 0
	together(func() { n++; _ = fmt.Sprint(1) }, func() { _ = fmt.Sprint(2); n++ })
}

func TestPoolHidesNoRace(t *testing.T) {
	var pool sync.Pool
	n := 0
	together(func() { n++; pool.Put(1) }, func() { pool.Get(); n++ })
}

func TestPoolOrdersItsValuePassed(t *testing.T) {
	var pool sync.Pool
	together(func() { pool.Put(new(1)) }, func() {
		if p, ok := pool.Get().(*int); ok {
			*p++
		}
	})
}

func TestOverwrittenStoreGivesNoEdgeRace(t *testing.T) {
	var flag atomic.Int32
	var turn varhandle.Int32
	data := 0
	together(
		func() { data = 1; flag.Store(1); turn.StoreOpaque(1) },
		func() {
			if turn.LoadOpaque() == 1 {
				flag.Store(2)
			}
		},
		func() {
			if flag.Load() == 2 {
				data++
			}
		})
}

func publish(store func(*varhandle.Bool, bool), load func(*varhandle.Bool) bool) {
	var ready varhandle.Bool
	data := 0
	together(func() { data = 1; store(&ready, true) }, func() {
		if load(&ready) {
			data++
		}
	})
}

func TestReleaseAndAcquirePassed(*testing.T) {
	publish((*varhandle.Bool).StoreRelease, (*varhandle.Bool).LoadAcquire)
}

func TestOpaqueStoreRace(*testing.T) {
	publish((*varhandle.Bool).StoreOpaque, (*varhandle.Bool).LoadAcquire)
}

func TestOpaqueLoadRace(*testing.T) {
	publish((*varhandle.Bool).StoreRelease, (*varhandle.Bool).LoadOpaque)
}

func TestPlainLoadRace(*testing.T) { publish((*varhandle.Bool).Store, (*varhandle.Bool).LoadPlain) }

func TestOverlappingCellsAssertion(t *testing.T) {
	var whole uint64
	together(
		func() {
			if atomic.LoadUint64(&whole) != 0 {
				t.Error("saw the upper half")
			}
		},
		func() { atomic.StoreUint32(&(*[2]uint32)(unsafe.Pointer(&whole))[1], 1) })
}

func TestNeighbouringBytesPassed(*testing.T) {
	var b [2]byte
	together(func() { b[0]++ }, func() { b[1]++ })
}

func TestMapRace(*testing.T) {
	m := map[int]int{}
	together(func() { m[1] = 1 }, func() { _ = m[2] })
}

func TestMapLengthRace(t *testing.T) {
	m := map[int]int{}
	together(func() { m[1] = 1 }, func() { t.Log(len(m)) })
}

func TestCopyRace(*testing.T) {
	s := make([]int, 100)
	together(func() { copy(s, s[50:]) }, func() { s[3]++ })
}

func TestClearRace(*testing.T) {
	s := make([]int, 100)
	together(func() { clear(s) }, func() { s[3]++ })
}

func TestAppendRace(t *testing.T) {
	s := make([]int, 0, 4)
	together(func() { t.Log(append(s, 1)) }, func() { t.Log(append(s, 2)) })
}

func TestWriteUnderReadLockRace(*testing.T) {
	var mu sync.RWMutex
	n := 0
	add := func() { mu.RLock(); n++; mu.RUnlock() }
	together(add, add)
}

func TestChannelAsALockPassed(*testing.T) {
	lock, n := make(chan struct{}, 1), 0
	add := func() { lock <- struct{}{}; n++; <-lock }
	together(add, add)
}

func TestChannelOfTwoIsNoLockRace(*testing.T) {
	lock, n := make(chan struct{}, 2), 0
	add := func() { lock <- struct{}{}; n++; <-lock }
	together(add, add)
}

func TestValuePassed(*testing.T) {
	var v atomic.Value
	together(func() { v.Store(new(1)) }, func() {
		if p, ok := v.Load().(*int); ok {
			*p++
		}
	})
}

func TestSyncMapPassed(t *testing.T) {
	var m sync.Map
	var winners atomic.Int32
	claim := func() {
		if _, loaded := m.LoadOrStore("key", 1); !loaded {
			winners.Add(1)
		}
	}
	if together(claim, claim); winners.Load() != 1 {
		t.Error(winners.Load())
	}
}
