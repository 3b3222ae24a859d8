package locks

import (
	"sync"
	"unsafe"

	"github.com/fencebench/fencebench/varhandle"
)

// A counter has the fields for every way to count. A case uses one way, and the rest stay zero.
// It is one cache line, so a lock travels between cores with the value that it guards.
type counter struct {
	mutex   sync.Mutex
	rw      sync.RWMutex
	guarded uint64           // by either lock
	cell    varhandle.Uint64 // for every way that takes no lock
	box     chan uint64      // holds the count, except while a thread has taken it out
}

// linePair is two cache lines, which some CPUs fetch together.
const linePair = 128

// newCounter returns a counter that has a pair of lines to itself. Go aligns an object of this size to its size.
func newCounter() *counter {
	padded := new(struct {
		counter
		_ [linePair - unsafe.Sizeof(counter{})]byte
	})
	padded.box = make(chan uint64, 1)
	padded.box <- 0
	return &padded.counter
}

func (c *counter) total() uint64 {
	boxed := <-c.box
	c.box <- boxed
	return c.guarded + c.cell.Load() + boxed
}

// Each function below adds 1 to the counter n times.

func countByMutex(c *counter, n int) {
	for range n {
		c.mutex.Lock()
		c.guarded++
		c.mutex.Unlock()
	}
}

func countByAdd(c *counter, n int) {
	for range n {
		c.cell.Add(1)
	}
}

// countByRelease would lose counts if another thread wrote between its load and its store.
func countByRelease(c *counter, n int) {
	for range n {
		c.cell.StoreRelease(c.cell.LoadPlain() + 1)
	}
}

func countByCAS(c *counter, n int) {
	for range n {
		for {
			if old := c.cell.Load(); c.cell.CompareAndSwap(old, old+1) {
				break
			}
		}
	}
}

func countByRWMutex(c *counter, n int) {
	for range n {
		c.rw.Lock()
		c.guarded++
		c.rw.Unlock()
	}
}

func countByChannel(c *counter, n int) {
	for range n {
		c.box <- <-c.box + 1
	}
}

// Each function below reads the counter n times, and returns the sum of what it read.

func readByLoad(c *counter, n int) (sum uint64) {
	for range n {
		sum += c.cell.Load()
	}
	return sum
}

func readByRWMutex(c *counter, n int) (sum uint64) {
	for range n {
		c.rw.RLock()
		sum += c.guarded
		c.rw.RUnlock()
	}
	return sum
}
