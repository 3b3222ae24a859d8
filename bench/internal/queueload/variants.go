package queueload

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/core/pace"
	"github.com/fencebench/fencebench/varhandle"
)

// A Refresh says when a side reads the other side's index. The types differ in length because
// a test of length folds to a constant, where a method of a type parameter would be an indirect call.
type Refresh interface{ Paced | Eager | Uncached }

// A Padding is the gap between fields that different cores write.
type Padding interface{ Padded | Unpadded }

type (
	// Paced reads the index when the cached copy runs out, and first pauses if that gave only a few slots.
	Paced [1]byte
	// Eager is Paced without the pause.
	Eager [2]byte
	// Uncached keeps no copy: every call reads the index.
	Uncached [3]byte

	// Padded spans two cache lines, because x86 prefetchers fetch lines in pairs.
	Padded [128]byte
	// Unpadded lets both sides' fields share cache lines.
	Unpadded [0]byte
)

// A ring is package queue's Offer and Poll for integers, in a form whose design can be undone a step at a time.
type ring[M access.Mode, R Refresh, P Padding] struct {
	_        P
	slots    []int
	_        P
	tail     varhandle.Uint64
	_        P
	head     varhandle.Uint64
	_        P
	producer side
	_        P
	consumer side
	_        P
}

type side struct {
	index, limit uint64 // index may reach limit without a read of the other side's
	run          uint64 // the slots that the latest such read gave
	pacer        pace.Pacer
}

// Ring opens a variant of the library's ring. The capacity must be a power of two.
func Ring[M access.Mode, R Refresh, P Padding](capacity int) Pipe {
	r := &ring[M, R, P]{slots: ownLines(capacity)}
	if len(*new(R)) == len(Paced{}) {
		r.producer.pacer, r.consumer.pacer = pace.New(uint64(capacity)), pace.New(uint64(capacity))
	}
	return r
}

func (r *ring[M, R, P]) Send(first, end int) int {
	return Send(first, end, func(v int) bool {
		s := &r.producer
		if len(*new(R)) == len(Uncached{}) {
			s.limit = r.head.LoadAcquire() + uint64(len(r.slots))
		} else if s.index == s.limit {
			s.refresh(&r.head, uint64(len(r.slots)), r.slots)
		}
		tail := s.index
		if tail == s.limit {
			return false
		}
		r.slots[int(tail)&(len(r.slots)-1)], s.index = v, tail+1
		publish[M](&r.tail, tail+1)
		return true
	})
}

func (r *ring[M, R, P]) Receive(first, end int) int {
	return Receive(first, end, func() (v int, ok bool) {
		s := &r.consumer
		if len(*new(R)) == len(Uncached{}) {
			s.limit = r.tail.LoadAcquire()
		} else if s.index == s.limit {
			s.refresh(&r.tail, 0, r.slots)
		}
		head := s.index
		if head == s.limit {
			return 0, false
		}
		slot := &r.slots[int(head)&(len(r.slots)-1)]
		v, *slot, s.index = *slot, 0, head+1
		publish[M](&r.head, head+1)
		return v, true
	})
}

// refresh moves the limit to lead slots past the other side's index, and prefetches as package queue does.
func (s *side) refresh(other *varhandle.Uint64, lead uint64, slots []int) {
	if 1 < s.run && s.run < s.pacer.FullRun {
		s.pacer.Pause(s.index, s.pacer.FullRun-s.run)
	}
	s.limit = other.LoadAcquire() + lead
	const size, line, most = uint64(unsafe.Sizeof(0)), 64, 512
	if s.run = s.limit - s.index; s.run*size >= 2*line {
		rest := slots[int(s.index)&(len(slots)-1):]
		pace.Prefetch(unsafe.Pointer(&rest[0]), uintptr(min(s.run*size-line, uint64(len(rest))*size, most)))
	}
}

// publish makes v, and everything written before it, visible to the other side.
func publish[M access.Mode](c *varhandle.Uint64, v uint64) {
	if unsafe.Sizeof(*new(M)) == access.VolatileLevel {
		c.Store(v) // XCHG
	} else {
		c.StoreRelease(v) // MOV
	}
}

// inline calls body. A function literal that is called once has ten times the compiler's usual
// budget, so this puts a long method into its caller's loop.
func inline(body func()) { body() }
