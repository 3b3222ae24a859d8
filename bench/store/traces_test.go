package store

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/lab"
)

func TestTracesRunTheLitmusTestsCode(t *testing.T) {
	test, err := litmus.Named(Experiment().Litmus[0])
	if err != nil {
		t.Fatal(err)
	}
	table, err := litmus.Check(t.Context(), []litmus.Test{test}, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	for _, trace := range traces() {
		if !slices.ContainsFunc(table.Litmus, func(r litmus.Result) bool { return reflect.DeepEqual(r.Threads, trace.Code) }) {
			t.Errorf("no pairing has the code %q", trace.Code)
		}
	}
}

// moves returns the states that one step of x86-TSO can lead to.
func moves(s lab.Step, fenced bool) (next []lab.Step) {
	for thread, own := range []string{"x", "y"} {
		if n := s; s.Done[thread] == 0 {
			n.Done[thread], n.Buffers[thread] = 1, own+"=1"
			next = append(next, n)
		}
		if n := s; s.Buffers[thread] != "" {
			n.Buffers[thread], n.Memory = "", strings.Replace(s.Memory, own+"=0", own+"=1", 1)
			next = append(next, n)
		}
		if n := s; s.Done[thread] == 1 && (!fenced || s.Buffers[thread] == "") {
			n.Done[thread], n.Loaded[thread] = 2, []string{"r0", "r1"}[thread]+strings.Fields(s.Memory)[1-thread][1:]
			next = append(next, n)
		}
	}
	return next
}

func TestEveryStepOfATraceIsOneThatX86Allows(t *testing.T) {
	for _, trace := range traces() {
		for i, step := range trace.Steps[1:] {
			before := trace.Steps[i]
			if before.Action = step.Action; !slices.Contains(moves(before, trace.Code[0][0] == "x.Store(1)"), step) {
				t.Errorf("%s: step %d cannot follow the one before", trace.Title, i+1)
			}
		}
	}
}
