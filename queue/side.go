package queue

import "github.com/fencebench/fencebench/internal/core/pace"

// A side is what the producer or the consumer keeps to itself.
type side struct {
	index uint64 // a copy of the side's own index, whose cache line the other side takes away
	limit uint64 // index may go this far without a read of the other side's
	run   uint64 // the slots that the latest such read gave
	pacer pace.Pacer
}

// advance moves this side's index, and publishes it in own.
func (s *side) advance(own *cell, index uint64) {
	s.index = index
	own.publish(index)
}

// refresh moves the limit to lead slots past the other side's index, and reports whether that is
// beyond this side's own. If the run before was short, it first pauses so that the next can grow.
func (s *side) refresh(other *cell, lead uint64) bool {
	inline(func() {
		if 1 < s.run && s.run < s.pacer.FullRun {
			s.pacer.Pause(s.index, s.pacer.FullRun-s.run)
		}
		s.limit = other.loadAcquire() + lead
		s.run = s.limit - s.index
	})
	return s.run != 0
}
