package engine

import (
	"slices"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A sampler makes random runs, in which each order of conflicting steps has a fair chance however
// many other steps lie between. This is partial order sampling (Yuan, Yang and Gu, 2018).
type sampler struct {
	state uint64
	// In every other run an actor keeps its priority for a while, which finds the bugs that need
	// one goroutine to be held up for long.
	hold uint64
}

func (s *sampler) draw() uint64 {
	s.state++
	return mix(s.state, 0) | 1
}

func (s *sampler) next() {
	if s.hold = 1; s.draw()&2 != 0 {
		s.hold = 2 << (s.draw() >> 61)
	}
}

func (s *sampler) pick(enabled []*actor) *actor {
	best := enabled[0]
	for _, a := range enabled {
		if a.priority == 0 || a.thread != nil && a.thread.polite {
			a.priority = s.draw()
		}
		if a.priority > best.priority {
			best = a
		}
	}
	if s.hold > 1 {
		if s.draw()>>1%s.hold == 0 {
			best.priority = 0
		}
		return best
	}
	for _, a := range enabled {
		if a == best || a.conflicts(best) {
			a.priority = 0
		}
	}
	return best
}

func (s *sampler) choose(n int) int { return int(s.draw() >> 1 % uint64(n)) }

// A replay follows a schedule for as long as it can, and then goes on in the usual order.
type replay struct {
	wire.Schedule
	diverged bool
}

func (p *replay) pick(enabled []*actor) *actor {
	if len(p.Actors) > 0 && !p.diverged {
		next := id(p.Actors[0])
		p.Actors = p.Actors[1:]
		if i := slices.IndexFunc(enabled, func(a *actor) bool { return a.id == next }); i >= 0 {
			return enabled[i]
		}
		p.diverged = true
	}
	return usual(enabled)
}

func (p *replay) choose(n int) (choice int) {
	if len(p.Choices) > 0 {
		choice, p.Choices = p.Choices[0], p.Choices[1:]
	}
	return choice % n
}

// A stretch is some steps in a row by one actor.
type stretch struct {
	key   uint64
	steps int
}

// A guide follows a plan that may not be possible: each step goes to the first stretch that can take it.
type guide struct {
	replay
	plan []stretch
}

func (g *guide) pick(enabled []*actor) *actor {
	for i := range g.plan {
		for _, a := range enabled {
			s := &g.plan[i]
			if s.steps > 0 && a.key == s.key {
				s.steps--
				return a
			}
			if t := a.thread; s.steps > 0 && t != nil && t.key == s.key && t.pending && t.fence {
				return a // the buffer that holds the goroutine up
			}
		}
	}
	return usual(enabled)
}
