package varhandle_test

import (
	"fmt"
	"runtime"

	"github.com/fencebench/fencebench/varhandle"
)

// A release store publishes everything written before it to whoever acquires the value.
func Example() {
	var message string
	var ready varhandle.Uint64

	go func() {
		message = "hello"
		ready.StoreRelease(1)
	}()

	for ready.LoadAcquire() == 0 {
		runtime.Gosched()
	}
	fmt.Println(message)
	// Output: hello
}

// A counter with a single writer needs no atomic addition. Its writer may load it plainly,
// since nobody else stores to it.
func ExampleUint64_StoreOpaque() {
	var progress varhandle.Uint64

	go func() {
		for range 1000 {
			progress.StoreOpaque(progress.LoadPlain() + 1)
		}
	}()

	for progress.LoadOpaque() < 1000 {
		runtime.Gosched()
	}
	fmt.Println(progress.LoadOpaque())
	// Output: 1000
}

func ExamplePointer() {
	type limits struct{ low, high int }
	var current varhandle.Pointer[limits]

	go current.StoreRelease(&limits{low: 1, high: 9})

	for current.LoadAcquire() == nil {
		runtime.Gosched()
	}
	fmt.Printf("%+v\n", *current.LoadAcquire())
	// Output: {low:1 high:9}
}

// Each side raises its own flag and then looks at the other's. The fence keeps the load behind
// the store, so at least one side sees the other.
func ExampleFullFence() {
	var flags [2]varhandle.Bool
	sawOther := make(chan bool)

	for side := range 2 {
		go func() {
			flags[side].StoreRelease(true)
			varhandle.FullFence()
			sawOther <- flags[1-side].LoadAcquire()
		}()
	}

	first, second := <-sawOther, <-sawOther
	fmt.Println(first || second)
	// Output: true
}
