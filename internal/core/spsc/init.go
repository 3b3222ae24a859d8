package spsc

import (
	"fmt"
	"math/bits"
	"unsafe"
)

// maxBytes bounds a ring's array: 1 GiB, or 256 MiB in a 32-bit address space. A failed
// allocation ends a Go program, so a mistaken capacity must be refused before it is tried.
const maxBytes = 1 << (26 + bits.UintSize/16)

// A ring of up to smallBytes is often full. It gets twice the slots that it may fill, so that
// the producer does not write the cache lines that the consumer has only just left.
const smallBytes = 1024

// Init prepares a zero Ring for capacity elements, rounded up to a power of two.
func (r *Ring[T, M, R, P]) Init(capacity int) error {
	size := max(unsafe.Sizeof(r.slots[0]), 1)
	n, err := roundCapacity(capacity, size)
	if err != nil {
		return err
	}
	r.capacity = uint64(n)
	if uintptr(n)*size <= smallBytes {
		n *= 2
	}
	// The margins keep the array's first and last cache lines from other objects.
	margin := int(unsafe.Sizeof(*new(P)) / size)
	array := make([]T, margin+n+2+margin)[margin:]
	r.slots, r.pending, r.taken = array[:n:n], &array[n], &array[n+1]
	r.mask = uint64(n - 1)
	r.putter.state.Store(fencedRun)
	r.taker.state.Store(fencedRun)
	if paces[R]() {
		r.producer.fullRun = min(fullRun, r.capacity/2)
		r.consumer.fullRun = r.producer.fullRun
	}
	return nil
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
