package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// An entry is a line of a trace. Only the run that is shown keeps one; in others, note returns nil.
type entry struct {
	thread  *thread
	op      wire.Op
	stack   []uintptr
	object  *object
	numbers []uint64
	value   string
	result  wire.Outcome
	of      int // for a flush, the entry of its store
}

func (t *thread) note(op wire.Op, o *object) *entry {
	if !r.tracing {
		return nil
	}
	r.trace = append(r.trace, entry{thread: t, op: op, stack: callers(), object: o})
	return &r.trace[len(r.trace)-1]
}

// number gives the cell's value, or its old value and its new one.
func (e *entry) number(values ...uint64) *entry {
	if e != nil {
		e.numbers = append(e.numbers, values...)
	}
	return e
}

func (e *entry) outcome(o wire.Outcome) *entry {
	if e != nil {
		e.result = o
	}
	return e
}

// element gives what went through a channel, if it is simple. None of the user's methods is called.
func (e *entry) element(t reflect.Type, data []byte) {
	if e == nil || len(data) == 0 {
		return
	}
	switch v := reflect.NewAt(t, unsafe.Pointer(&data[0])).Elem(); {
	case v.CanInt():
		e.value = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		e.value = strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		e.value = strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.String:
		e.value = fmt.Sprintf("%.20q", v.String())
	}
}

// spell writes a cell's value as the type in the name of the function that used it.
func spell(v uint64, call string, pointers map[uint64]int) string {
	switch pointer := strings.Contains(call, "Pointer") || strings.Contains(call, "Value"); {
	case pointer && v == 0:
		return "nil"
	case pointer:
		if pointers[v] == 0 {
			pointers[v] = len(pointers) + 1
		}
		return fmt.Sprint("ptr", pointers[v])
	case strings.Contains(call, "Bool"):
		return strconv.FormatBool(v != 0)
	case strings.Contains(call, "Int32"):
		return strconv.Itoa(int(int32(v)))
	case strings.Contains(call, "Int64"):
		return strconv.Itoa(int(v))
	}
	return strconv.FormatUint(v, 10)
}

// waiting lists the goroutines that have not ended, at the place where each waits.
func (r *run) waiting() (entries []entry) {
	for _, t := range r.threads {
		switch {
		case t.spinning():
			entries = append(entries, entry{thread: t, op: wire.OpSpin, stack: t.next})
		case !t.done:
			entries = append(entries, entry{thread: t, op: wire.OpWait, stack: t.next})
		}
	}
	return entries
}

// failure describes a failed run that kept its trace.
func (r *run) failure() *wire.Failure {
	f := &wire.Failure{Kind: r.kind, Message: strings.TrimSpace(r.message), Schedule: r.schedule(), Store: -1, Load: -1}
	trace := slices.Concat(r.trace, r.left)
	objects, pointers, helpers := map[*object]int{nil: 0}, map[uint64]int{}, map[string]bool{}
	for _, stack := range r.helpers {
		at, _ := locate(stack)
		helpers[at.function] = true
	}
	for _, e := range trace {
		if _, ok := objects[e.object]; !ok {
			objects[e.object] = len(objects)
		}
		at, call := locate(e.stack)
		step := wire.Step{Op: e.op, At: at.place, Call: call, Object: objects[e.object], Value: e.value, Outcome: e.result, Of: e.of}
		if step.Shared = e.object != nil && e.object.shared; e.thread != nil {
			step.Goroutine = e.thread.number + 1
		}
		outer := slices.DeleteFunc(frames(e.stack), func(f frame) bool { return !f.users || helpers[f.function] })
		if e.op == wire.OpFail && r.kind == wire.Assertion && len(outer) > 0 {
			step.At = outer[0].place
		}
		if i := slices.IndexFunc(outer, func(f frame) bool { return strings.HasSuffix(f.place.File, "_test.go") }); i >= 0 && outer[i].place != step.At {
			step.From = outer[i].place
		}
		for _, v := range e.numbers {
			step.Was, step.Value = step.Value, spell(v, call, pointers)
		}
		f.Steps = append(f.Steps, step)
	}
	for _, t := range r.threads {
		at, _ := locate(t.origin)
		f.Goroutines = append(f.Goroutines, at.place)
	}
	return f
}

func (r *run) schedule() wire.Schedule {
	s := wire.Schedule{Model: r.model, Choices: r.choices}
	for _, a := range r.taken {
		s.Actors = append(s.Actors, int(a.id))
	}
	return s
}
