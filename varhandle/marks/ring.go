package marks

import (
	"fmt"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/fencebench/fencebench/varhandle"
)

// A Ring keeps the newest marks that one goroutine has recorded. Make one with [New].
//
// Only one goroutine at a time may call the recording methods: Start, Stop, Event, their
// tagged and marker forms, and Link. Any goroutine may call the others at any time.
type Ring struct {
	_          cpu.CacheLinePad // keeps two writers' rings off one line
	index      varhandle.Uint64 // the position of the next mark
	generation atomic.Uint64
	mask       uint64 // turns a position into an offset in slots
	slots      []slot
	tags       []slot // apart, so that untagged marks do not carry them through the cache
	_          cpu.CacheLinePad
}

// New returns an enabled ring that keeps the newest capacity marks, in 64 bytes each.
// The capacity must be a power of two from 1 to 2²⁴.
func New(capacity int) (*Ring, error) {
	if capacity < 1 || capacity > maxCapacity {
		return nil, fmt.Errorf("marks: capacity %d is out of range; use a power of two from 1 to %d", capacity, maxCapacity)
	}
	if capacity&(capacity-1) != 0 {
		return nil, fmt.Errorf("marks: capacity %d is not a power of two; the next is %d", capacity, 1<<bits.Len(uint(capacity)))
	}
	r := &Ring{mask: uint64(capacity-1) * step, slots: make([]slot, capacity), tags: make([]slot, capacity)}
	r.SetEnabled(true)
	return r, nil
}

// Start records that a task began at the time nanos.
func (r *Ring) Start(name string, nanos int64) {
	r.record(OpStart|named, name, nil, Tag{}, nanos)
}

// StartTagged is [Ring.Start] with a tag.
func (r *Ring) StartTagged(name string, tag Tag, nanos int64) {
	r.record(OpStart|named|tagged, name, nil, tag, nanos)
}

// StartMarker is [Ring.Start] with a marker for the name.
func (r *Ring) StartMarker(m *Marker, nanos int64) {
	r.record(OpStart, "", m, Tag{}, nanos)
}

// StartMarkerTagged is [Ring.Start] with a marker for the name, and a tag.
func (r *Ring) StartMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.record(OpStart|tagged, "", m, tag, nanos)
}

// Stop records that a task ended at the time nanos.
func (r *Ring) Stop(name string, nanos int64) {
	r.record(OpStop|named, name, nil, Tag{}, nanos)
}

// StopTagged is [Ring.Stop] with a tag.
func (r *Ring) StopTagged(name string, tag Tag, nanos int64) {
	r.record(OpStop|named|tagged, name, nil, tag, nanos)
}

// StopMarker is [Ring.Stop] with a marker for the name.
func (r *Ring) StopMarker(m *Marker, nanos int64) {
	r.record(OpStop, "", m, Tag{}, nanos)
}

// StopMarkerTagged is [Ring.Stop] with a marker for the name, and a tag.
func (r *Ring) StopMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.record(OpStop|tagged, "", m, tag, nanos)
}

// Event records that something happened at the time nanos.
func (r *Ring) Event(name string, nanos int64) {
	r.record(OpEvent|named, name, nil, Tag{}, nanos)
}

// EventTagged is [Ring.Event] with a tag.
func (r *Ring) EventTagged(name string, tag Tag, nanos int64) {
	r.record(OpEvent|named|tagged, name, nil, tag, nanos)
}

// EventMarker is [Ring.Event] with a marker for the name.
func (r *Ring) EventMarker(m *Marker, nanos int64) {
	r.record(OpEvent, "", m, Tag{}, nanos)
}

// EventMarkerTagged is [Ring.Event] with a marker for the name, and a tag.
func (r *Ring) EventMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.record(OpEvent|tagged, "", m, tag, nanos)
}

// Link records that the current task is tied to whichever tasks record the same id, usually
// in other rings. The marker may be nil.
func (r *Ring) Link(id int64, m *Marker) {
	r.record(OpLink, "", m, Tag{}, id)
}

// SetEnabled switches recording on or off. Switching it on begins a new generation; setting the
// state that the ring already has does nothing. The marks already recorded stay, and a recording
// call that is under way may still add its own.
func (r *Ring) SetEnabled(on bool) {
	on = on && r.Cap() > 0 // record checks no bounds
	for {
		old := r.generation.Load()
		if on == (old&enabled != 0) {
			return
		}
		next := old &^ enabled
		if on {
			next = enabled | uint64(uint32(old>>generationShift)+1)<<generationShift
		}
		if r.generation.CompareAndSwap(old, next) {
			return
		}
	}
}

// Enabled reports whether the ring is recording, so that a caller can skip reading the clock.
func (r *Ring) Enabled() bool { return r.generation.Load()&enabled != 0 }

// Cap returns the capacity that was given to [New].
func (r *Ring) Cap() int { return len(r.slots) }
