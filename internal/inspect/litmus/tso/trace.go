package tso

import (
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// A Trace is one way to an outcome.
type Trace struct {
	Outcome string     `json:"outcome"`
	Code    [][]string `json:"code"` // each thread's instructions
	Steps   []Step     `json:"steps"`
}

// A Step is an action and the state after it. A trace's first step is the start.
type Step struct {
	Thread      int           `json:"thread"`      // -1 at the start
	Instruction int           `json:"instruction"` // -1 at the start, and when a store leaves the buffer
	Action      string        `json:"action"`      // package litmusdoc writes it, from Event and Operands
	Event       Event         `json:"-"`
	Operands    [2]string     `json:"-"`
	Threads     []ThreadState `json:"threads"`
	Memory      []string      `json:"memory"` // "x=0"
}

// An Event is what a step does.
type Event int

// The events, with their operands.
const (
	Start Event = iota
	Drain       // the store
	Fence
	Exchange // the cell before and after
	Store    // the cell after
	Buffer   // the store
	Set      // the register after
	Load     // the cell's value, and the register's name
	Forward  // as Load, but from the thread's own buffer
)

// A ThreadState is one thread's part of the machine.
type ThreadState struct {
	Next      int      `json:"next"`                // the index of its next instruction
	Buffer    []string `json:"buffer,omitempty"`    // oldest first
	Registers []string `json:"registers,omitempty"` // those that an instruction has used, or that do not start at zero
}

// Trace returns a shortest way to one of the program's outcomes. It ends once the outcome is
// certain, so stores that do not bear on it may still be buffered. An outcome that sequential
// consistency allows is shown without the buffers.
func (m *Model) Trace(o Outcome) (Trace, error) {
	q := m.queryFor(o)
	if q.shortest = true; o.Sequential {
		q.fenced = sequential
	}
	end, err := m.search(q)
	if err != nil {
		return Trace{}, err
	}
	var moves []move
	for n := end; n.parent != nil; n = n.parent {
		moves = append(moves, n.move)
	}
	s := m.start()
	trace := Trace{Outcome: m.Format(o.State), Code: m.Code(), Steps: []Step{m.snapshot(s, -1, -1)}}
	for _, mv := range slices.Backward(moves) {
		before := slices.Clone(s)
		m.apply(s, mv)
		_, instruction := m.buffer(before, mv.thread)
		if mv.drain {
			instruction = -1
		}
		step := m.snapshot(s, mv.thread, instruction)
		step.Event, step.Operands = m.event(before, s, mv)
		trace.Steps = append(trace.Steps, step)
	}
	return trace, nil
}

func (m *machine) event(before, after state, mv move) (Event, [2]string) {
	t := mv.thread
	oldest, next := m.buffer(before, t)
	if mv.drain {
		return Drain, [2]string{m.buffered(before, t, oldest)}
	}
	in := m.threads[t].code[next]
	switch {
	case in.Op == program.Mfence:
		return Fence, [2]string{}
	case in.Locked():
		return Exchange, [2]string{m.value(before, in.Dst.Index), m.value(after, in.Dst.Index)}
	case m.writesMemory(t, next):
		return Store, [2]string{m.value(after, in.Dst.Index)}
	case in.Stores():
		return Buffer, [2]string{m.buffered(after, t, next)}
	case !in.Loads():
		return Set, [2]string{m.value(after, in.Dst.Index)}
	}
	event := Load
	if _, ok := m.forwarded(before, t, in.Src.Index); ok {
		event = Forward
	}
	return event, [2]string{m.Variables[in.Src.Index].Format(in.Size.Cut(after[in.Dst.Index])), m.Variables[in.Dst.Index].Name}
}

func (m *machine) value(s state, variable int) string {
	return m.Variables[variable].Format(s[variable])
}

func (m *machine) buffered(s state, t, store int) string {
	return m.Variables[m.threads[t].code[store].Dst.Index].Format(s[m.threads[t].values[store]])
}

func (m *machine) snapshot(s state, actor, instruction int) Step {
	step := Step{Thread: actor, Instruction: instruction, Threads: make([]ThreadState, len(m.threads))}
	used := make([]bool, len(m.Variables))
	for t, thread := range m.threads {
		oldest, next := m.buffer(s, t)
		step.Threads[t].Next = next
		for i, in := range thread.code[:next] {
			if i >= oldest && in.Stores() {
				step.Threads[t].Buffer = append(step.Threads[t].Buffer, m.buffered(s, t, i))
			}
			markRegisters(used, in)
		}
	}
	for i, v := range m.Variables {
		if v.Thread == program.Memory {
			step.Memory = append(step.Memory, m.value(s, i))
		} else if used[i] || v.Initial != 0 {
			step.Threads[v.Thread].Registers = append(step.Threads[v.Thread].Registers, m.value(s, i))
		}
	}
	slices.Sort(step.Memory)
	return step
}
