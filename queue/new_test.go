package queue

import (
	"strings"
	"testing"
	"unsafe"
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

func TestTheWritersAreCacheLinesApart(t *testing.T) {
	var q Queue[int]
	end := uintptr(0)
	for _, field := range [][2]uintptr{
		{unsafe.Offsetof(q.slots), unsafe.Offsetof(q.ending) + unsafe.Sizeof(q.ending) - unsafe.Offsetof(q.slots)},
		{unsafe.Offsetof(q.tail), unsafe.Sizeof(q.tail)},
		{unsafe.Offsetof(q.head), unsafe.Sizeof(q.head)},
		{unsafe.Offsetof(q.producer), unsafe.Offsetof(q.taken) + unsafe.Sizeof(q.taken) - unsafe.Offsetof(q.producer)},
		{unsafe.Offsetof(q.consumer), unsafe.Offsetof(q.pending) + unsafe.Sizeof(q.pending) - unsafe.Offsetof(q.consumer)},
		{unsafe.Sizeof(q), 0},
	} {
		if field[0] < end+128 {
			t.Errorf("the field at %d follows one that ends at %d", field[0], end)
		}
		end = field[0] + field[1]
	}
}
