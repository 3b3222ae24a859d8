package marks

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/markring"
	"github.com/fencebench/fencebench/internal/lab"
)

// Each variant of link has its own loop, so that its mode is a constant.

func linkVolatile(r *markring.Ring, n int) {
	for range n {
		r.Record(markring.Volatile, markring.Link, "", unsafe.Pointer(marker), markring.Tag{}, linkID)
	}
}

func linkVolatileIndex(r *markring.Ring, n int) {
	for range n {
		r.Record(markring.VolatileIndex, markring.Link, "", unsafe.Pointer(marker), markring.Tag{}, linkID)
	}
}

func arraysRelease(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.Release, linkID, unsafe.Pointer(marker))
	}
}

func arraysVolatile(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.Volatile, linkID, unsafe.Pointer(marker))
	}
}

func arraysVolatileIndex(r *markring.Arrays, n int) {
	for range n {
		r.Link(markring.VolatileIndex, linkID, unsafe.Pointer(marker))
	}
}

// onRing times loop on the ring that package marks wraps.
func onRing(loop func(*markring.Ring, int)) func() lab.Workload {
	return func() lab.Workload {
		r := new(markring.Ring)
		if err := r.Init(capacity); err != nil {
			panic(err)
		}
		return workload(func(n int) { loop(r, n) }, func() {
			checkLink(markring.Snapshot(r, func(e markring.Entry) markring.Entry { return e })[capacity-1])
		})
	}
}

// onArrays times loop on a ring in Java's layout.
func onArrays(loop func(*markring.Arrays, int)) func() lab.Workload {
	return func() lab.Workload {
		r := markring.NewArrays(capacity)
		return workload(func(n int) { loop(r, n) }, func() { checkLink(r.Newest()) })
	}
}

func checkLink(got markring.Entry) {
	check(got, markring.Entry{Op: markring.Link, Generation: 1, Marker: unsafe.Pointer(marker), Value: linkID})
}
