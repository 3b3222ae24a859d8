package tso

import (
	"fmt"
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
	Action      string        `json:"action"`
	Threads     []ThreadState `json:"threads"`
	Memory      []string      `json:"memory"` // "x=0"
}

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
	trace := Trace{Outcome: m.Format(o.State), Code: m.Code(), Steps: []Step{m.snapshot(s, -1, -1, "start")}}
	for _, mv := range slices.Backward(moves) {
		before := slices.Clone(s)
		m.apply(s, mv)
		_, instruction := m.buffer(before, mv.thread)
		if mv.drain {
			instruction = -1
		}
		trace.Steps = append(trace.Steps, m.snapshot(s, mv.thread, instruction, m.action(before, s, mv)))
	}
	return trace, nil
}

func (m *machine) action(before, after state, mv move) string {
	t := mv.thread
	oldest, next := m.buffer(before, t)
	if mv.drain {
		return fmt.Sprintf("%s leaves P%d's buffer for memory", m.buffered(before, t, oldest), t)
	}
	in := m.threads[t].code[next]
	switch {
	case in.Op == program.Mfence:
		return fmt.Sprintf("P%d passes its fence, with its buffer empty", t)
	case in.Locked():
		return fmt.Sprintf("P%d reads %s and writes %s in one step", t, m.value(before, in.Dst.Index), m.value(after, in.Dst.Index))
	case m.writesMemory(t, next):
		return fmt.Sprintf("P%d stores %s in memory", t, m.value(after, in.Dst.Index))
	case in.Stores():
		return fmt.Sprintf("P%d puts %s in its store buffer", t, m.buffered(after, t, next))
	case !in.Loads():
		return fmt.Sprintf("P%d sets %s", t, m.value(after, in.Dst.Index))
	}
	source := "memory"
	if _, ok := m.forwarded(before, t, in.Src.Index); ok {
		source = "its own buffer"
	}
	loaded := m.Variables[in.Src.Index].Format(in.Size.Cut(after[in.Dst.Index]))
	return fmt.Sprintf("P%d loads %s from %s into %s", t, loaded, source, m.Variables[in.Dst.Index].Name)
}

func (m *machine) value(s state, variable int) string {
	return m.Variables[variable].Format(s[variable])
}

func (m *machine) buffered(s state, t, store int) string {
	return m.Variables[m.threads[t].code[store].Dst.Index].Format(s[m.threads[t].values[store]])
}

func (m *machine) snapshot(s state, actor, instruction int, action string) Step {
	step := Step{Thread: actor, Instruction: instruction, Action: action, Threads: make([]ThreadState, len(m.threads))}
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
