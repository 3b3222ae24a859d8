// Package tso works out what a litmus test may do under x86-TSO, the model of Sewell, Sarkar,
// Owens, Zappa Nardelli and Myreen (CACM, 2010).
//
//	thread 0 ──store──▶ [ store buffer ] ──drain──▶ ┌────────┐
//	                                                │ memory │
//	thread 1 ──store──▶ [ store buffer ] ──drain──▶ └────────┘
//
// A store joins its thread's buffer, whose oldest store may drain to memory at any moment. A load
// takes its thread's newest buffered store to that cell, or else reads memory. MFENCE waits for
// the buffer to empty. A locked instruction waits too, and then reads and writes memory in one step.
// Without the lock, arithmetic on a cell is a load and then a store.
//
// Sequential consistency is the same machine with every store fenced, so that no buffer is used.
package tso

import (
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// A fencing has a bit for each instruction. A store whose bit is set waits for the buffer to
// empty and then writes memory, as sync/atomic's Store does.
type fencing [program.MaxThreads]uint64

func (f fencing) has(t, i int) bool { return f[t]>>i&1 != 0 }

func (f fencing) with(p Place) fencing {
	f[p.Thread] |= 1 << p.Instruction
	return f
}

var sequential = func() (all fencing) {
	for t := range all {
		all[t] = ^uint64(0)
	}
	return all
}()

// A state is the whole machine: the program's variables, and then for each thread
//
//	next instruction | oldest buffered store | a value for each plain store
//
// The buffer is the stores from the oldest one up to the next instruction, so it is empty when
// those two are equal.
type state []uint64

// A machine is a program with the layout of its states.
type machine struct {
	*program.Program
	fenced  fencing
	threads []thread
	size    int // of a state
}

type thread struct {
	code         []program.Instruction
	next, oldest int   // indexes in a state
	values       []int // the index of each plain store's value
	temporary    program.Operand
}

// split makes the load of unlocked arithmetic an instruction of its own, into a temporary that
// each thread gets as one more register. So no step of the machine uses memory twice.
func split(whole *program.Program) *program.Program {
	p := *whole
	p.Variables, p.Threads = slices.Clone(p.Variables), make([][]program.Instruction, len(p.Threads))
	for t, code := range whole.Threads {
		temporary := program.Operand{Kind: program.Register, Index: len(p.Variables)}
		p.Variables = append(p.Variables, program.Variable{Name: "tmp", Thread: t, Size: 8})
		for _, in := range code {
			if in.Unlocked && (in.Loads() || in.Stores()) {
				load := program.Instruction{Size: in.Size, Dst: temporary, Src: in.Dst, Line: in.Line, Text: in.Text + " (its load)"}
				if in.Loads() {
					load.Src, in.Src = in.Src, temporary
				}
				p.Threads[t] = append(p.Threads[t], load)
			}
			p.Threads[t] = append(p.Threads[t], in)
		}
	}
	return &p
}

func newMachine(whole *program.Program) machine {
	p := split(whole)
	m := machine{Program: p, size: len(p.Variables)}
	for number, code := range p.Threads {
		temporary := program.Operand{Kind: program.Register, Index: len(whole.Variables) + number}
		t := thread{code: code, temporary: temporary, next: m.size, oldest: m.size + 1, values: make([]int, len(code))}
		m.size += 2
		for i, in := range code {
			if in.Stores() {
				t.values[i] = m.size
				m.size++
			}
		}
		m.threads = append(m.threads, t)
	}
	return m
}

func (m *machine) start() state {
	s := make(state, m.size)
	for i, v := range m.Variables {
		s[i] = v.Initial
	}
	return s
}

func (m *machine) observe(s state) program.State {
	final := make(program.State, len(m.Observed))
	for i, v := range m.Observed {
		final[i] = v.Size.Cut(s[v.Index])
	}
	return final
}

// buffer returns the range of thread t's instructions whose stores are in its buffer.
func (m *machine) buffer(s state, t int) (oldest, next int) {
	return int(s[m.threads[t].oldest]), int(s[m.threads[t].next])
}

// A move is a thread's next instruction, or the draining of its oldest buffered store.
type move struct {
	thread int
	drain  bool
}

func (m *machine) can(s state, mv move) bool {
	oldest, next := m.buffer(s, mv.thread)
	code := m.threads[mv.thread].code
	switch {
	case mv.drain:
		return oldest < next
	case next == len(code):
		return false
	}
	return oldest == next || code[next].Op != program.Mfence && !m.writesMemory(mv.thread, next)
}

// writesMemory reports whether an instruction bypasses the buffer.
func (m *machine) writesMemory(t, i int) bool {
	in := &m.threads[t].code[i]
	return in.Locked() || in.Stores() && m.fenced.has(t, i)
}

// apply makes the move in s.
func (m *machine) apply(s state, mv move) {
	t := &m.threads[mv.thread]
	oldest, next := m.buffer(s, mv.thread)
	if mv.drain {
		in := &t.code[oldest]
		write(s, in.Dst, in.Size, s[t.values[oldest]])
		s[t.values[oldest]] = 0
		oldest++
	} else {
		m.execute(s, mv.thread, next)
		next++
	}
	for oldest < next && (!t.code[oldest].Stores() || m.fenced.has(mv.thread, oldest)) {
		oldest++
	}
	s[t.oldest], s[t.next] = uint64(oldest), uint64(next)
}

func (m *machine) execute(s state, t, i int) {
	in := &m.threads[t].code[i]
	if in.Op == program.Mfence {
		return
	}
	dst, src := read(s, in.Dst, in.Size), read(s, in.Src, in.Size)
	if in.Loads() {
		if value, ok := m.forwarded(s, t, in.Src.Index); ok {
			src = value
		}
	}
	if in.Unlocked && in.Stores() {
		dst = read(s, m.threads[t].temporary, in.Size)
	}
	if result := calculate(s, in, dst, src); in.Stores() && !m.fenced.has(t, i) {
		s[m.threads[t].values[i]] = in.Size.Cut(result)
	} else {
		write(s, in.Dst, in.Size, result)
	}
}

// calculate returns the new value of an instruction's destination, and writes any other register that it changes.
func calculate(s state, in *program.Instruction, dst, src uint64) uint64 {
	result := src
	switch in.Op {
	case program.Xchg:
		write(s, in.Src, in.Size, dst)
	case program.Xadd:
		write(s, in.Src, in.Size, dst)
		result = dst + src
	case program.Cmpxchg:
		if dst != read(s, in.Accumulator, in.Size) {
			write(s, in.Accumulator, in.Size, dst)
			result = dst
		}
	case program.Add:
		result = dst + src
	case program.Sub:
		result = dst - src
	case program.And:
		result = dst & src
	case program.Or:
		result = dst | src
	case program.Xor:
		result = dst ^ src
	case program.Inc:
		result = dst + 1
	case program.Dec:
		result = dst - 1
	case program.Neg:
		result = -dst
	case program.Not:
		result = ^dst
	}
	return result
}

// forwarded returns thread t's newest buffered store to a cell.
func (m *machine) forwarded(s state, t, cell int) (value uint64, ok bool) {
	oldest, next := m.buffer(s, t)
	for i := next - 1; i >= oldest; i-- {
		if in := &m.threads[t].code[i]; in.Stores() && in.Dst.Index == cell {
			return s[m.threads[t].values[i]], true
		}
	}
	return 0, false
}

func read(s state, o program.Operand, size program.Size) uint64 {
	if o.Kind == program.Register || o.Kind == program.Cell {
		return size.Cut(s[o.Index])
	}
	return size.Cut(o.Value)
}

// write keeps the bytes above size, except that writing half a register clears its other half.
func write(s state, o program.Operand, size program.Size, value uint64) {
	if o.Kind == program.Register && size == 4 {
		s[o.Index] = 0
	}
	s[o.Index] = size.Merge(s[o.Index], value)
}
