package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A Failure is one failing run, in the user's own names.
type Failure struct {
	Kind       wire.Kind `json:"kind"`
	Message    string    `json:"message,omitempty"`
	Replay     string    `json:"replay"`
	Trace      []Step    `json:"trace"`
	Goroutines []string  `json:"goroutines"` // where each began; the first is the test's own
	// Load overtook Store. Both are nil if the failure needs no store buffer.
	Store  *Step `json:"store,omitempty"`
	Load   *Step `json:"load,omitempty"`
	Proven bool  `json:"passesWithoutBuffers"`
}

// OpCall stands for the steps inside one call of the standard library.
const OpCall wire.Op = "call"

// A Step is a row of a trace.
type Step struct {
	Goroutine int          `json:"goroutine"` // from 1; 0 for a timer
	At        string       `json:"at"`
	From      string       `json:"from,omitempty"` // the test's own line, if At is elsewhere
	Op        wire.Op      `json:"op"`
	Cell      int          `json:"cell,omitempty"`   // numbers the cell, lock or channel, from 1
	Name      string       `json:"name,omitempty"`   // the source's name for it
	Method    string       `json:"method,omitempty"` // of the cell, or the function that At calls
	Source    string       `json:"source,omitempty"` // the text at At
	Was       string       `json:"was,omitempty"`
	Value     string       `json:"value,omitempty"`
	Outcome   wire.Outcome `json:"outcome,omitempty"`
	Buffered  []Buffered   `json:"buffered,omitempty"` // after this step
}

// Buffered is a store that has not reached memory.
type Buffered struct {
	Goroutine int    `json:"goroutine"`
	Name      string `json:"name"`
	Value     string `json:"value"`
	step      int
}

// mostBuffered bounds [Step.Buffered], to the newest, so that a trace grows linearly.
const mostBuffered = 8

// Spell names a place for a reader who is in this package: by its file, and by its folder too if that is another.
func (p Package) Spell(at wire.Place) string {
	if at.File == "" {
		return ""
	}
	dir, file := filepath.Split(at.File)
	if filepath.Clean(dir) != p.Dir {
		file = filepath.Base(dir) + "/" + file
	}
	return fmt.Sprintf("%s:%d", file, at.Line)
}

// primitive matches the functions whose steps mean something to their caller.
var primitive = regexp.MustCompile(`^(sync/atomic|runtime|` + regexp.QuoteMeta(wire.Varhandle) + `)\.|^sync\.\(\*(Mutex|RWMutex|WaitGroup|Cond|Pool)\)`)

// describe keeps the steps that can matter to the reader, and names what they use.
func (p Package) describe(f *wire.Failure) *Failure {
	out := &Failure{Kind: f.Kind, Message: f.Message, Proven: f.Proven, Trace: []Step{}}
	for _, at := range f.Goroutines {
		out.Goroutines = append(out.Goroutines, p.Spell(at))
	}
	steps, names, source := make([]Step, len(f.Steps)), map[int]string{}, sources{}
	for i, s := range f.Steps {
		step := Step{Goroutine: s.Goroutine, At: p.Spell(s.At), From: p.Spell(s.From), Op: s.Op, Source: source.line(s.At)}
		step.Method = s.Call[strings.LastIndex(s.Call, ".")+1:]
		step.Name = source.operand(s.At, step.Method)
		if s.Object != 0 && !primitive.MatchString(s.Call) {
			step.Op = OpCall
		} else {
			step.Cell, step.Was, step.Value, step.Outcome = s.Object, s.Was, s.Value, s.Outcome
			names[step.Cell] = cmp.Or(names[step.Cell], step.Name)
		}
		steps[i] = step
	}
	var buffered []Buffered
	cells := map[int]int{0: 0}
	for i, s := range f.Steps {
		if steps[i].Cell != 0 {
			steps[i].Name = cmp.Or(steps[i].Name, names[s.Object])
		}
		if s.Op == wire.OpFlush {
			steps[i], s = steps[s.Of], f.Steps[s.Of]
			steps[i].Op = wire.OpFlush
			buffered = slices.DeleteFunc(buffered, func(b Buffered) bool { return b.step == f.Steps[i].Of })
		}
		step := steps[i]
		if !worthShowing(s) || step.Op == OpCall && len(out.Trace) > 0 && sameCall(out.Trace[len(out.Trace)-1], step) {
			continue
		}
		if step.Op == wire.OpBuffer {
			buffered = append(buffered, Buffered{s.Goroutine, step.Name, step.Value, i})
		}
		if _, ok := cells[step.Cell]; !ok {
			cells[step.Cell] = len(cells)
		}
		step.Cell, step.Buffered = cells[step.Cell], slices.Clone(buffered[max(0, len(buffered)-mostBuffered):])
		out.Trace = append(out.Trace, step)
	}
	if f.Store >= 0 {
		out.Store, out.Load = &steps[f.Store], &steps[f.Load]
		out.Store.Cell, out.Load.Cell = cells[out.Store.Cell], cells[out.Load.Cell]
	}
	return out
}

func worthShowing(s wire.Step) bool {
	switch {
	case s.Op == wire.OpTimer || s.Op == wire.OpFail:
		return true
	case s.At.File == "" || s.Op == wire.OpGo || s.Call == "sync.(*WaitGroup).Go":
		return false
	}
	return s.Object == 0 || s.Shared || s.Op == wire.OpChannel
}

func sameCall(a, b Step) bool {
	return a.Op == b.Op && a.Goroutine == b.Goroutine && a.At == b.At && a.Method == b.Method
}
