package tso

import (
	"maps"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// A Doubt is a sign that a test does not ask what its author meant. The model's answer is then
// true of the file, and yet says nothing of the protocol.
type Doubt struct {
	Kind  DoubtKind
	Line  int
	Name  string
	Value string
	Cell  string // the cell that the value would have to come from, if it is one that never holds it
}

// A DoubtKind says what is odd.
type DoubtKind int

// The kinds of doubt.
const (
	NeverStored DoubtKind = iota // a load of Cell, which nothing declares or writes
	NeverEqual                   // the condition compares Name with a Value that it cannot end with
	Vacuous                      // each value is possible, but no combination of them is unwanted
)

// doubtSteps keeps the search for doubts to some milliseconds. Only a long run of arithmetic
// needs more, and then no value is ruled out.
const doubtSteps = 20_000

type values map[uint64]bool

// Doubts looks at p under no ordering at all: a load may see any store to its cell, any store may
// be the last, and a lock protects nothing. What cannot happen even then owes nothing to x86-TSO.
func Doubts(p *program.Program, unwanted func(program.State) bool) (doubts []Doubt) {
	ever, final, complete := anyOrder(p)
	for _, c := range p.Condition.Comparisons {
		if !complete || cut(final[c.Index], c.Size)[c.Value] {
			continue
		}
		d := Doubt{Kind: NeverEqual, Line: c.Line, Name: c.Name, Value: c.Number(c.Value)}
		if from, ok := source(p, c.View); ok && !cut(ever[from], c.Size)[c.Value] {
			d.Cell = p.Variables[from].Name
		}
		if !slices.Contains(doubts, d) {
			doubts = append(doubts, d)
		}
	}
	code := slices.Concat(p.Threads...)
	for _, in := range code {
		if !in.Loads() {
			continue
		}
		cell := p.Variables[in.Src.Index]
		written := slices.ContainsFunc(code, func(other program.Instruction) bool { return other.Dst == in.Src })
		if !written && !cell.Declared && !slices.ContainsFunc(doubts, func(d Doubt) bool { return d.Cell == cell.Name }) {
			doubts = append(doubts, Doubt{Kind: NeverStored, Line: in.Line, Cell: cell.Name})
		}
	}
	if doubts != nil || p.Unused != nil || !complete {
		return doubts
	}
	sets, steps := make([]values, len(p.Observed)), 0
	for i, v := range p.Observed {
		sets[i] = cut(final[v.Index], v.Size)
	}
	if combine(sets, nil, func(s []uint64) bool { steps++; return steps < doubtSteps && !unwanted(s) }) {
		return []Doubt{{Kind: Vacuous}}
	}
	return nil
}

// anyOrder returns every value that each cell could ever hold, and that each variable could end with.
func anyOrder(p *program.Program) (ever, final []values, complete bool) {
	ever, final = make([]values, len(p.Variables)), make([]values, len(p.Variables))
	for i, v := range p.Variables {
		ever[i] = values{v.Initial: true}
	}
	code, s, steps := slices.Concat(p.Threads...), make(state, len(p.Variables)), 0
	// A round takes each value through one more store, and no value passes a store twice.
	for round := 0; ; round++ {
		now, stored := slices.Clone(ever), map[int]values{}
		for _, in := range code {
			var indexes []int
			var sets, after []values
			for _, o := range []program.Operand{in.Dst, in.Src, in.Accumulator} {
				if (o.Kind == program.Cell || o.Kind == program.Register) && !slices.Contains(indexes, o.Index) {
					indexes, sets, after = append(indexes, o.Index), append(sets, now[o.Index]), append(after, values{})
				}
			}
			if in.Op != program.Mfence && !combine(sets, nil, func(before []uint64) bool {
				for i, index := range indexes {
					s[index] = before[i]
				}
				write(s, in.Dst, in.Size, calculate(s, &in, read(s, in.Dst, in.Size), read(s, in.Src, in.Size)))
				for i, index := range indexes {
					after[i][s[index]] = true
				}
				steps++
				return steps < doubtSteps
			}) {
				return nil, nil, false
			}
			for i, index := range indexes {
				if p.Variables[index].Thread != program.Memory {
					now[index] = after[i]
				} else if i == 0 {
					maps.Copy(after[i], stored[index])
					stored[index] = after[i]
				}
			}
		}
		copy(final, now)
		grew := false
		for index, set := range stored {
			final[index] = set
			known := len(ever[index])
			maps.Copy(ever[index], set)
			grew = grew || len(ever[index]) > known
		}
		if !grew || round == len(code) {
			return ever, final, true
		}
	}
}

// combine visits each way to take one value from every set, and reports whether visit was true of all.
func combine(sets []values, taken []uint64, visit func([]uint64) bool) bool {
	if len(sets) == 0 {
		return visit(taken)
	}
	for _, v := range slices.Sorted(maps.Keys(sets[0])) {
		if !combine(sets[1:], append(taken, v), visit) {
			return false
		}
	}
	return true
}

func cut(all values, size program.Size) values {
	low := values{}
	for v := range all {
		low[size.Cut(v)] = true
	}
	return low
}

// source returns the cell that v is, or that its last value was loaded from.
func source(p *program.Program, v program.View) (cell int, ok bool) {
	if v.Thread == program.Memory {
		return v.Index, true
	}
	for _, in := range slices.Backward(p.Threads[v.Thread]) {
		used := make([]bool, len(p.Variables))
		if markRegisters(used, in); used[v.Index] {
			return in.Src.Index, in.Op == program.Mov && in.Loads()
		}
	}
	return 0, false
}
