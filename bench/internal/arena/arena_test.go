package arena

import (
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/daxpy"
	"github.com/fencebench/fencebench/internal/lab"
)

func addresses(p Placement) (x, y int) {
	xs, ys := p.Vectors()
	base := uintptr(unsafe.Pointer(&ys[0])) &^ (2<<20 - 1)
	return int(uintptr(unsafe.Pointer(&xs[0])) - base), int(uintptr(unsafe.Pointer(&ys[0])) - base)
}

func TestListingPlacementsHaveTheJavaDistances(t *testing.T) {
	want := []int{-104, -56, -8, 40, 88, 88, 136, 184, 232, 280}
	ListingRows(func(size, offset int) {
		if x, y := addresses(Listing(size, offset)); y != 0 || x-2*pageBytes != want[0] {
			t.Errorf("size %d, offset %d: y at %d and x at %d, want 0 and 8192%+d", size, offset, y, x, want[0])
		}
		want = want[1:]
	})
	if len(want) != 0 {
		t.Errorf("%d rows are missing", len(want))
	}
}

func TestApartKeepsTheVectorsApart(t *testing.T) {
	for _, size := range []int{1, 511, 512, 513, 1024} {
		for _, at := range [][2]int{{0, 0}, {56, 0}, {8, Far}, {0, 4032}} {
			x, y := addresses(Apart(size, at[0], at[1]))
			if y != at[0] || x%pageBytes != at[1] || x < y+size*elementBytes {
				t.Errorf("Apart(%d, %d, %d) puts y at %d and x at %d", size, at[0], at[1], y, x)
			}
		}
	}
}

func passes(n int, x, y []float64) {
	for range n {
		daxpy.Axpy(Alpha, x, y)
	}
}

func turn(w lab.Workload, n int) {
	w.Before()
	w.Step(n)
	w.Check(n)
}

func TestOpenCasesShareTheArena(t *testing.T) {
	var open []lab.Workload
	for _, p := range []Placement{Apart(1, 0, 8), Listing(1000, 0), Listing(1024, 6), Apart(2*coreCacheSize, 0, Far)} {
		open = append(open, Kernel{Passes: passes}.Workload(p))
	}
	for n := range 3 {
		for _, w := range open {
			turn(w, 1+n) // panics on a wrong sum
		}
	}
	if x, _ := Apart(2*coreCacheSize, 0, Far).Vectors(); x[len(x)-2] != 1 {
		t.Errorf("x holds %v, so its pages were never written", x[len(x)-2])
	}
}

func TestCheckRejectsWorkLeftUndone(t *testing.T) {
	for name, lazy := range map[string]func(int, []float64, []float64){
		"a pass":           func(n int, x, y []float64) { passes(n-1, x, y) },
		"the last element": func(n int, x, y []float64) { passes(n, x[:len(x)-1], y[:len(y)-1]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			turn(Kernel{Passes: lazy}.Workload(Listing(1000, 0)), 3)
		})
	}
}
