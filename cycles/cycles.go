// Package cycles measures a benchmark in core cycles, exactly, on a machine that other people use too.
//
// On a cloud machine the same loop can take twice as long from one millisecond to the next: the clock's
// speed moves, and another guest may run on the core's other hardware thread. [Benchmark] times the
// work in slices of about 20 µs and tests the core between them. It keeps the slices in which the
// core was its own, and reports their median. It needs no performance counters and no privileges.
//
// A result line has ns/op and one of these. Unless it is the first, a log line gives the reason.
//
//   - cycles/op, if the core was free for long enough.
//   - shared-cycles/op, if it was not, or if one operation takes over 250 µs. The figure may then
//     include a neighbour's load. A step with rare work that a median would leave out, such as a
//     flush, gets its mean in this unit too. The unit differs so that benchstat never pools the two.
//   - No cycles, and ns/op from one long call: on another architecture or an emulator, and for a step
//     that allocates, waits, takes a time out of proportion to n, or (on Linux) has a busy goroutine beside it.
//
// It suits one thread whose data stays in the core's own caches. Addresses differ from process to
// process and can change a result, so repeat the command, and not only -count, before you
// trust a small difference.
package cycles

import (
	"testing"

	"github.com/fencebench/fencebench/internal/core/meter"
)

// Benchmark measures step, which performs n operations, and reports cycles/op and ns/op.
// Call it once, after the set-up and in place of a loop over b.N or b.Loop. It handles b's timer.
//
// It calls step many times, with n of at least 1, so a step that walks through data should go on where it
// left off. After b.N operations it continues while it lacks clean slices, for at most as long again, or
// 20 ms if that is more. The benchmark fails if the step ignores n or uses b's timer.
func Benchmark(b *testing.B, step func(n int)) {
	b.Helper()
	if _, why := meter.Benchmark(b, step); why != "" {
		b.Log(why)
	}
}
