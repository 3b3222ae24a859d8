package tso

import (
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// This file keeps the search small without changing its answers. A ring of eight threads has
// millions of states, and most differ only in the order of moves that do not affect each other.

// facts are what can be known of a program without running it.
type facts struct {
	cellBits      []uint32 // for each variable; 0 for a register
	observedCells uint32
	ahead         [][]future // for each thread, from each instruction and from the end
}

// A future is what a thread's remaining instructions use.
type future struct {
	reads, writes uint32 // cells
	dead          []int  // variables: its registers whose values no longer matter
	final         []int  // in Observed: its registers that no longer change
}

func factsOf(p *machine) facts {
	f := facts{cellBits: make([]uint32, len(p.Variables))}
	bit := uint32(1)
	for i, v := range p.Variables {
		if v.Thread == program.Memory {
			f.cellBits[i], bit = bit, bit<<1
		}
	}
	for _, v := range p.Observed {
		f.observedCells |= f.cellBits[v.Index]
	}
	for t, code := range p.Threads {
		ahead := make([]future, len(code)+1)
		for i := range ahead {
			ahead[i] = f.futureOf(p, t, code[i:])
		}
		f.ahead = append(f.ahead, ahead)
	}
	return f
}

func (f *facts) futureOf(p *machine, t int, rest []program.Instruction) (ahead future) {
	used := make([]bool, len(p.Variables))
	for _, in := range rest {
		if in.Loads() {
			ahead.reads |= f.cellBits[in.Src.Index]
		} else if in.Dst.Kind == program.Cell {
			ahead.writes |= f.cellBits[in.Dst.Index]
		}
		markRegisters(used, in)
	}
	// The temporary is alive only from the load of a split instruction to its other half.
	used[p.threads[t].temporary.Index] = len(rest) > 0 && rest[0].Unlocked
	for i, v := range p.Variables {
		if v.Thread == t && !used[i] && !slices.ContainsFunc(p.Observed, func(o program.View) bool { return o.Index == i }) {
			ahead.dead = append(ahead.dead, i)
		}
	}
	for i, v := range p.Observed {
		if v.Thread == t && !used[v.Index] {
			ahead.final = append(ahead.final, i)
		}
	}
	return ahead
}

func markRegisters(used []bool, in program.Instruction) {
	for _, o := range []program.Operand{in.Dst, in.Src, in.Accumulator} {
		if o.Kind == program.Register {
			used[o.Index] = true
		}
	}
}

// tidy clears thread t's dead registers, so that states that differ only in them are one. It
// reports false if a register has ended with a value that is not possible.
func (m *Model) tidy(s state, t int, possible []map[uint64]bool) bool {
	_, next := m.buffer(s, t)
	ahead := &m.ahead[t][next]
	for _, i := range ahead.dead {
		s[i] = 0
	}
	return possible == nil || !slices.ContainsFunc(ahead.final, func(i int) bool {
		return !possible[i][m.Observed[i].Size.Cut(s[m.Observed[i].Index])]
	})
}

// movesToTry appends the moves that can be made in s. If one of them is independent, it alone
// is enough: it has to be made some time, and the result is the same whenever that is. A shortest
// trace need not make every drain, so there a drain is never forced.
func (m *Model) movesToTry(moves []move, s state, shortest bool) []move {
	for _, drain := range []bool{false, true} {
		for t := range m.threads {
			mv := move{t, drain}
			if !m.can(s, mv) {
				continue
			}
			if (!drain || !shortest) && m.independent(s, mv) {
				return append(moves[:0], mv)
			}
			moves = append(moves, mv)
		}
	}
	return moves
}

// independent reports whether nothing that other threads have yet to do can affect the move, or
// be affected by it.
func (m *Model) independent(s state, mv move) bool {
	oldest, next := m.buffer(s, mv.thread)
	code := m.threads[mv.thread].code
	var reads, writes uint32
	switch {
	case mv.drain:
		writes = m.cellBits[code[oldest].Dst.Index]
	case m.writesMemory(mv.thread, next):
		writes = m.cellBits[code[next].Dst.Index]
	case code[next].Loads():
		reads = m.cellBits[code[next].Src.Index]
	default:
		return true
	}
	for t := range m.threads {
		oldest, next := m.buffer(s, t)
		if t != mv.thread && (m.ahead[t][oldest].writes&(reads|writes) != 0 || m.ahead[t][next].reads&writes != 0) {
			return false
		}
	}
	return true
}
