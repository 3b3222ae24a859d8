package marks

import (
	"fmt"
	"runtime"
)

// A Mark is one recorded operation. Fields that the operation did not write are zero.
type Mark struct {
	Op     Op
	Tagged bool // whether Tag was given, since a zero Tag is a tag too
	// Generation is 1 in a new ring, and one more each time that recording is switched back on.
	// Marks may have gone unrecorded between two generations.
	Generation uint32
	Name       string
	Marker     *Marker
	Tag        Tag
	Nanos      int64
	LinkID     int64
}

// An Op is the kind of a mark. No mark has the zero Op.
type Op uint8

// Each Op comes from the methods of [Ring] that begin with its name.
const (
	OpStart Op = iota + 1
	OpStop
	OpEvent
	OpLink
)

// String returns "start", "stop", "event" or "link".
func (o Op) String() string {
	switch o {
	case OpStart:
		return "start"
	case OpStop:
		return "stop"
	case OpEvent:
		return "event"
	case OpLink:
		return "link"
	}
	return fmt.Sprintf("Op(%d)", uint8(o))
}

// A Tag tells apart the instances of a task, such as the requests that one handler serves.
type Tag struct {
	Name string
	ID   int64
}

// A Marker names a place in a program. Make it once and do not change it: a ring keeps the
// pointer, and a snapshot returns it.
type Marker struct {
	Name string
	File string
	Line int
}

// NewMarker returns a marker with its caller's file and line.
func NewMarker(name string) *Marker {
	_, file, line, _ := runtime.Caller(1)
	return &Marker{Name: name, File: file, Line: line}
}
