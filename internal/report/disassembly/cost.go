package disassembly

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
)

const (
	// An instruction shows its cost from this part of an operation.
	hotPart = 0.01
	// A fence of the program's is the paying instruction from this part, and any other instruction from dominantPart.
	fencePart    = 0.02
	dominantPart = 0.25
)

// A Cost is what one operation takes, in a unit such as "cycles" or "ns". The zero Cost is unknown.
type Cost struct {
	PerOp float64
	Unit  string
	// Fences is how many each busy thread runs in an operation, or 0 if that is unknown.
	Fences int
}

func (c Cost) known() bool { return c.PerOp > 0 && !math.IsInf(c.PerOp, 0) }

// of gives a part of the cost to three digits, counted after 9.996 is rounded up to 10.
func (c Cost) of(part float64) string {
	v := c.PerOp * part
	return strconv.FormatFloat(v, 'f', min(4, max(0, 2-int(math.Floor(math.Log10(v*1.0005))))), 64) + " " + c.Unit
}

// column returns the cost of each of the region's instructions, or "" for a cold one.
func (c Cost) column(a *perfasm.Analysis, r perfasm.Region) []string {
	costs := make([]string, len(r.Instructions))
	for i, part := range a.Parts(r) {
		if c.known() && part >= hotPart {
			costs[i] = c.of(part)
		}
	}
	return costs
}

// A payer is the instruction that pays, with its part of an operation.
type payer struct {
	in     *perfasm.Instruction
	region perfasm.Region
	part   float64
}

// findPayer prefers a fence of the program's own, because the allocator, or a thread that spins
// while it waits for that fence, can be hotter.
func findPayer(a *perfasm.Analysis) (p payer, ok bool) {
	best, own := 0.0, a.OwnFences()
	for _, r := range a.Regions {
		for i, part := range a.Parts(r) {
			in, rank := &r.Instructions[i], part
			if part >= fencePart && slices.ContainsFunc(own, func(f perfasm.Fence) bool { return f.Address == in.Address }) {
				rank++
				if !strings.HasPrefix(strings.ToUpper(in.Text), "CALL") { // a reader learns more from the fence itself
					rank++
				}
			}
			if rank > best {
				p, best = payer{in, r, part}, rank
			}
		}
	}
	return p, best > 0
}

func (p payer) finding(a *perfasm.Analysis, cost Cost) string {
	name := clip(p.in.Text, maxNameWidth)
	if where := caller(p.in.Source); where != "" {
		name += " at " + where
	}
	amount := func(part float64) string {
		if cost.known() {
			return fmt.Sprintf("%s of the %s that an operation takes", cost.of(part), cost.of(1))
		}
		return fmt.Sprintf("%.0f%% of an operation's time", 100*part)
	}
	// One fence of an unrolled loop would seem to be a small part of the cost, and others may lie in a function that it calls.
	places, together := 0, 0.0
	for _, r := range a.Regions {
		for i, part := range a.Parts(r) {
			if r.Instructions[i].Fence && part >= hotPart && (r.Function == p.region.Function || len(a.Goroutines) < 2 && isOwn(a, r.Instructions[i])) {
				places, together = places+1, min(1, together+part)
			}
		}
	}
	const share = " A figure is an instruction's share of an operation, however often it runs in one."
	switch {
	case p.in.Fence && cost.Fences > 0 && cost.known():
		own, runs := 0.0, "one fence"
		for _, f := range a.Fences {
			if !f.Runtime {
				own += f.Percent / 100
			}
		}
		if len(a.Goroutines) > 1 { // the others spend much of their time waiting for the slowest
			own = together
		}
		if cost.Fences > 1 {
			runs = fmt.Sprint(cost.Fences, " fences")
		}
		who := "An operation runs " + runs
		if len(a.Goroutines) > 1 {
			who = "In an operation the slowest thread runs " + runs
		}
		return fmt.Sprintf("%s, for %s. So one execution of a fence costs %s. The hottest is %s.%s", who, amount(own), cost.of(own/float64(cost.Fences)), name, share)
	case p.in.Fence && places > 1:
		return fmt.Sprintf("Fences in %d places together cost %s. The hottest, %s, has %.0f%% of that.%s", places, amount(together), name, 100*p.part/together, share)
	case p.part < dominantPart && !p.in.Fence:
		return fmt.Sprintf("The cost is spread over many instructions. The hottest, %s, costs %s.%s", name, amount(p.part), share)
	}
	return fmt.Sprintf("%s costs %s.%s", name, amount(p.part), share)
}

func isOwn(a *perfasm.Analysis, in perfasm.Instruction) bool {
	return slices.ContainsFunc(a.Fences, func(f perfasm.Fence) bool { return f.Address == in.Address && !f.Runtime })
}
