package daxpy

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/testkit/axpytest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func each(t *testing.T, test func(t *testing.T, f axpytest.Func, fused bool)) {
	t.Run("Axpy", func(t *testing.T) { test(t, Axpy, false) })
	t.Run("AxpyFMA", func(t *testing.T) { test(t, AxpyFMA, true) })
}

func TestEqualsThePlainLoop(t *testing.T) { each(t, axpytest.Conform) }

func TestAnyTwoSlicesOfOneArray(t *testing.T) {
	original := axpytest.Values(rand.New(rand.NewPCG(1, 1)), 5*piece)
	near := func(points ...int) *rapid.Generator[int] {
		return rapid.Custom(func(t *rapid.T) int {
			return max(0, rapid.SampledFrom(points).Draw(t, "point")+rapid.IntRange(-40, 40).Draw(t, "beside"))
		})
	}
	each(t, func(t *testing.T, f axpytest.Func, fused bool) {
		rapid.Check(t, func(t *rapid.T) {
			n := near(0, 200, piece, 2*piece).Draw(t, "n")
			x, y := 0, near(0, n, piece).Draw(t, "distance")
			if rapid.Bool().Draw(t, "y first") {
				x, y = y, x
			}
			size, alpha := x+y+n+8, rapid.Float64Range(-1, 1).Draw(t, "alpha")
			got, want := slices.Clone(original[:size]), slices.Clone(original[:size])
			f(alpha, got[x:x+n], got[y:y+n])
			axpytest.Plain(fused)(alpha, want[x:x+n], want[y:y+n])
			if err := axpytest.Same(got, want); err != nil {
				t.Fatal(err)
			}
		})
	})
}

// Random values soon turn into NaN along a chain, which would hide a wrong order. A running sum does not.
func TestOverlapCarriesEachResultForward(t *testing.T) {
	each(t, func(t *testing.T, f axpytest.Func, _ bool) {
		for distance := 1; distance < 200; distance++ {
			v := slices.Repeat([]float64{1}, 200+distance)
			f(1, v[:200], v[distance:])
			for i, got := range v {
				if want := float64(1 + i/distance); got != want {
					t.Fatalf("distance %d: element %d is %v, want %v", distance, i, got, want)
				}
			}
		}
	})
}

func TestDifferentLengthsPanicBeforeWriting(t *testing.T) {
	each(t, func(t *testing.T, f axpytest.Func, _ bool) {
		for _, n := range [][2]int{{3, 5}, {5, 3}, {0, 1}, {2 * piece, 2*piece + 1}} {
			x, y := slices.Repeat([]float64{1}, n[0]), make([]float64, n[1])
			message := func() (message string) {
				defer func() { message = fmt.Sprint(recover()) }()
				f(1, x, y)
				return ""
			}()
			if !strings.Contains(message, fmt.Sprintf("len(x) is %d but len(y) is %d", n[0], n[1])) || slices.Max(y) != 0 {
				t.Errorf("lengths %v: panic %q, and y reached %v", n, message, slices.Max(y))
			}
		}
	})
}

func raceEnabled() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestAllocatesNothing(t *testing.T) {
	allocs := testing.AllocsPerRun(10, func() {
		var x, y [100]float64 // stay on the stack only if the arguments do not escape
		Axpy(2, x[:], y[:])
		AxpyFMA(2, x[:], y[:])
		Axpy(2, nil, nil)
	})
	if allocs != 0 && !raceEnabled() {
		t.Errorf("%v allocations", allocs)
	}
}

// With one P, the watcher runs only while Axpy is preempted. It must find a pass half done.
func TestLongVectorCanBePreempted(t *testing.T) {
	if testing.Short() || raceEnabled() {
		t.Skip("slow, and reads y while it is written")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	x, y := slices.Repeat([]float64{1}, 4<<20), make([]float64, 4<<20)
	var seen, over atomic.Bool
	go func() {
		for !over.Load() && !seen.Load() {
			seen.Store(y[0] != y[len(y)-1])
			runtime.Gosched()
		}
	}()
	for pass := 0; pass < 200 && !seen.Load(); pass++ {
		Axpy(1, x, y)
	}
	over.Store(true)
	if !seen.Load() {
		t.Error("Axpy was never stopped in the middle of a vector")
	}
}

// BenchmarkStopTheWorld shows how long a 1 GiB pass keeps the collector waiting.
func BenchmarkStopTheWorld(b *testing.B) {
	y := slices.Repeat([]float64{1}, 1<<27)
	var over atomic.Bool
	started, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for close(started); !over.Load(); {
			Axpy(0, y, y)
		}
	}()
	<-started
	for b.Loop() {
		runtime.ReadMemStats(new(runtime.MemStats))
	}
	over.Store(true)
	<-done
}
