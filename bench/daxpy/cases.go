package daxpy

import (
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/internal/lab"
)

func placementName(impl string, size, offset int) string {
	return fmt.Sprintf("Daxpy/impl=%s/size=%d/offset=%d", impl, size, offset)
}

func placements() []lab.Case {
	var cases []lab.Case
	for _, k := range []arena.Kernel{scalar, c2, avx2, avx512, arena.Auto} {
		arena.ListingRows(func(size, offset int) {
			cases = append(cases, k.Case(placementName(k.Name, size, offset), arena.Listing(size, offset)))
		})
	}
	return cases
}

// sweepSize keeps both vectors in the first cache.
const sweepSize = 1024

// distances moves x in whole cache lines, so that alignment stays the same.
func distances() []lab.Case {
	var cases []lab.Case
	for _, k := range []arena.Kernel{c2, arena.Auto} {
		for distance := 0; distance < 4096; distance += 64 {
			if distance%256 != 0 && distance > 256 && distance < 3584 {
				continue // fine steps only near a multiple of 4096
			}
			c := k.Case(fmt.Sprintf("DaxpyDistance/impl=%s/distance=%d", k.Name, distance), arena.Apart(sweepSize, 0, distance))
			c.Full = k.Name != c2.Name || !slices.Contains([]int{0, 1024, arena.Far, 3840, 4032}, distance)
			cases = append(cases, c)
		}
	}
	return cases
}

// misalignments moves one vector within its cache line, far from any aliasing.
func misalignments() []lab.Case {
	var cases []lab.Case
	for _, k := range []arena.Kernel{c2, arena.Auto} {
		for _, vector := range []string{"x", "y"} {
			for bytes := 0; bytes < 64; bytes += 8 {
				p := arena.Apart(sweepSize, 0, arena.Far+bytes)
				if vector == "y" {
					p = arena.Apart(sweepSize, bytes, arena.Far)
				}
				c := k.Case(fmt.Sprintf("DaxpyMisalign/impl=%s/vector=%s/bytes=%d", k.Name, vector, bytes), p)
				c.Full = k.Name != c2.Name || bytes != 0 && bytes != 8 && bytes != 32
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func sizes() []lab.Case {
	var cases []lab.Case
	for _, k := range []arena.Kernel{scalar, c2, arena.Auto} {
		for size := 16; size <= arena.MaxSize; size *= 2 {
			c := k.Case(fmt.Sprintf("DaxpySize/impl=%s/size=%d", k.Name, size), arena.Apart(size, 0, arena.Far))
			c.Full = k.Name != arena.Auto.Name || !slices.Contains([]int{16, 128, 1 << 10, 16 << 10, 256 << 10, arena.MaxSize}, size)
			cases = append(cases, c)
		}
	}
	return cases
}
