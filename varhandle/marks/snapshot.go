package marks

import "unsafe"

const (
	// maxBatch is how many marks a reader copies between looks at the index. Each look takes
	// the index's cache line from the writer.
	maxBatch = 128
	// attempts bounds the tries of a reader that is lapped before it has even one mark.
	attempts = 16
)

// Snapshot returns a gapless run of whole marks, oldest first. Unless it is empty, it reaches at
// least to the last mark that was recorded before the call. It neither clears the ring nor
// makes the writer wait.
//
// If nothing is recorded meanwhile, the run is all that the ring keeps: the newest [Ring.Cap]
// marks. Otherwise it lacks the oldest ones, which the writer reached first. It is empty only
// if the ring is, or if the writer went right round the ring during each of several attempts to
// copy one mark.
func (r *Ring) Snapshot() []Mark {
	// The writer may go round the ring many times while this allocates, so the newest mark
	// to copy is chosen afterwards.
	out := make([]Mark, r.held(r.index.LoadAcquire()))
	for range attempts {
		end := r.index.LoadAcquire()
		for r.held(end) > len(out) {
			out = make([]Mark, min(2*r.held(end), r.Cap()))
			end = r.index.LoadAcquire()
		}
		want := out[:r.held(end)]
		if got := r.copyBefore(end, want); len(got) > 0 || len(want) == 0 {
			return got
		}
	}
	return nil
}

// held returns the number of marks in the ring when its index is end.
func (r *Ring) held(end uint64) int { return int(min(end/step, uint64(r.Cap()))) }

// copyBefore fills out from its back with the marks before position end, and returns the part
// that it filled. It goes newest first because the writer replaces the oldest first.
func (r *Ring) copyBefore(end uint64, out []Mark) []Mark {
	var buffer [maxBatch]copied
	slots, tags, mask := r.slots, r.tags, r.mask
	left := len(out)
	// Batches start small, so that a fast writer on a small ring does not spoil the first.
	for size := 1; left > 0; size = min(2*size, maxBatch) {
		batch := buffer[:min(size, left)]
		for j := range batch {
			end -= step
			batch[j].load(end, &slots[end&mask/step], &tags[end&mask/step])
		}
		index := r.index.LoadAcquire()
		for j := range batch {
			// A stamp comes round again after 2²⁵ marks, so it is trusted only while the index
			// shows that the writer is at most one lap ahead.
			if index-batch[j].position > mask+step || batch[j].header&stampMask != 0 {
				return out[left:]
			}
			left--
			out[left] = batch[j].decode()
		}
	}
	return out
}

// copied is a slot as a reader found it. If the writer was replacing the slot, it mixes the words
// of two marks: one name's bytes, say, with another's length. So a subject stays a bare pointer,
// which keeps its target from the collector, until the stamp has shown that the copy is of one mark.
type copied struct {
	position  uint64
	header    uint64 // less the position
	mark, tag words
}

type words struct {
	value, length uint64
	subject       *byte
}

func (s *slot) words() words {
	return words{s.value.LoadAcquire(), s.length.LoadAcquire(), s.subject.LoadAcquire()}
}

// load reads the header last. The writer stores it first, so if any other word is from
// a later mark, the header is too.
func (c *copied) load(position uint64, mark, tag *slot) {
	c.position, c.mark = position, mark.words()
	if Op(mark.header.LoadAcquire())&tagged != 0 {
		c.tag = tag.words()
	}
	c.header = mark.header.LoadAcquire() - position
}

// decode reads only the words that the mark wrote. The others are left from older marks.
func (c *copied) decode() Mark {
	op := Op(c.header & opMask)
	m := Mark{Op: op &^ (named | tagged), Tagged: op&tagged != 0, Generation: uint32(c.header >> generationShift)}
	if m.Op == OpLink {
		m.LinkID = int64(c.mark.value)
	} else {
		m.Nanos = int64(c.mark.value)
	}
	if op&named != 0 {
		m.Name = unsafe.String(c.mark.subject, c.mark.length)
	} else {
		m.Marker = (*Marker)(unsafe.Pointer(c.mark.subject))
	}
	if m.Tagged {
		m.Tag = Tag{unsafe.String(c.tag.subject, c.tag.length), int64(c.tag.value)}
	}
	return m
}
