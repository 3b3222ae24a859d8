package checkdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report/document"
)

const (
	mostRows  = 60 // about two screens; the JSON has all
	mostWords = 56 // the width of a step's text
	leastLane = 15 // wide enough for a goroutine's title
)

var failures = map[wire.Kind]string{
	wire.Assertion: "fails", wire.Panic: "panics", wire.Race: "has a data race", wire.Deadlock: "deadlocks", wire.Livelock: "spins without end",
}

func failure(name string, t check.Test) (d document.Document) {
	f := t.Failure
	d.Heading(2, name+" "+failures[f.Kind])
	if f.Message != "" {
		d.Code(f.Message)
	}
	if len(f.Trace) == 0 {
		return d
	}
	d.Code(Trace(f))
	d.Paragraphf("%s %s", ending(f), Cause(f))
	d.Code(fmt.Sprintf("fencebench check --replay %s %s", f.Replay, t.Package))
	return d
}

// ending explains the last rows of a trace, and says where the goroutines in it began.
func ending(f *check.Failure) string {
	origins := []string{"Goroutine 1 is the test"}
	for _, g := range goroutines(shown(f)) {
		if g > 1 && f.Goroutines[g-1] != "" {
			origins = append(origins, fmt.Sprintf("%d began at %s", g, f.Goroutines[g-1]))
		}
	}
	sentence := strings.Join(origins, "; ") + "."
	if f.Kind == wire.Race {
		sentence += " Nothing orders the last two accesses, which touch the same memory."
	}
	return sentence
}

// Cause says in one sentence whether a failure needs a store buffer.
func Cause(f *check.Failure) string {
	if f.Store == nil {
		return "The failure needs no store buffer: this order of steps is enough."
	}
	overtaking := fmt.Sprintf("in goroutine %d, the load of %s at %s overtook the store to %s at %s",
		f.Store.Goroutine, name(*f.Load), f.Load.At, name(*f.Store), f.Store.At)
	if f.Proven {
		return "The failure needs a store buffer: " + overtaking + "."
	}
	return "This failure needs a store buffer, though there was no time to rule out others that do not: " + overtaking + "."
}

func shown(f *check.Failure) []check.Step { return f.Trace[max(0, len(f.Trace)-mostRows):] }

func goroutines(steps []check.Step) (numbers []int) {
	for _, s := range steps {
		numbers = append(numbers, s.Goroutine)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// Trace lays out a failure with a lane for each goroutine. Only one lane of a row has text,
// so lanes may overlap when there are many.
func Trace(f *check.Failure) string {
	steps := shown(f)
	lanes, widest := goroutines(steps), 0
	for _, s := range steps {
		widest = max(widest, text.StringWidthWithoutEscSequences(words(s)))
	}
	lane := max(leastLane, min(widest+2, mostWords/len(lanes)))
	var out, titles strings.Builder
	if hidden := len(f.Trace) - len(steps); hidden > 0 {
		fmt.Fprintf(&out, "(%d earlier steps are in --format json)\n", hidden)
	}
	for _, g := range lanes {
		title := "Timers"
		if g > 0 {
			title = fmt.Sprint("Goroutine ", g)
		}
		fmt.Fprintf(&titles, "%-*s", lane, title)
	}
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Line\tCell\t%s\t", strings.TrimSpace(titles.String()))
	if slices.ContainsFunc(steps, func(s check.Step) bool { return len(s.Buffered) > 0 }) {
		fmt.Fprint(w, "Waiting in buffers")
	}
	for _, s := range steps {
		indent := strings.Repeat(" ", lane*slices.Index(lanes, s.Goroutine))
		fmt.Fprintf(w, "\n%s\t%s\t%s%s\t%s", plaintext.Line(s.At), letter(s.Cell), indent, words(s), waiting(s.Buffered))
	}
	w.Flush()
	return out.String()
}

// letter names a cell, since one expression can mean several cells, and several expressions one.
func letter(cell int) string {
	if cell == 0 {
		return ""
	}
	return letter((cell-1)/26) + string(rune('A'+(cell-1)%26))
}

func waiting(stores []check.Buffered) string {
	var parts []string
	for i, b := range stores {
		part := cmp.Or(b.Name, "a cell") + "=" + b.Value
		if i == 0 || b.Goroutine != stores[i-1].Goroutine {
			part = fmt.Sprintf("%d: %s", b.Goroutine, part)
		}
		parts = append(parts, part)
	}
	return plaintext.Line(strings.Join(parts, ", "))
}

func name(s check.Step) string {
	if s.Op == wire.OpChannel {
		return cmp.Or(s.Name, "a channel")
	}
	return cmp.Or(s.Name, "a cell")
}

func words(s check.Step) string { return text.Snip(plaintext.Line(action(s)), mostWords, "…") }

func action(s check.Step) string {
	switch s.Op {
	case wire.OpLoad:
		return fmt.Sprintf("load %s: %s", name(s), s.Value)
	case wire.OpStore:
		return fmt.Sprintf("store %s = %s", name(s), s.Value)
	case wire.OpBuffer:
		return fmt.Sprintf("buffer %s = %s", name(s), s.Value)
	case wire.OpFlush:
		return strings.TrimSuffix(fmt.Sprintf("flush %s = %s", name(s), s.Value), " = ")
	case wire.OpUpdate:
		if s.Outcome == wire.Refused {
			return fmt.Sprintf("fail to swap %s: %s", name(s), s.Value)
		}
		return fmt.Sprintf("update %s: %s → %s", name(s), s.Was, s.Value)
	case wire.OpLock, check.OpCall:
		return strings.TrimPrefix(s.Name+"."+s.Method, ".") + outcomes[s.Outcome]
	case wire.OpChannel:
		return channelAction(s)
	case wire.OpTimer:
		return "fire at " + s.Value
	case wire.OpBarrier:
		return "empty every buffer"
	case wire.OpFail:
		return "FAIL"
	case wire.OpRead, wire.OpWrite, wire.OpWait, wire.OpSpin:
		return fmt.Sprintf("%s: %s", strings.ToUpper(string(s.Op)), s.Source)
	}
	return s.Source
}

var outcomes = map[wire.Outcome]string{wire.Refused: ": false", wire.Unheard: ", but nobody waits", wire.Waits: " begins"}

func channelAction(s check.Step) string {
	switch s.Outcome {
	case wire.Sent:
		return strings.TrimSpace("send "+s.Value) + " on " + name(s)
	case wire.Received:
		return strings.TrimSpace("receive "+s.Value) + " from " + name(s)
	case wire.Closed:
		return "find " + name(s) + " closed"
	case wire.Default:
		return "select: default"
	}
	return "close " + name(s)
}
