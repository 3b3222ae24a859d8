package arena

import (
	"testing"
	"unsafe"
)

func addresses(p Placement) (x, y int) {
	xs, ys := p.Vectors()
	base := uintptr(unsafe.Pointer(&ys[0])) &^ (pageBytes - 1)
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

func TestBenchmarkRejectsAKernelThatDoesNothing(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Listing(1000, 0).Benchmark(func(int, []float64, []float64) {})(&testing.B{N: 3})
}
