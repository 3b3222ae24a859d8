package markring

import "unsafe"

// An Entry is one whole mark. Fields that its operation did not write are zero.
type Entry struct {
	Op         Op
	Generation uint32
	Name       string
	Marker     unsafe.Pointer
	Tag        Tag
	Value      int64
}

const (
	// maxBatch is how many marks a reader copies between looks at the index. Each look takes
	// the index's cache line from the writer.
	maxBatch = 128
	// attempts bounds the tries of a reader that is lapped before it has even one mark.
	attempts = 16
)

// Snapshot returns the newest marks that were whole when it copied them, oldest first.
func Snapshot[T any](r *Ring, convert func(Entry) T) []T {
	// The writer may go round the ring many times while this allocates, so the newest mark
	// to copy is chosen afterwards.
	out := make([]T, r.held(r.index.LoadAcquire()))
	for range attempts {
		end := r.index.LoadAcquire()
		for r.held(end) > len(out) {
			out = make([]T, min(2*r.held(end), r.Cap()))
			end = r.index.LoadAcquire()
		}
		want := out[:r.held(end)]
		if got := copyBefore(r, end, want, convert); len(got) > 0 || len(want) == 0 {
			return got
		}
	}
	return nil
}

// held returns the number of marks in the ring when its index is end.
func (r *Ring) held(end uint64) int { return int(min(end/step, uint64(r.Cap()))) }

// copyBefore fills out from its back with the marks before position end, and returns the part
// that it filled. It goes newest first because the writer replaces the oldest first.
func copyBefore[T any](r *Ring, end uint64, out []T, convert func(Entry) T) []T {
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
			out[left] = convert(batch[j].decode())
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
	if Op(mark.header.LoadAcquire())&Tagged != 0 {
		c.tag = tag.words()
	}
	c.header = mark.header.LoadAcquire() - position
}

// decode reads only the words that the mark wrote. The others are left from older marks.
func (c *copied) decode() Entry {
	e := Entry{Op: Op(c.header & opMask), Generation: uint32(c.header >> generationShift), Value: int64(c.mark.value)}
	if e.Op&Named != 0 {
		e.Name = unsafe.String(c.mark.subject, c.mark.length)
	} else {
		e.Marker = unsafe.Pointer(c.mark.subject)
	}
	if e.Op&Tagged != 0 {
		e.Tag = Tag{unsafe.String(c.tag.subject, c.tag.length), int64(c.tag.value)}
	}
	return e
}
