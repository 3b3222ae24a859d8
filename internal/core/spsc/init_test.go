package spsc

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
)

func TestCapacityLimitIsExact(t *testing.T) {
	for size, most := range map[uintptr]int{1: maxBytes, 8: maxBytes / 8, 24: maxBytes / 32, maxBytes: 1} {
		if n, err := roundCapacity(most, size); n != most || err != nil {
			t.Errorf("%d elements of %d bytes: %d, %v", most, size, n, err)
		}
		if _, err := roundCapacity(most+1, size); err == nil {
			t.Errorf("%d elements of %d bytes were allowed", most+1, size)
		}
	}
	if _, err := roundCapacity(1, maxBytes+1); err == nil || !strings.Contains(err.Error(), "queue pointers") {
		t.Errorf("an element over the limit: %v", err)
	}
}

func TestOnlyThePaddedRingKeepsItsWritersApart(t *testing.T) {
	var r Ring[int, access.Release, Paced, Padded]
	end := uintptr(0)
	for _, field := range [][2]uintptr{
		{unsafe.Offsetof(r.slots), unsafe.Offsetof(r.closed) + unsafe.Sizeof(r.closed) - unsafe.Offsetof(r.slots)},
		{unsafe.Offsetof(r.tail), unsafe.Sizeof(r.tail)},
		{unsafe.Offsetof(r.head), unsafe.Sizeof(r.head)},
		{unsafe.Offsetof(r.producer), unsafe.Offsetof(r.taken) + unsafe.Sizeof(r.taken) - unsafe.Offsetof(r.producer)},
		{unsafe.Offsetof(r.consumer), unsafe.Offsetof(r.pending) + unsafe.Sizeof(r.pending) - unsafe.Offsetof(r.consumer)},
		{unsafe.Sizeof(r), 0},
	} {
		if field[0] < end+128 {
			t.Errorf("the field at %d follows one that ends at %d", field[0], end)
		}
		end = field[0] + field[1]
	}
	var u Ring[int, access.Release, Paced, Unpadded]
	if gap := unsafe.Offsetof(u.head) - unsafe.Offsetof(u.tail); gap != 8 {
		t.Errorf("the unpadded indices are %d bytes apart", gap)
	}
}
