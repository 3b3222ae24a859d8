// Package native turns the threads of a litmus test into x86-64 machine code, and runs it.
//
// A thread works on one trial's memory, which is a line for each cell and then one for each thread:
//
//	│ x ·········· │ y ·········· │ P0's rax rcx … r15 │ P1's rax rcx … r15 │
//
// Its code gives the registers their initial values, runs the test's instructions as they are
// written, and saves the registers in its own line.
package native

import (
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/varhandle"
)

// A Line is two cache lines, since some CPUs fetch them in pairs.
type Line [16]varhandle.Uint64

// An Address is a word in a trial's memory.
type Address struct {
	Line, Word int
}

// Layout returns the address of each of p's variables, and the initial value of each cell.
func Layout(p *program.Program) (addresses []Address, cells []uint64) {
	addresses = make([]Address, len(p.Variables))
	for i, v := range p.Variables {
		if v.Thread == program.Memory {
			addresses[i], cells = Address{Line: len(cells)}, append(cells, v.Initial)
		}
	}
	for i, v := range p.Variables {
		if v.Thread != program.Memory {
			addresses[i] = Address{len(cells) + v.Thread, v.Register}
		}
	}
	return addresses, cells
}

// Compile returns a function for each of p's threads. None may be called after release.
// The error says why this machine cannot run them.
func Compile(p *program.Program) (threads []func(trial []Line), release func(), _ error) {
	addresses, cells := Layout(p)
	var code []byte
	var entries []int
	for t := range p.Threads {
		entries, code = append(entries, len(code)), append(code, assemble(p, t, addresses)...)
	}
	mapped, release, err := load(code)
	if err != nil {
		return nil, nil, err
	}
	lines := len(cells) + len(p.Threads)
	for _, entry := range entries {
		threads = append(threads, func(trial []Line) {
			_ = &trial[lines-1] // machine code checks no bounds
			call(&mapped[entry], &trial[0])
		})
	}
	return threads, release, nil
}
