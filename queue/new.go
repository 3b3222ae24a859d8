package queue

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/pace"
)

// maxBytes bounds a ring's array: 1 GiB, or 256 MiB in a 32-bit address space. A failed
// allocation ends a Go program, so a mistaken capacity must be refused before it is tried.
const maxBytes = 1 << (26 + bits.UintSize/16)

// A ring of up to smallBytes is often full. It gets four times the slots that it may fill, so that neither
// side, nor its core's prefetcher, comes near the lines that the other has only just left. Twice gains little.
const smallBytes, slack = 16 << 10, 4

// The compiler can inline a function of varhandle into a package that does not import it only
// if this package has inlined it too. Instantiating Queue here does that.
var _ = New[byte]

// New returns an empty queue for capacity elements, rounded up to a power of two.
//
// It returns an error if capacity is not positive, or if that many elements would take more
// than 1 GiB (256 MiB on a 32-bit target). An element of no size counts as one byte.
func New[T any](capacity int) (*Queue[T], error) {
	q := new(Queue[T])
	size := max(unsafe.Sizeof(q.slots[0]), 1)
	n, err := roundCapacity(capacity, size)
	if err != nil {
		return nil, err
	}
	q.capacity = uint64(n)
	if uintptr(n)*size <= smallBytes {
		n *= slack
	}
	// The margins keep the array's first and last cache lines from other objects.
	margin := int(unsafe.Sizeof(padding{}) / size)
	array := make([]T, margin+n+2+margin)[margin:]
	q.slots, q.pending, q.taken = array[:n:n], &array[n], &array[n+1]
	q.mask = uint64(n - 1)
	q.putter.state.Store(fencedRun)
	q.taker.state.Store(fencedRun)
	q.producer.pacer, q.consumer.pacer = pace.New(q.capacity), pace.New(q.capacity)
	return q, nil
}

// roundCapacity returns the least power of two that holds capacity elements of size bytes.
func roundCapacity(capacity int, size uintptr) (int, error) {
	if capacity < 1 {
		return 0, fmt.Errorf("queue: capacity %d is not positive; ask for 1 or more", capacity)
	}
	if size > maxBytes {
		return 0, fmt.Errorf("queue: one element of %d bytes is over the limit of %d MiB; queue pointers instead",
			size, maxBytes>>20)
	}
	if most := 1 << (bits.Len(uint(maxBytes/size)) - 1); capacity > most {
		return 0, fmt.Errorf("queue: capacity %d is over the limit of %d MiB for this element type; ask for %d or less",
			capacity, maxBytes>>20, most)
	}
	return 1 << bits.Len(uint(capacity-1)), nil
}
