// Package perfasm shows which instructions a program's time goes to, as JMH's profiler of that
// name does. It joins a CPU profile to the binary that wrote it.
//
// [Profile] samples work in this process, and [Analyse] takes a profile from any Go program.
// Both return an [Analysis], which is plain data: it can be stored as JSON, read back and rendered
// without the binary.
package perfasm

import (
	"fmt"
	"strconv"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

// An Analysis is where the samples of one profile fell. Its JSON is kept in
// evidence files, so a field may be added but never renamed or given a new meaning.
type Analysis struct {
	Subject   string     `json:"subject"` // the case or the binary
	GoVersion string     `json:"go_version"`
	Syntax    x86.Syntax `json:"syntax"`
	Samples   int64      `json:"samples"`
	Seconds   float64    `json:"seconds"` // by the clock
	Threshold float64    `json:"threshold_percent"`
	// NanosPerOp is the time of one operation by the clock, and CPUs is how many the work kept busy.
	// Both are zero if the profile is not that of a known benchmark.
	NanosPerOp float64 `json:"ns_per_op,omitempty"`
	CPUs       float64 `json:"cpus,omitempty"`

	// Owner is the goroutine that does a benchmark's operations, if others are busy beside it.
	Owner string `json:"owner,omitempty"`
	// Idle is the part of a benchmark's time in which it ran on no CPU.
	Idle float64 `json:"idle,omitempty"`
	// Contended is a hot instruction that is no fence, and yet is far slower than on one CPU.
	Contended *Fence `json:"contended,omitempty"`
	// AfterFence counts the samples on instructions that directly follow a fence.
	// Fences divides them, hottest first.
	AfterFence Share   `json:"after_fence"`
	Fences     []Fence `json:"fences,omitempty"`
	Java       *Java   `json:"java,omitempty"`

	// Goroutines holds the busy goroutines, by the function that they start in.
	Goroutines []Function `json:"goroutines,omitempty"`
	// Regions holds, hottest first, those that reach the threshold. It always has the hottest
	// of all and of each busy goroutine, and those of the program's two hottest fences.
	Regions []Region `json:"regions"`
	// Functions divides all samples by innermost function, as go tool pprof -top does.
	Functions []Function `json:"functions"`
	Warnings  []string   `json:"warnings,omitempty"` // package disassembly writes them

	Untimed    float64 `json:"-"` // the part of Seconds for which the benchmark's timer was off
	MayBeSetUp bool    `json:"-"` // over MostUntimed of the samples may have been taken then
	NoInlining bool    `json:"-"` // the binary's inlining tables could not be read
	AloneErr   error   `json:"-"` // why there was no profile on one CPU
}

// A Share is a number of samples, and the same as a percentage of all.
type Share struct {
	Samples int64   `json:"samples,omitempty"`
	Percent float64 `json:"percent,omitempty"`
}

// A Function has the samples that fell in its own code, wherever that was inlined.
type Function struct {
	Name string `json:"name"`
	Share
}

// A Region is a stretch of one compiled function, with the loops that its samples lie in.
type Region struct {
	Function string `json:"function"`
	// Goroutines names the busy goroutines that have a tenth or more of the samples here.
	Goroutines []string `json:"goroutines,omitempty"`
	Share
	Instructions []Instruction `json:"instructions"`
}

// An Instruction is one line of a disassembly.
type Instruction struct {
	Address Address `json:"address"`
	Bytes   string  `json:"bytes"` // in hexadecimal
	Text    string  `json:"text"`
	Share
	// NanosPerOp is the instruction's part of an operation's time, as [Analysis.Parts] divides it.
	NanosPerOp float64 `json:"ns_per_op,omitempty"`
	// Fence is also set on a call to a wrapper of package sync/atomic that holds one.
	Fence bool    `json:"fence,omitempty"`
	Jump  Address `json:"jump,omitempty"` // a target in the same function
	Call  string  `json:"call,omitempty"`
	// Source is the position and inlining chain, innermost first. Files have no directory.
	Source []disasm.Frame `json:"source,omitempty"`
	// Memory is set if it has an operand there.
	Memory bool `json:"memory,omitempty"`
}

// A Fence is a fence instruction, credited with the samples on the one after it,
// or a call to a wrapper around one, credited with the samples inside the wrapper.
type Fence struct {
	Address Address        `json:"address"`
	Text    string         `json:"text"`
	Source  []disasm.Frame `json:"source,omitempty"`
	// Runtime is set for a fence of the allocator, collector, scheduler or channels.
	Runtime bool `json:"runtime,omitempty"`
	Share
	// Contention is the fence's CPU time for an operation, over the same when one CPU does all the work.
	Contention float64 `json:"contention,omitempty"`
}

// Java holds the shares that followed fences in a published listing of the same work.
type Java struct {
	Source  string      `json:"source"`
	Machine string      `json:"machine"`
	Shares  []JavaShare `json:"shares"`
}

// A JavaShare is the part of a listing's samples that followed one store's fence.
type JavaShare struct {
	After   string  `json:"after"`
	Percent float64 `json:"percent"`
}

// An Address is a place in the binary as linked. In JSON it is a hexadecimal string.
type Address uint64

func (a Address) String() string { return fmt.Sprintf("%#x", uint64(a)) }

// MarshalText implements encoding.TextMarshaler.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Address) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 64)
	*a = Address(n)
	return err
}
