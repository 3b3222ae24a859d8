package disassembly

import (
	"fmt"
	"math"
	"strconv"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
)

const (
	// An instruction shows its cost from this part of an operation.
	hotPart = 0.01
	// A fence of the program's is the paying instruction from this part, and any other instruction from dominantPart.
	fencePart    = 0.05
	dominantPart = 0.25
)

// A Cost is what one operation takes, in a unit such as "cycles" or "ns". The zero Cost is unknown.
type Cost struct {
	PerOp float64
	Unit  string
}

func (c Cost) known() bool { return c.PerOp > 0 && !math.IsInf(c.PerOp, 0) }

// of gives a part of the cost to three digits.
func (c Cost) of(part float64) string {
	v := c.PerOp * part
	return strconv.FormatFloat(v, 'f', min(4, max(0, 2-int(math.Floor(math.Log10(v))))), 64) + " " + c.Unit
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

// payer returns the instruction of the compact regions that pays, with its part of an operation.
// A fence goes first, because a thread that spins while it waits for the fence can be hotter.
func payer(a *perfasm.Analysis) (paying *perfasm.Instruction, most float64) {
	best := 0.0
	for _, r := range compactRegions(a) {
		for i, part := range a.Parts(r) {
			in, rank := &r.Instructions[i], part
			if in.Fence && part >= fencePart {
				rank++
			}
			if rank > best {
				paying, most, best = in, part, rank
			}
		}
	}
	return paying, most
}

// Finding says in a sentence or two which instruction pays, and how much. It is "" if no instruction has a sample.
func Finding(a *perfasm.Analysis, cost Cost) string {
	in, part := payer(a)
	if in == nil {
		return ""
	}
	name := clip(in.Text, maxNameWidth)
	if where := caller(in.Source); where != "" {
		name += " at " + where
	}
	amount := fmt.Sprintf("%.0f%% of an operation's time", 100*part)
	if cost.known() {
		amount = fmt.Sprintf("%s of the %s that an operation takes", cost.of(part), cost.of(1))
	}
	if part < dominantPart && !in.Fence {
		return fmt.Sprintf("The cost is spread over many instructions. The hottest, %s, costs %s.", name, amount)
	}
	return fmt.Sprintf("%s costs %s.", name, amount)
}
