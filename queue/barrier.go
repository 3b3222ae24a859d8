package queue

import (
	"runtime"

	"github.com/fencebench/fencebench/varhandle"
)

// barrier acts as a full fence in every other goroutine, at some point during the call. It takes
// microseconds, which lets a side that seldom parks pay for the fences that the other leaves out.
func barrier() {
	if varhandle.NativeRelease() && !systemBarrier() {
		// This stops every goroutine for a moment, and a thread passes a fence as it stops.
		runtime.ReadMemStats(new(runtime.MemStats))
	}
}
