package marks

import (
	"fmt"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/core/markring"
)

const release = access.ReleaseLevel

// A Ring keeps the newest marks that one goroutine has recorded. Make one with [New].
//
// Only one goroutine at a time may call the recording methods: Start, Stop, Event, their
// tagged and marker forms, and Link. Any goroutine may call the others at any time.
type Ring struct {
	core markring.Ring
}

// New returns an enabled ring that keeps the newest capacity marks, in 64 bytes each.
// The capacity must be a power of two from 1 to 2²⁴.
func New(capacity int) (*Ring, error) {
	r := new(Ring)
	if err := r.core.Init(capacity); err != nil {
		return nil, fmt.Errorf("marks: %w", err)
	}
	return r, nil
}

// Start records that a task began at the time nanos.
func (r *Ring) Start(name string, nanos int64) {
	r.core.Record(release, release, markring.Start|markring.Named, name, nil, markring.Tag{}, nanos)
}

// StartTagged is [Ring.Start] with a tag.
func (r *Ring) StartTagged(name string, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Start|markring.Named|markring.Tagged, name, nil, markring.Tag(tag), nanos)
}

// StartMarker is [Ring.Start] with a marker for the name.
func (r *Ring) StartMarker(m *Marker, nanos int64) {
	r.core.Record(release, release, markring.Start, "", unsafe.Pointer(m), markring.Tag{}, nanos)
}

// StartMarkerTagged is [Ring.Start] with a marker for the name, and a tag.
func (r *Ring) StartMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Start|markring.Tagged, "", unsafe.Pointer(m), markring.Tag(tag), nanos)
}

// Stop records that a task ended at the time nanos.
func (r *Ring) Stop(name string, nanos int64) {
	r.core.Record(release, release, markring.Stop|markring.Named, name, nil, markring.Tag{}, nanos)
}

// StopTagged is [Ring.Stop] with a tag.
func (r *Ring) StopTagged(name string, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Stop|markring.Named|markring.Tagged, name, nil, markring.Tag(tag), nanos)
}

// StopMarker is [Ring.Stop] with a marker for the name.
func (r *Ring) StopMarker(m *Marker, nanos int64) {
	r.core.Record(release, release, markring.Stop, "", unsafe.Pointer(m), markring.Tag{}, nanos)
}

// StopMarkerTagged is [Ring.Stop] with a marker for the name, and a tag.
func (r *Ring) StopMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Stop|markring.Tagged, "", unsafe.Pointer(m), markring.Tag(tag), nanos)
}

// Event records that something happened at the time nanos.
func (r *Ring) Event(name string, nanos int64) {
	r.core.Record(release, release, markring.Event|markring.Named, name, nil, markring.Tag{}, nanos)
}

// EventTagged is [Ring.Event] with a tag.
func (r *Ring) EventTagged(name string, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Event|markring.Named|markring.Tagged, name, nil, markring.Tag(tag), nanos)
}

// EventMarker is [Ring.Event] with a marker for the name.
func (r *Ring) EventMarker(m *Marker, nanos int64) {
	r.core.Record(release, release, markring.Event, "", unsafe.Pointer(m), markring.Tag{}, nanos)
}

// EventMarkerTagged is [Ring.Event] with a marker for the name, and a tag.
func (r *Ring) EventMarkerTagged(m *Marker, tag Tag, nanos int64) {
	r.core.Record(release, release, markring.Event|markring.Tagged, "", unsafe.Pointer(m), markring.Tag(tag), nanos)
}

// Link records that the current task is tied to whichever tasks record the same id, usually
// in other rings. The marker may be nil.
func (r *Ring) Link(id int64, m *Marker) {
	r.core.Record(release, release, markring.Link, "", unsafe.Pointer(m), markring.Tag{}, id)
}

// SetEnabled switches recording on or off. Switching it on begins a new generation; setting the
// state that the ring already has does nothing. The marks already recorded stay, and a recording
// call that is under way may still add its own.
func (r *Ring) SetEnabled(on bool) { r.core.SetEnabled(on) }

// Enabled reports whether the ring is recording, so that a caller can skip reading the clock.
func (r *Ring) Enabled() bool { return r.core.Enabled() }

// Cap returns the capacity that was given to [New].
func (r *Ring) Cap() int { return r.core.Cap() }

// Snapshot returns a gapless run of whole marks, oldest first. Unless it is empty, it reaches at
// least to the last mark that was recorded before the call. It neither clears the ring nor
// makes the writer wait.
//
// If nothing is recorded meanwhile, the run is all that the ring keeps: the newest [Ring.Cap]
// marks. Otherwise it lacks the oldest ones, which the writer reached first. It is empty only
// if the ring is, or if the writer went right round the ring during each of several attempts to
// copy one mark.
func (r *Ring) Snapshot() []Mark { return markring.Snapshot(&r.core, newMark) }
