package perfasm

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// Work that keeps more CPUs busy than this runs on several threads at once.
	severalCPUs = 1.2
	// A fence is checked for contention from this share of samples.
	hotFencePercent = 5
	// A fence that costs this many times what it does on one CPU waits for its cache line.
	// Two threads on one line have cost as little as twice as much, and on separate lines about the same.
	contendedFrom = 1.5
)

// Parts divides the time of one operation among a region's instructions, as fractions.
//
// A sample counts for the instruction that ran just before the one it landed on. Threads run side
// by side, so the samples of the region's own goroutines, or of one CPU if those are fewer, make a whole.
func (a *Analysis) Parts(r Region) []float64 {
	own := 0.0
	for _, g := range a.Goroutines {
		if slices.Contains(r.Goroutines, g.Name) {
			own += g.Percent
		}
	}
	whole := max(own, 100/max(1, cmp.Or(a.CPUs, float64(len(a.Goroutines)))))
	loopEnds := map[Address]int{}
	for i, in := range r.Instructions {
		if in.Jump != 0 && in.Jump <= in.Address {
			loopEnds[in.Jump] = i
		}
	}
	parts := make([]float64, len(r.Instructions))
	for i, in := range r.Instructions {
		before := i - 1
		switch end, startsLoop := loopEnds[in.Address]; {
		case in.Fence && in.Call != "": // the wrapper's samples land on its call
			before = i
		case i > 0 && r.Instructions[before].Fence:
		case startsLoop:
			before = end
		case i == 0 || !r.Instructions[before].fallsThrough():
			before = i
		}
		if in.Percent > 0 {
			parts[before] = min(1, parts[before]+in.Percent/whole)
		}
	}
	return parts
}

func (in Instruction) fallsThrough() bool {
	text := strings.ToUpper(in.Text)
	return !strings.HasPrefix(text, "JMP") && !strings.HasPrefix(text, "RET")
}

// SetCost records the time of one operation and the CPUs that it kept busy, and gives each instruction its part.
func (a *Analysis) SetCost(nanosPerOp, cpus float64) {
	a.NanosPerOp, a.CPUs = nanosPerOp, cpus
	for _, r := range a.Regions {
		for i, part := range a.Parts(r) {
			r.Instructions[i].NanosPerOp = part * nanosPerOp
		}
	}
}

// MayContend reports whether several threads ran and a fence is hot, so that [Analysis.SetContention] has something to find.
func (a *Analysis) MayContend() bool {
	return a.CPUs > severalCPUs && slices.ContainsFunc(a.Fences, Fence.hot)
}

func (f Fence) hot() bool { return !f.Runtime && f.Percent >= hotFencePercent }

// Contended reports whether the fence costs far more than it does when no other CPU wants its cache line.
func (f Fence) Contended() bool { return f.Contention >= contendedFrom }

// SetContention compares each hot fence with itself in a profile of the same work on one CPU.
// The cost of an uncontended fence could not serve, because an operation may hold any number of them.
func (a *Analysis) SetContention(alone *Analysis) {
	for i, f := range a.Fences {
		if !f.hot() {
			continue
		}
		// Three more samples than were seen, so that a fence that the short profile missed does not seem free.
		samples := int64(3)
		if j := slices.IndexFunc(alone.Fences, func(other Fence) bool { return other.Address == f.Address }); j >= 0 {
			samples += alone.Fences[j].Samples
		}
		a.Fences[i].Contention = a.cpuNanos(f.Samples) / alone.cpuNanos(min(samples, alone.Samples))
	}
}

// cpuNanos converts samples to CPU time for one operation.
func (a *Analysis) cpuNanos(samples int64) float64 {
	return a.NanosPerOp * a.CPUs * float64(samples) / float64(a.Samples)
}
