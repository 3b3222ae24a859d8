package meter

import (
	"fmt"
	"math"
	"slices"
)

const (
	// A free core's level is at least leastOfKnown times its model's, and from leastOfTop to
	// mostOfTop times the highest that it has kept up. Above that, the probe was interrupted.
	leastOfKnown, leastOfTop, mostOfTop = 0.97, 0.96, 1.08
	// A level counts once so many probes in a row have reached it.
	streak = 8
	// Loops that take a whole number of cycles on a free core do so within these shares.
	levelTolerance, branchTolerance, storeTolerance = 0.01, 0.03, 0.08
)

// A gate learns what a free core looks like, and judges probes by that.
//
// The highest steady level is not enough, since a neighbour that never pauses gives a steady level too.
// So that level must also be the model's known one, or else show the marks of [gate.looksFree].
type gate struct {
	known     float64 // the model's level, or 0
	narrowest float64 // the least width that the core can have
	top       float64 // the highest level of a streak
	vouched   float64 // the highest of a steady streak that looked free

	levels [streak]float64 // of the latest probes
	next   int
	marked int // probes in a row that looked free
}

func newGate(m model) gate {
	g := gate{known: m.knownLevel(), top: m.knownLevel(), narrowest: 4}
	if m.vaes {
		g.narrowest = 5 // so that half of a core that is eight wide does not pass for a whole one
	}
	return g
}

// looksFree reports whether the probe has what a neighbour spoils: a branch taken in every cycle,
// and NOPs that fill a whole number of slots, in all but the last cycle of a turn.
func (g *gate) looksFree(p probe) bool {
	width := math.Ceil(p.level / (1 + levelTolerance))
	least := instructionsPerTurn / math.Ceil(instructionsPerTurn/width)
	return width >= g.narrowest && p.level >= least*(1-levelTolerance) && near(p.branches, 1, branchTolerance)
}

// judge learns from the probe, and reports whether it saw a free core.
func (g *gate) judge(p probe) bool {
	// More than a branch a cycle shows that the clock was misread, as on another kind of core.
	if p.efficiency || p.branches > 1+branchTolerance {
		p.level = 0
	}
	if g.marked++; !g.looksFree(p) {
		g.marked = 0
	}
	g.levels[g.next], g.next = p.level, (g.next+1)%streak
	lowest := slices.Min(g.levels[:])
	if g.top = max(g.top, lowest); g.top > g.known*mostOfTop {
		g.known = 0 // it is not the model that it claims to be
	}
	if g.marked >= streak && near(slices.Max(g.levels[:]), lowest, 2*levelTolerance) {
		g.vouched = max(g.vouched, lowest)
	}
	return g.sure() && (g.known > 0 || g.marked > 0) &&
		max(leastOfKnown*g.known, leastOfTop*g.top) <= p.level && p.level <= mostOfTop*g.top &&
		(p.stores == 0 || near(p.stores, math.Round(p.stores), storeTolerance))
}

func (g *gate) sure() bool { return g.known > 0 || g.vouched > leastOfTop*g.top }

// doubt says why too few probes may have passed.
func (g *gate) doubt() string {
	if g.sure() {
		return "another thread shared the core nearly all the time; measure for longer, or when the machine is quieter"
	}
	return fmt.Sprintf("the core never ran as a free one does (at best %.2f instructions a cycle), so a neighbour may never have paused; "+
		"try when the machine is quieter", g.top)
}

func near(value, wanted, tolerance float64) bool { return math.Abs(value-wanted) <= tolerance*wanted }
