package cycles_test

import (
	"flag"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/fencebench/fencebench/cycles"
	"github.com/fencebench/fencebench/internal/core/meter"
)

var product uint64

// square makes a chain of n multiplications, each of which waits three cycles for the one before.
//
//go:noinline
func square(n int) {
	x := product | 3
	for range n {
		x *= x
	}
	product = x
}

// BenchmarkChain checks the instrument against a known cost: 300 and 306 cycles.
func BenchmarkChain(b *testing.B) {
	for _, length := range []int{100, 102} {
		b.Run(fmt.Sprint("multiplications=", length), func(b *testing.B) {
			cycles.Benchmark(b, func(n int) { square(length * n) })
		})
	}
}

func ExampleBenchmark() {
	// In a test file, this is func BenchmarkSquare(b *testing.B).
	benchmarkSquare := func(b *testing.B) {
		x := product
		cycles.Benchmark(b, func(n int) {
			for range n {
				x = x*x + 1
			}
		})
		product = x // keeps the compiler from dropping the work
	}
	fmt.Println(testing.Benchmark(benchmarkSquare))
}

func run(t *testing.T, benchtime string, f func(*testing.B)) (r testing.BenchmarkResult, counted float64) {
	setting := flag.Lookup("test.benchtime").Value
	defer setting.Set(setting.String()) //nolint:errcheck // it accepts what it printed
	if err := setting.Set(benchtime); err != nil {
		t.Fatal(err)
	}
	r = testing.Benchmark(f)
	exact, shared := r.Extra["cycles/op"], r.Extra["shared-cycles/op"]
	if exact > 0 && shared > 0 || r.NsPerOp() < 0 || r.N == 0 {
		t.Fatalf("the result is %v", r)
	}
	return r, exact + shared
}

func needCycles(t *testing.T) {
	if why := meter.Unavailable(); why != "" {
		t.Skip(why)
	}
}

func TestReportsCyclesAtAnyBenchtime(t *testing.T) {
	for _, benchtime := range []string{"1x", "1000x", "5ms"} {
		r, counted := run(t, benchtime, func(b *testing.B) {
			cycles.Benchmark(b, func(n int) {
				if n < 1 {
					t.Errorf("a step of %d operations", n)
				}
				square(n)
			})
		})
		if (counted > 0) != (meter.Unavailable() == "") {
			t.Errorf("-benchtime %s gives %v, and the meter says %q", benchtime, r, meter.Unavailable())
		}
	}
}

func TestALongStepRunsOnceAndIsNeverExact(t *testing.T) {
	needCycles(t)
	ops := 0
	r, _ := run(t, "1x", func(b *testing.B) {
		cycles.Benchmark(b, func(n int) { ops += n; time.Sleep(time.Duration(n) * 30 * time.Millisecond) })
	})
	if ops != 1 || r.Extra["shared-cycles/op"] == 0 {
		t.Errorf("%d operations give %v", ops, r)
	}
}

var kept *[64]byte

func TestAnAllocatingStepGetsItsCountsAndNoCycles(t *testing.T) {
	r, counted := run(t, "5000x", func(b *testing.B) {
		cycles.Benchmark(b, func(n int) {
			for range n {
				kept = new([64]byte)
			}
		})
	})
	if counted != 0 || r.AllocsPerOp() != 1 || kept == nil {
		t.Errorf("got %v %v", r, r.MemString())
	}
}

func TestThroughputLeavesOutTheProbes(t *testing.T) {
	needCycles(t)
	r, _ := run(t, "1x", func(b *testing.B) {
		b.SetBytes(8)
		cycles.Benchmark(b, square)
	})
	if want := 8e3 / r.Extra["ns/op"]; math.Abs(r.Extra["MB/s"]/want-1) > 1e-9 {
		t.Errorf("got %v, want %v MB/s", r, want)
	}
}
