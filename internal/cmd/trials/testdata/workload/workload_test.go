// Package workload holds benchmarks whose work is set by the linker, so that a change of known size can be planted.
package workload

import (
	"strconv"
	"testing"
	"time"

	"github.com/fencebench/fencebench/cycles"
)

// percent is the work of one operation. Set it with -ldflags=-X.
var percent = "100"

var (
	work, _ = strconv.Atoi(percent)
	words   = make([]uint64, 16*work)
	sum     uint64
	list    *node
)

// checksum is bound by throughput: its four sums do not wait for each other.
//
//go:noinline
func checksum(n int) {
	var a, b, c, d uint64
	for range n {
		for w := words; len(w) >= 4; w = w[4:] {
			a, b, c, d = a+w[0]^1, b+w[1]^2, c+w[2]^3, d+w[3]^4
		}
	}
	sum = a + b + c + d
}

// chain is bound by latency: each multiplication waits for the one before.
//
//go:noinline
func chain(n int) {
	x := sum | 1
	for range n {
		for range 4 * work {
			x = x*x + 1
		}
	}
	sum = x
}

type node struct {
	next    *node
	payload [5]uint64
}

//go:noinline
func allocate(n int) {
	for range n {
		var head *node
		for range work {
			head = &node{next: head}
		}
		list = head
	}
}

func BenchmarkThroughput(b *testing.B) { checksum(b.N) }
func BenchmarkLatency(b *testing.B)    { chain(b.N) }
func BenchmarkAllocating(b *testing.B) { allocate(b.N) }

// BenchmarkSetUp works for 1.5 s before it resets its timer.
func BenchmarkSetUp(b *testing.B) {
	for start := time.Now(); time.Since(start) < 1500*time.Millisecond; {
	}
	b.ResetTimer()
	chain(b.N)
}

var calls int

// pausing has the same steady work in every version. What is planted comes all at once, after about 100 ms of that.
func pausing(n int) {
	const every = 200_000
	for range n {
		steps := 400
		if calls++; calls%every == 0 {
			steps += 4 * (work - 100) * every
		}
		x := sum | 1
		for range steps {
			x = x*x + 1
		}
		sum = x
	}
}

func BenchmarkPause(b *testing.B)       { pausing(b.N) }
func BenchmarkPauseCycles(b *testing.B) { cycles.Benchmark(b, pausing) }

// BenchmarkTen is ten benchmarks, of all three kinds.
func BenchmarkTen(b *testing.B) {
	for i := range 10 {
		b.Run(strconv.Itoa(i), func(b *testing.B) { []func(int){checksum, chain, allocate}[i%3](b.N) })
	}
}

func BenchmarkThroughputCycles(b *testing.B) { cycles.Benchmark(b, checksum) }
func BenchmarkLatencyCycles(b *testing.B)    { cycles.Benchmark(b, chain) }
