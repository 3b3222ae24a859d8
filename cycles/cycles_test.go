package cycles_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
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
	ops := 0
	r, _ := run(t, "1x", func(b *testing.B) {
		cycles.Benchmark(b, func(n int) { ops += n; time.Sleep(time.Duration(n) * 30 * time.Millisecond) })
	})
	if ops != 1 || r.Extra["cycles/op"] > 0 || r.NsPerOp() < 30e6 {
		t.Errorf("%d operations give %v", ops, r)
	}
}

// BenchmarkMisuse is run by the test below, in a process of its own, for what it prints.
func BenchmarkMisuse(b *testing.B) {
	if os.Getenv("MISUSE") == "" {
		b.Skip("these are meant to fail")
	}
	b.Run("spins", func(b *testing.B) {
		var job atomic.Int64
		defer job.Store(-1)
		go func() {
			for n := job.Load(); n >= 0; n = job.Load() {
				if n > 0 {
					square(100 * int(n))
					job.Store(0)
				}
			}
		}()
		cycles.Benchmark(b, func(n int) {
			for job.Store(int64(n)); job.Load() != 0; {
				continue
			}
		})
	})
	done := 0
	for name, step := range map[string]func(b *testing.B, n int){
		"ignores n":   func(*testing.B, int) { square(100) },
		"stops timer": func(b *testing.B, n int) { b.StopTimer(); square(200 * n); b.StartTimer(); square(100 * n) },
		"b.Loop": func(b *testing.B, _ int) {
			for b.Loop() {
				square(100)
			}
		},
		"sets up": func(_ *testing.B, n int) { square(2000 + 10*n) },
		"slows":   func(_ *testing.B, n int) { square(100 * (n + 9*max(0, n-2000))) },
		"sleeps":  func(_ *testing.B, n int) { time.Sleep(time.Duration(n) * 50 * time.Microsecond) },
		"parallel": func(b *testing.B, _ int) {
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
				}
			})
		},
		"elsewhere": func(_ *testing.B, n int) {
			var wg sync.WaitGroup
			wg.Go(func() { square(100 * n) })
			wg.Wait()
		},
		"flushes": func(_ *testing.B, n int) { square(100*n + (done+n)/5000*1e6); done = (done + n) % 5000 },
	} {
		b.Run(name, func(b *testing.B) { cycles.Benchmark(b, func(n int) { step(b, n) }) })
	}
}

func TestMisuseIsNamed(t *testing.T) {
	if needCycles(t); testing.Short() || runtime.GOOS != "linux" {
		t.Skip("needs the thread's own clock on Linux, and no emulator")
	}
	t.Setenv("MISUSE", "1")
	for name, want := range map[string]string{
		"ignores_n": "it must do n operations", "stops_timer": "do the set-up before", "b.Loop": "calls b.Loop", "sets_up": "a cost of its own",
		"slows": "go on where the last one ended", "sleeps": "sleeps or waits", "flushes": "pace is uneven",
		"parallel": "cycles are not counted", "elsewhere": "waits for another goroutine", "spins": "another goroutine",
	} {
		// A busy machine can make another reason come first.
		for try := 1; ; try++ {
			out, _ := exec.Command(os.Args[0], "-test.run=^$", "-test.benchtime=40ms", "-test.bench=Misuse/"+name).CombinedOutput()
			if strings.Contains(string(out), want) && !strings.Contains(string(out), " cycles/op") {
				break
			} else if try == 5 {
				t.Fatalf("%s: want %q and no exact cycles in\n%s", name, want, out)
			}
		}
	}
}

func TestAStepThatLoopsOverBNGetsN(t *testing.T) {
	run(t, "1000x", func(b *testing.B) {
		cycles.Benchmark(b, func(n int) {
			if square(100 * b.N); b.N != n {
				t.Fatalf("b.N is %d in a step of %d", b.N, n)
			}
		})
	})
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
