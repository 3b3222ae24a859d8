package marks

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/core/markring"
	"github.com/fencebench/fencebench/internal/lab"
)

const release, volatile = access.ReleaseLevel, access.VolatileLevel

// Each variant of link has its own loop, so that its levels are constants.

func linkRelease(r *markring.Ring, n int) {
	for range n {
		r.Record(release, release, markring.Link, "", unsafe.Pointer(marker), markring.Tag{}, linkID)
	}
}

func linkVolatile(r *markring.Ring, n int) {
	for range n {
		r.Record(volatile, volatile, markring.Link, "", unsafe.Pointer(marker), markring.Tag{}, linkID)
	}
}

func linkVolatileIndex(r *markring.Ring, n int) {
	for range n {
		r.Record(release, volatile, markring.Link, "", unsafe.Pointer(marker), markring.Tag{}, linkID)
	}
}

func arraysRelease(r *markring.Arrays, n int) {
	for range n {
		r.Link(release, release, linkID, unsafe.Pointer(marker))
	}
}

func arraysVolatile(r *markring.Arrays, n int) {
	for range n {
		r.Link(volatile, volatile, linkID, unsafe.Pointer(marker))
	}
}

func arraysVolatileIndex(r *markring.Arrays, n int) {
	for range n {
		r.Link(release, volatile, linkID, unsafe.Pointer(marker))
	}
}

var wantLink = markring.Entry{Op: markring.Link, Generation: 1, Marker: unsafe.Pointer(marker), Value: linkID}

// onRing sets loop up on the ring that package marks wraps.
func onRing(capacity int, loop func(*markring.Ring, int)) func() lab.Workload {
	return func() lab.Workload {
		r := new(markring.Ring)
		if err := r.Init(capacity); err != nil {
			panic(err)
		}
		return workload(capacity, func(n int) { loop(r, n) }, func() {
			checked := markring.Snapshot(r, func(e markring.Entry) struct{} {
				check(e, wantLink)
				return struct{}{}
			})
			check(len(checked), capacity)
		})
	}
}

// onArrays sets loop up on a ring in Java's layout.
func onArrays(loop func(*markring.Arrays, int)) func() lab.Workload {
	return func() lab.Workload {
		r := markring.NewArrays(capacity)
		return workload(capacity, func(n int) { loop(r, n) }, func() { check(r.Newest(), wantLink) })
	}
}
