package asm

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Kernel is one of the loops that package daxpy chooses from. All give the same bits.
type Kernel = uint32

// The kernels, the likeliest to be fastest first.
const (
	Untimed Kernel = iota
	AVX512
	AVX512VL // which has no fused form
	AVX2
	Plain
)

// A [Table] is for lengths from TimedFrom to Longest. Below that, all kernels run the same instructions.
const (
	TimedFrom = 32
	Longest   = bands * bandWidth
)

const (
	bands, bandWidth = 16, 1024 // a band's vectors take 16 KiB more, so each size of cache ends with one
	fewestRounds     = 15
	// Timing takes milliseconds, so it waits until a band has had so many calls.
	worthTiming = 1000
	// A core runs vector code slowly for its first milliseconds, and a neighbour stays as long. This is about 10 ms.
	timingTicks = 30e6
	// Another kernel must be this much faster to take the place of a likelier one, so that noise seldom decides.
	clearGain = 1.03
)

// A Table holds the fastest kernel for each band of lengths. Every new CPU has wanted another, so it times them.
type Table struct{ kernels, calls [bands]atomic.Uint32 }

// The tables.
var (
	Unfused Table
	Fused   Table
)

// For returns the kernel for n elements, or Untimed.
func (t *Table) For(n int) Kernel { return t.kernels[uint(n-1)/bandWidth%bands].Load() }

// bench is the place where kernels are timed. The system gives it memory only where that is touched.
var bench struct {
	sync.Mutex
	room [2*Longest + 1024]float64
}

// TimeAndRun is the call of a kernel for a length that is Untimed.
func (t *Table) TimeAndRun(alpha float64, x, y *float64, n int) {
	if t.calls[(n-1)/bandWidth].Add(1) >= worthTiming {
		t.Time(n)
	}
	if t == &Fused { // an indirect call would make the callers' vectors escape to the heap
		AxpyFMAAVX2(alpha, x, y, n)
	} else {
		AxpyAVX2(alpha, x, y, n)
	}
}

// Time returns the kernel for n elements, and times the candidates if no other goroutine is doing so.
func (t *Table) Time(n int) Kernel {
	if !bench.TryLock() {
		return AVX2
	}
	defer bench.Unlock()
	if k := t.For(n); k != Untimed {
		return k
	}
	band := (n - 1) / bandWidth
	n = (band + 1) * bandWidth
	const line, quarterPage = 8, 128 // in elements
	y := bench.room[-uintptr(unsafe.Pointer(&bench.room))%64/8:]
	x := y[n+2*quarterPage:] // half a page further, clear of 4K aliasing
	kernels := t.candidates()
	cost := func(i int) int64 {
		run := t.function(kernels[i])
		run(1, &x[0], &y[0], n) // wakes its vector units
		start := ticks()
		for range max(1, 4/(band+1)) {
			run(1, &x[0], &y[0], n)
			run(1, &x[line+1], &y[0], n)
		}
		return ticks() - start
	}
	start := ticks()
	t.kernels[band].Store(kernels[fastest(len(kernels), cost, func() bool { return uint64(ticks()-start) > timingTicks })])
	return t.For(n)
}

// fastest lets the candidates take turns until it has had enough, and goes by the best time of each. Another kernel is
// the fastest while the core is cold or shared, but those times are all worse.
func fastest(candidates int, cost func(i int) int64, enough func() bool) (best int) {
	var least [Plain]int64
	for round := 0; round < fewestRounds || !enough(); round++ {
		for i := range candidates {
			if c := cost(i); round == 0 || c > 0 && c < least[i] {
				least[i] = c
			}
		}
	}
	for i := range candidates {
		if float64(least[best]) > clearGain*float64(least[i]) {
			best = i
		}
	}
	return best
}

var (
	allKernels   = []Kernel{AVX512, AVX512VL, AVX2, Plain}
	fusedKernels = []Kernel{AVX512, AVX2, Plain}
)

func (t *Table) candidates() []Kernel {
	switch {
	case !HasAVX512:
		return fusedKernels[1:]
	case t == &Fused || !hasAVX512VL:
		return fusedKernels
	}
	return allKernels
}

func (t *Table) function(k Kernel) func(alpha float64, x, y *float64, n int) {
	type kernels = [Plain + 1]func(float64, *float64, *float64, int)
	if t == &Fused {
		return kernels{AVX512: AxpyFMAAVX512, AVX2: AxpyFMAAVX2, Plain: AxpyFMAPlain}[k]
	}
	return kernels{AVX512: AxpyAVX512, AVX512VL: AxpyAVX512VL, AVX2: AxpyAVX2, Plain: AxpyPlain}[k]
}
