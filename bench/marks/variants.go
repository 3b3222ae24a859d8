package marks

import (
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/markring"
)

// Each variant of link has its own loop, so that its mode is a constant.

func marksLinkVolatile(r *markring.Ring, n int) {
	for range n {
		r.Record(markring.Volatile, markring.Link, "", unsafe.Pointer(marksMarker), markring.Tag{}, marksLinkID)
	}
}

func marksLinkVolatileIndex(r *markring.Ring, n int) {
	for range n {
		r.Record(markring.VolatileIndex, markring.Link, "", unsafe.Pointer(marksMarker), markring.Tag{}, marksLinkID)
	}
}

func marksArraysRelease(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.Release, marksLinkID, unsafe.Pointer(marksMarker))
	}
}

func marksArraysVolatile(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.Volatile, marksLinkID, unsafe.Pointer(marksMarker))
	}
}

func marksArraysVolatileIndex(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.VolatileIndex, marksLinkID, unsafe.Pointer(marksMarker))
	}
}

// marksOnRing times loop on the ring that package marks wraps.
func marksOnRing(loop func(*markring.Ring, int)) func(*testing.B) {
	return func(b *testing.B) {
		r := new(markring.Ring)
		if err := r.Init(marksCapacity); err != nil {
			panic(err)
		}
		marksTime(b, func(n int) { loop(r, n) })
		marksCheckLink(markring.Snapshot(r, func(e markring.Entry) markring.Entry { return e })[marksCapacity-1])
	}
}

// marksOnArrays times loop on a ring in Java's layout.
func marksOnArrays(loop func(*markring.Arrays, int)) func(*testing.B) {
	return func(b *testing.B) {
		r := markring.NewArrays(marksCapacity)
		marksTime(b, func(n int) { loop(r, n) })
		marksCheckLink(r.Newest())
	}
}

func marksCheckLink(got markring.Entry) {
	marksCheck(got, markring.Entry{Op: markring.Link, Generation: 1, Marker: unsafe.Pointer(marksMarker), Value: marksLinkID})
}
