package protocols

import "sync/atomic"

// SeqLock holds a pair for one writer and any readers.
type SeqLock struct {
	version atomic.Uint64
	a, b    atomic.Int64
}

func (s *SeqLock) Write(a, b int64) {
	v := s.version.Load()
	s.version.Store(v + 1)
	s.a.Store(a)
	s.b.Store(b)
	s.version.Store(v + 2)
}

func (s *SeqLock) Read() (a, b int64) {
	for {
		v := s.version.Load()
		a, b := s.a.Load(), s.b.Load()
		if v%2 == 0 && s.version.Load() == v {
			return a, b
		}
	}
}
