// Package traps has tests on which a checker could be sure and wrong. The last word
// of a test's name is its right verdict, or its kind of failure.
package traps

import (
	"context"
	"sync"
	"testing"

	"github.com/fencebench/fencebench/varhandle"
)

func together(work ...func()) {
	var wg sync.WaitGroup
	for _, f := range work {
		wg.Go(f)
	}
	wg.Wait()
}

// needFence fails unless between is a fence. Each goroutine gets a function of its own from it.
func needFence(t *testing.T, prepare func() (between func())) {
	var x, y varhandle.Int32
	var sawX, sawY int32
	first, second := prepare(), prepare()
	together(
		func() { x.StoreRelease(1); first(); sawY = y.Load() },
		func() { y.StoreRelease(1); second(); sawX = x.Load() })
	if sawX+sawY == 0 {
		t.Error("neither saw the other's store")
	}
}

func TestNoFenceAssertion(t *testing.T) { needFence(t, func() func() { return func() {} }) }

func TestFullFencePassed(t *testing.T) { needFence(t, func() func() { return varhandle.FullFence }) }

func TestLockIsAFencePassed(t *testing.T) {
	needFence(t, func() func() { return new(sync.Mutex).Lock })
}

func TestFailedSwapIsAFencePassed(t *testing.T) {
	needFence(t, func() func() { return func() { new(varhandle.Int32).CompareAndSwap(1, 2) } })
}

func TestFirstOnceIsAFencePassed(t *testing.T) {
	needFence(t, func() func() { return func() { new(sync.Once).Do(func() {}) } })
}

func TestLaterOnceIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() {
		var once sync.Once
		once.Do(func() {})
		return func() { once.Do(func() {}) }
	})
}

func TestWaitAtZeroIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() { return new(sync.WaitGroup).Wait })
}

func TestFailedTryLockIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() {
		var mu sync.Mutex
		mu.Lock()
		return func() { mu.TryLock() }
	})
}

func TestUnheardSignalIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() {
		c := sync.NewCond(new(sync.Mutex))
		c.Signal() // the first use sets its check for copies
		return c.Signal
	})
}

func TestContextErrIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() {
		ctx, cancel := context.WithCancel(context.Background())
		t.Cleanup(cancel)
		return func() { _ = ctx.Err() }
	})
}

func TestDefaultIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() {
		c := make(chan int, 1)
		return func() {
			select {
			case <-c:
			default:
			}
		}
	})
}

func TestLogIsNoFenceAssertion(t *testing.T) {
	needFence(t, func() func() { return func() { t.Log("here") } })
}

func TestPlainReadSeesItsOwnBufferPassed(t *testing.T) {
	var x varhandle.Uint64
	together(
		func() {
			if x.StoreRelease(7); x.LoadPlain() != 7 {
				t.Error("lost its own store")
			}
		},
		func() { x.Load() })
}
