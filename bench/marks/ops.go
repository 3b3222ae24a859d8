package marks

import (
	"fmt"
	"testing"

	"github.com/fencebench/fencebench/varhandle/marks"
)

// The arguments of the Java benchmarks. The time is one of them: no case reads a clock.
const (
	marksCapacity = 16384
	marksTask     = "hi"
	marksTagName  = "tag"
	marksTagID    = 2
	marksNanos    = 1234
	marksLinkID   = 9999
)

var marksMarker = &marks.Marker{Name: marksTask}

// A marksOp is one of the Java class's nine benchmarks, on the public library.
type marksOp struct {
	name string
	want marks.Mark
	loop func(r *marks.Ring, n int)
}

func marksOps() []marksOp {
	tag := marks.Tag{Name: marksTagName, ID: marksTagID}
	return []marksOp{
		{"link", marks.Mark{Op: marks.OpLink, Marker: marksMarker, LinkID: marksLinkID}, marksLink},
		{"startname", marks.Mark{Op: marks.OpStart, Name: marksTask, Nanos: marksNanos}, marksStartName},
		{"startnametag", marks.Mark{Op: marks.OpStart, Name: marksTask, Tagged: true, Tag: tag, Nanos: marksNanos}, marksStartNameTag},
		{"startmarker", marks.Mark{Op: marks.OpStart, Marker: marksMarker, Nanos: marksNanos}, marksStartMarker},
		{"startmarkertag", marks.Mark{Op: marks.OpStart, Marker: marksMarker, Tagged: true, Tag: tag, Nanos: marksNanos}, marksStartMarkerTag},
		{"stopname", marks.Mark{Op: marks.OpStop, Name: marksTask, Nanos: marksNanos}, marksStopName},
		{"stopnametag", marks.Mark{Op: marks.OpStop, Name: marksTask, Tagged: true, Tag: tag, Nanos: marksNanos}, marksStopNameTag},
		{"stopmarker", marks.Mark{Op: marks.OpStop, Marker: marksMarker, Nanos: marksNanos}, marksStopMarker},
		{"stopmarkertag", marks.Mark{Op: marks.OpStop, Marker: marksMarker, Tagged: true, Tag: tag, Nanos: marksNanos}, marksStopMarkerTag},
	}
}

func marksLink(r *marks.Ring, n int) {
	for range n {
		r.Link(marksLinkID, marksMarker)
	}
}

func marksStartName(r *marks.Ring, n int) {
	for range n {
		r.Start(marksTask, marksNanos)
	}
}

func marksStartNameTag(r *marks.Ring, n int) {
	for range n {
		r.StartTagged(marksTask, marks.Tag{Name: marksTagName, ID: marksTagID}, marksNanos)
	}
}

func marksStartMarker(r *marks.Ring, n int) {
	for range n {
		r.StartMarker(marksMarker, marksNanos)
	}
}

func marksStartMarkerTag(r *marks.Ring, n int) {
	for range n {
		r.StartMarkerTagged(marksMarker, marks.Tag{Name: marksTagName, ID: marksTagID}, marksNanos)
	}
}

func marksStopName(r *marks.Ring, n int) {
	for range n {
		r.Stop(marksTask, marksNanos)
	}
}

func marksStopNameTag(r *marks.Ring, n int) {
	for range n {
		r.StopTagged(marksTask, marks.Tag{Name: marksTagName, ID: marksTagID}, marksNanos)
	}
}

func marksStopMarker(r *marks.Ring, n int) {
	for range n {
		r.StopMarker(marksMarker, marksNanos)
	}
}

func marksStopMarkerTag(r *marks.Ring, n int) {
	for range n {
		r.StopMarkerTagged(marksMarker, marks.Tag{Name: marksTagName, ID: marksTagID}, marksNanos)
	}
}

func (op marksOp) run(b *testing.B) {
	r, err := marks.New(marksCapacity)
	if err != nil {
		panic(err)
	}
	marksTime(b, func(n int) { op.loop(r, n) })
	want := op.want
	want.Generation = 1
	marksCheck(r.Snapshot()[marksCapacity-1], want)
}

// marksTime goes round a new ring once, so that its pages exist, and then times b.N marks.
func marksTime(b *testing.B, record func(n int)) {
	record(marksCapacity + 1)
	b.ResetTimer()
	record(b.N)
	b.StopTimer()
}

func marksCheck[T comparable](got, want T) {
	if got != want {
		panic(fmt.Sprintf("marks: the newest mark is %+v, want %+v", got, want))
	}
}
