package queueload

import (
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/core/spsc"
)

// Ring opens the library's core in another mode or without its padding.
func Ring[M access.Mode, R spsc.Refresh, P spsc.Padding](capacity int) Pipe {
	r := new(spsc.Ring[int, M, R, P])
	if err := r.Init(capacity); err != nil {
		panic(err)
	}
	return ring[M, R, P]{r}
}

type ring[M access.Mode, R spsc.Refresh, P spsc.Padding] struct{ r *spsc.Ring[int, M, R, P] }

func (p ring[M, R, P]) Send(first, end int) int {
	return Send(first, end, func(v int) bool { return p.r.Offer(v) })
}

func (p ring[M, R, P]) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) { return p.r.Poll() })
}

// Lookahead opens the algorithm of the JCTools listing.
func Lookahead[M access.Mode](capacity int) Pipe {
	return lookahead[M]{spsc.NewLookahead[M](capacity)}
}

type lookahead[M access.Mode] struct{ q *spsc.Lookahead[M] }

func (p lookahead[M]) Send(first, end int) int {
	return Send(first, end, func(v int) bool { return p.q.Offer(v) })
}

func (p lookahead[M]) Receive(first, end int) int {
	return Receive(first, end, func() (int, bool) { return p.q.Poll() })
}
