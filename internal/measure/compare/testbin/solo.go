package testbin

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/exp/trace"
)

// Solo reports whether n iterations of a benchmark do all their work in one goroutine.
// It reads an execution trace, because on a busy machine CPU time cannot tell. In doubt it says no.
func (b Binary) Solo(ctx context.Context, name string, n int) bool {
	file, err := os.CreateTemp("", "fencebench-")
	if err != nil {
		return false
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := b.Run(ctx, name, n, "-test.trace="+file.Name()); err != nil {
		return false
	}
	events, err := trace.NewReader(bufio.NewReader(file))
	for err == nil {
		var e trace.Event
		if e, err = events.ReadEvent(); err == nil && e.Kind() == trace.EventStateTransition && showsOthers(e.StateTransition()) {
			return false
		}
	}
	return errors.Is(err, io.EOF)
}

// showsOthers reports whether another goroutine moved, or this one entered C or a new process, where a trace sees no threads.
func showsOthers(t trace.StateTransition) bool {
	if t.Resource.Kind != trace.ResourceGoroutine {
		return false
	}
	if from, to := t.Goroutine(); from == trace.GoUndetermined || from == to {
		return false // the trace only lists a goroutine that exists
	}
	root := "runtime." // for an event without a stack
	for frame := range t.Stack.Frames() {
		if root = frame.Func; root == "os.StartProcess" || strings.Contains(root, "._Cfunc_") {
			return true
		}
	}
	for _, own := range []string{"runtime.", "runtime/trace.", "main.main", "testing.(*B).run1", "testing.(*B).launch", "testing.(*B).doBench"} {
		if strings.HasPrefix(root, own) {
			return false
		}
	}
	return true
}
