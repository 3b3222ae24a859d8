package traps

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	prepared bool
	once     sync.Once
	lazy     atomic.Pointer[int]
	visits   = map[string]int{"before": 1}
	tokens   = make(chan int, 1)
)

func TestMain(m *testing.M) {
	prepared = true
	tokens <- 1
	os.Exit(m.Run())
}

func TestEachRunStartsAfreshPassed(t *testing.T) {
	var calls atomic.Int32
	use := func() { once.Do(func() { calls.Add(1) }) }
	together(use, use)
	for i := range 20 {
		visits[fmt.Sprint(i)]++
	}
	if !prepared || calls.Load() != 1 || len(visits) != 21 || visits["3"] != 1 || <-tokens != 1 {
		t.Error(prepared, calls.Load(), visits)
	}
}

func TestLazyGlobalAssertion(t *testing.T) {
	var got [2]*int
	get := func() *int {
		if lazy.Load() == nil {
			lazy.Store(new(int))
		}
		return lazy.Load()
	}
	if together(func() { got[0] = get() }, func() { got[1] = get() }); got[0] != got[1] {
		t.Error("made two")
	}
}

func TestRandomNumbersAndMapsRepeatPassed(*testing.T) {
	var n atomic.Int32
	work := func() {
		for key := range map[int]bool{1: true, 2: true, 3: true} {
			if key == 2 || rand.IntN(2) == 0 {
				break
			}
			n.Add(1)
		}
		n.Add(1)
	}
	together(work, work)
}

// One goroutine must be stopped four times, at the right places.
func TestManySwitchesAssertion(t *testing.T) {
	var n atomic.Int32
	var saw [4]int32
	together(func() {
		for range 8 {
			n.Add(1)
		}
	}, func() {
		for i := range saw {
			saw[i] = n.Load()
		}
	})
	if saw == [4]int32{1, 3, 4, 7} {
		t.Error(saw)
	}
}

func TestEitherCaseOfASelectAssertion(t *testing.T) {
	a, b := make(chan int, 1), make(chan int, 1)
	a <- 1
	b <- 2
	select {
	case <-a:
	case <-b:
		t.Error("took the second")
	}
}

func TestReceiverNotYetWaitingAssertion(t *testing.T) {
	c := make(chan int)
	go func() { <-c }()
	time.Sleep(time.Millisecond)
	select {
	case c <- 1:
	default:
		t.Error("nobody listened")
	}
}

func TestLockOrderDeadlock(*testing.T) {
	var a, b sync.Mutex
	together(func() { a.Lock(); b.Lock(); b.Unlock(); a.Unlock() }, func() { b.Lock(); a.Lock(); a.Unlock(); b.Unlock() })
}

func TestReadLockTwiceDeadlock(*testing.T) {
	var mu sync.RWMutex
	together(func() { mu.RLock(); mu.RLock(); mu.RUnlock(); mu.RUnlock() }, func() { mu.Lock(); defer mu.Unlock() })
}

func TestLostSignalDeadlock(*testing.T) {
	c := sync.NewCond(new(sync.Mutex))
	var ready atomic.Bool
	together(func() { ready.Store(true); c.Signal() }, func() {
		c.L.Lock()
		defer c.L.Unlock()
		for !ready.Load() {
			c.Wait()
		}
	})
}

func TestSendAfterClosePanic(*testing.T) {
	c := make(chan int, 1)
	together(func() { c <- 1 }, func() { close(c) })
}

func TestNilCellPanic(*testing.T) {
	var p atomic.Pointer[atomic.Int32]
	together(func() { p.Store(new(atomic.Int32)) }, func() { p.Load().Add(1) })
}

func TestGoroutineLeftWaitingPassed(*testing.T) {
	go func() { <-make(chan int) }()
}

func TestCancellingPassed(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	together(cancel, func() {
		if <-ctx.Done(); ctx.Err() == nil {
			t.Error("done without an error")
		}
	})
}

func TestParallelSubtestsRace(t *testing.T) {
	n := 0
	for range 2 {
		t.Run("add", func(t *testing.T) { t.Parallel(); n++ })
	}
}

func interleave() int32 {
	var n atomic.Int32
	add := func() { n.Store(n.Load() + 1); n.Store(n.Load() + 1) }
	together(add, add)
	return n.Load()
}

func TestSubtestsDoNotMultiplyPassed(t *testing.T) {
	for range 10 {
		t.Run("case", func(*testing.T) { interleave() })
	}
}

func TestSubtestLeavesSomethingBehindAssertion(t *testing.T) {
	var first int32
	t.Run("first", func(*testing.T) { first = interleave() })
	t.Run("second", func(t *testing.T) {
		if first == 2 && interleave() == 3 {
			t.Error("lost updates")
		}
	})
}

func TestItselfSkipped(t *testing.T) { t.Skip("not today") }

func TestFileUnsupported(t *testing.T) {
	if _, err := os.ReadFile("state_test.go"); err != nil {
		t.Error(err)
	}
}

func TestAssemblyUnsupported(*testing.T) { store(new(int64), 1) }

func TestHarmlessAssemblyPassed(*testing.T) { pause() }

func TestManyGoroutinesIncomplete(*testing.T) {
	for range 1000 {
		go func() {}()
	}
}

func TestMuchMemoryIncomplete(t *testing.T) {
	for all := [][]byte{}; ; all = append(all, make([]byte, 8<<20)) {
	}
}
