package marks

import (
	"fmt"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle/marks"
)

// The arguments of the Java benchmarks. The time is one of them: no case reads a clock.
const (
	capacity = 16384
	task     = "hi"
	tagName  = "tag"
	tagID    = 2
	nanos    = 1234
	linkID   = 9999
)

var marker = &marks.Marker{Name: task}

// A operation is one of the Java class's nine benchmarks, on the public library.
type operation struct {
	name string
	want marks.Mark
	loop func(r *marks.Ring, n int)
}

func operations() []operation {
	tag := marks.Tag{Name: tagName, ID: tagID}
	return []operation{
		{"link", marks.Mark{Op: marks.OpLink, Marker: marker, LinkID: linkID}, link},
		{"startname", marks.Mark{Op: marks.OpStart, Name: task, Nanos: nanos}, startName},
		{"startnametag", marks.Mark{Op: marks.OpStart, Name: task, Tagged: true, Tag: tag, Nanos: nanos}, startNameTag},
		{"startmarker", marks.Mark{Op: marks.OpStart, Marker: marker, Nanos: nanos}, startMarker},
		{"startmarkertag", marks.Mark{Op: marks.OpStart, Marker: marker, Tagged: true, Tag: tag, Nanos: nanos}, startMarkerTag},
		{"stopname", marks.Mark{Op: marks.OpStop, Name: task, Nanos: nanos}, stopName},
		{"stopnametag", marks.Mark{Op: marks.OpStop, Name: task, Tagged: true, Tag: tag, Nanos: nanos}, stopNameTag},
		{"stopmarker", marks.Mark{Op: marks.OpStop, Marker: marker, Nanos: nanos}, stopMarker},
		{"stopmarkertag", marks.Mark{Op: marks.OpStop, Marker: marker, Tagged: true, Tag: tag, Nanos: nanos}, stopMarkerTag},
	}
}

func link(r *marks.Ring, n int) {
	for range n {
		r.Link(linkID, marker)
	}
}

func startName(r *marks.Ring, n int) {
	for range n {
		r.Start(task, nanos)
	}
}

func startNameTag(r *marks.Ring, n int) {
	for range n {
		r.StartTagged(task, marks.Tag{Name: tagName, ID: tagID}, nanos)
	}
}

func startMarker(r *marks.Ring, n int) {
	for range n {
		r.StartMarker(marker, nanos)
	}
}

func startMarkerTag(r *marks.Ring, n int) {
	for range n {
		r.StartMarkerTagged(marker, marks.Tag{Name: tagName, ID: tagID}, nanos)
	}
}

func stopName(r *marks.Ring, n int) {
	for range n {
		r.Stop(task, nanos)
	}
}

func stopNameTag(r *marks.Ring, n int) {
	for range n {
		r.StopTagged(task, marks.Tag{Name: tagName, ID: tagID}, nanos)
	}
}

func stopMarker(r *marks.Ring, n int) {
	for range n {
		r.StopMarker(marker, nanos)
	}
}

func stopMarkerTag(r *marks.Ring, n int) {
	for range n {
		r.StopMarkerTagged(marker, marks.Tag{Name: tagName, ID: tagID}, nanos)
	}
}

func (op operation) on(capacity int) func() lab.Workload {
	return func() lab.Workload {
		r, err := marks.New(capacity)
		if err != nil {
			panic(err)
		}
		want := op.want
		want.Generation = 1
		return workload(capacity, func(n int) { op.loop(r, n) }, func() { check(r.Snapshot()[capacity-1], want) })
	}
}

// workload goes round a new ring once, so that its pages exist. A snapshot allocates and
// disturbs the caches, so the marks are checked only at the end.
func workload(capacity int, record func(n int), checkMarks func()) lab.Workload {
	record(capacity + 1)
	return lab.Workload{Step: record, Close: checkMarks}
}

func check[T comparable](got, want T) {
	if got != want {
		panic(fmt.Sprintf("marks: the ring gave %+v, want %+v", got, want))
	}
}
