package store

import (
	"unsafe"

	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle"
)

// linePair is two cache lines, which some CPUs fetch together.
const linePair = 128

// neighbours returns two cells that lie on one cache line, or on two that are not a pair.
func neighbours(lines int) (first, second *varhandle.Uint64) {
	const perPair = linePair / 8
	arena := make([]varhandle.Uint64, 3*perPair)
	start := -uintptr(unsafe.Pointer(&arena[0])) % linePair / 8
	if lines == 1 {
		return &arena[start], &arena[start+1]
	}
	return &arena[start], &arena[start+perPair]
}

// openSharing sets up two writers, each with a cell of its own. An operation is one store by each.
func openSharing[M access.Mode](lines int) func() lab.Workload {
	return func() lab.Workload {
		first, second := neighbours(lines)
		own := []*varhandle.Uint64{first, second}
		return team.Workload(len(own), func(thread, n int) { storeRepeatedly[M](own[thread], n) }, func(int) {
			check(first)
			check(second)
		})
	}
}
