package store

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// storeLinePair is two cache lines, which some CPUs fetch together.
const storeLinePair = 128

// storeNeighbours returns two cells that lie on one cache line, or on two that are not a pair.
func storeNeighbours(lines int) (first, second *varhandle.Uint64) {
	const perPair = storeLinePair / 8
	arena := make([]varhandle.Uint64, 3*perPair)
	start := -uintptr(unsafe.Pointer(&arena[0])) % storeLinePair / 8
	if lines == 1 {
		return &arena[start], &arena[start+1]
	}
	return &arena[start], &arena[start+perPair]
}

// storeSharing times two writers, each with a cell of its own. An operation is one store by each.
func storeSharing[M access.Mode](lines int) func(*testing.B) {
	return func(b *testing.B) {
		mine, theirs := storeNeighbours(lines)
		var running, start atomic.Bool
		var rival sync.WaitGroup
		rival.Go(func() {
			running.Store(true)
			storeAwait(&start)
			storeRepeatedly[M](theirs, b.N)
		})
		storeAwait(&running)
		b.ResetTimer()
		start.Store(true)
		storeRepeatedly[M](mine, b.N)
		rival.Wait()
		storeCheck(mine.Load())
		storeCheck(theirs.Load())
	}
}

// storeAwait spins, so that the writers start together and on different CPUs. It yields now
// and then in case they have to share one.
func storeAwait(flag *atomic.Bool) {
	for spins := 1; !flag.Load(); spins++ {
		if spins%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
}
