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
	// Any other instruction needs more, since it takes twice as long on a core whose other thread is busy.
	plainContendedFrom = 2.5
	// It must also have this part of an operation, for its few samples on one CPU to tell.
	hotPlainPart = 0.2
)

// Parts divides the time of one operation among a region's instructions, as fractions.
//
// A sample counts for the instruction that ran just before the one it landed on. Threads run side
// by side, so the samples of the region's own goroutines, or of one CPU if those are fewer, make a whole.
func (a *Analysis) Parts(r Region) []float64 {
	if a.Owner != "" && !slices.Contains(r.Goroutines, a.Owner) {
		return make([]float64, len(r.Instructions))
	}
	own := 0.0
	for _, g := range a.Goroutines {
		if slices.Contains(r.Goroutines, g.Name) {
			own += g.Percent
		}
	}
	whole := max(own, 100/max(1, cmp.Or(a.CPUs, float64(len(a.Goroutines))))) / (1 - min(0.999, a.Idle))
	loopEnds, targets := map[Address]int{}, map[Address]bool{}
	for i, in := range r.Instructions {
		if in.Jump != 0 && in.Jump <= in.Address {
			loopEnds[in.Jump] = i
		} else {
			targets[in.Jump] = true
		}
	}
	parts := make([]float64, len(r.Instructions))
	for i, in := range r.Instructions {
		before := i - 1
		switch end, startsLoop := loopEnds[in.Address]; {
		case in.Fence && in.Call != "": // the wrapper's samples land on its call
			before = i
		case i > 0 && r.Instructions[before].Fence && (!targets[in.Address] || a.fenceAt(r.Instructions[before].Address) != nil):
		case startsLoop:
			before = end
		case i == 0 || !r.Instructions[before].fallsThrough() || r.Instructions[before].Fence:
			before = i
		}
		if in.Percent > 0 {
			parts[before] = min(1, parts[before]+in.Percent/whole)
		}
	}
	return parts
}

func (a *Analysis) fenceAt(address Address) *Fence {
	if i := slices.IndexFunc(a.Fences, func(f Fence) bool { return f.Address == address }); i >= 0 {
		return &a.Fences[i]
	}
	return nil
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

// MayContend reports whether several threads ran and an instruction is hot, so that [Analysis.SetContention] has something to find.
func (a *Analysis) MayContend() bool {
	return a.CPUs > severalCPUs && (slices.ContainsFunc(a.Fences, Fence.hot) || a.hotPlain() != nil)
}

// hotPlain returns the hottest of the program's instructions that use memory and are no fence, if it is hot.
func (a *Analysis) hotPlain() (hottest *Instruction) {
	for _, r := range a.Regions {
		for i, in := range r.Instructions {
			if in.Memory && !in.Fence && !inRuntime.MatchString(r.Function) && in.NanosPerOp >= hotPlainPart*a.NanosPerOp && (hottest == nil || in.NanosPerOp > hottest.NanosPerOp) {
				hottest = &r.Instructions[i]
			}
		}
	}
	return hottest
}

// samplesAfter returns those that landed on the instruction after the one at address.
func (a *Analysis) samplesAfter(address Address) int64 {
	for _, r := range a.Regions {
		if i := slices.IndexFunc(r.Instructions, func(in Instruction) bool { return in.Address == address }); i >= 0 && i+1 < len(r.Instructions) {
			return r.Instructions[i+1].Samples
		}
	}
	return 0
}

func (f Fence) hot() bool { return !f.Runtime && f.Percent >= hotFencePercent }

// Contended reports whether the fence costs far more than it does when no other CPU wants its cache line.
func (f Fence) Contended() bool { return f.Contention >= contendedFrom }

// SetContention compares each hot fence with itself in a profile of the same work on one CPU.
// The cost of an uncontended fence could not serve, because an operation may hold any number of them.
func (a *Analysis) SetContention(alone *Analysis) {
	contention := func(address Address, samples int64) float64 {
		fewer := alone.samplesAfter(address)
		if f := alone.fenceAt(address); f != nil {
			fewer = f.Samples
		}
		// Three more samples than were seen, so that an instruction that the short profile missed does not seem free.
		return a.cpuNanos(samples) / alone.cpuNanos(min(fewer+3, alone.Samples))
	}
	for i, f := range a.Fences {
		if f.hot() {
			a.Fences[i].Contention = contention(f.Address, f.Samples)
		}
	}
	if in := a.hotPlain(); in != nil {
		samples := a.samplesAfter(in.Address)
		if times := contention(in.Address, samples); times >= plainContendedFrom {
			a.Contended = &Fence{Address: in.Address, Text: in.Text, Source: in.Source, Share: a.share(samples), Contention: times}
		}
	}
}

// cpuNanos converts samples to CPU time for one operation.
func (a *Analysis) cpuNanos(samples int64) float64 {
	return a.NanosPerOp * a.CPUs * float64(samples) / float64(a.Samples)
}
