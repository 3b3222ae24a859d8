package marks

import (
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
)

const release, volatile = access.ReleaseLevel, access.VolatileLevel

// Each variant of link has its own loop, so that its levels are constants.

func linkVolatile(r *slots, n int) {
	for range n {
		r.link(volatile, volatile, linkID, marker)
	}
}

func linkVolatileIndex(r *slots, n int) {
	for range n {
		r.link(release, volatile, linkID, marker)
	}
}

func arraysRelease(r *arrays, n int) {
	for range n {
		r.link(release, release, linkID, marker)
	}
}

func arraysVolatile(r *arrays, n int) {
	for range n {
		r.link(volatile, volatile, linkID, marker)
	}
}

func arraysVolatileIndex(r *arrays, n int) {
	for range n {
		r.link(release, volatile, linkID, marker)
	}
}

// onSlots sets loop up on a ring in the library's layout.
func onSlots(capacity int, loop func(*slots, int)) func() lab.Workload {
	return func() lab.Workload {
		r := newSlots(capacity)
		return workload(capacity, func(n int) { loop(r, n) }, r.checkNewest)
	}
}

// onArrays sets loop up on a ring in Java's layout.
func onArrays(loop func(*arrays, int)) func() lab.Workload {
	return func() lab.Workload {
		r := newArrays(capacity)
		return workload(capacity, func(n int) { loop(r, n) }, r.checkNewest)
	}
}
