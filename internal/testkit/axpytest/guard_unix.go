//go:build unix

package axpytest

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded returns random values between two pages that fault when touched.
func guarded(t *testing.T, rng *rand.Rand, protection int) []float64 {
	page := os.Getpagesize()
	region, err := unix.Mmap(-1, 0, 5*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(region) })
	values := unsafe.Slice((*float64)(unsafe.Pointer(&region[page])), 3*page/8)
	copy(values, Values(rng, len(values)))
	if err := errors.Join(unix.Mprotect(region, unix.PROT_NONE), unix.Mprotect(region[page:4*page], protection)); err != nil {
		t.Fatal(err)
	}
	return values
}

// guardPages puts each end of each vector against a guard page, at every alignment of the other. X is read-only.
func guardPages(t *testing.T, f, plain Func) {
	rng := rand.New(rand.NewPCG(2, 2))
	xs, ys := guarded(t, rng, unix.PROT_READ), guarded(t, rng, unix.PROT_READ|unix.PROT_WRITE)
	fresh := slices.Clone(ys)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, n := range lengths() {
		last := len(xs) - n
		for skew := range 8 {
			for _, at := range [][2]int{{0, skew}, {skew, 0}, {last, last - skew}, {last - skew, last}} {
				x, y, want := xs[at[0]:][:n], ys[at[1]:][:n], slices.Clone(fresh[:n])
				copy(y, want)
				f(1.1, x, y)
				plain(1.1, x, want)
				if err := Same(y, want); err != nil {
					t.Fatalf("length %d, x at %d, y at %d: %v", n, at[0], at[1], err)
				}
			}
		}
	}
}
