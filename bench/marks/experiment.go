// Package marks is the experiment "marks": its cases, claims and lesson.
package marks

import (
	_ "embed"
	"fmt"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

const (
	releaseCase       = "Marks/op=link/mode=release"
	volatileCase      = "Marks/op=link/mode=volatile"
	volatileIndexCase = "Marks/op=link/mode=volatileindex"
	javaLayoutCase    = "MarksLayout/layout=arrays/mode=release"
)

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name:   "marks",
		Title:  "A trace ring without fences",
		Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{
			{File: "bench/marks/layouts.go", Names: []string{"slots.link"}},
			{File: "varhandle/marks/layout.go", Names: []string{"Ring.record"}},
		},
		Cases:  cases(),
		Claims: claims(),
		Parts: []lab.Part{
			{Label: "recording a link", Case: releaseCase},
			{Label: "a fence on the index", Case: volatileIndexCase, Minus: releaseCase},
			{Label: "fences on the three fields", Case: volatileCase, Minus: volatileIndexCase},
		},
		Plots: []lab.Plot{
			{Title: "One link with no fence, with one and with four", Cases: `^Marks/op=link/`},
			{Title: "One link, in Java's layout and in one slot", Cases: `^MarksLayout/|^` + releaseCase},
			{Title: "The nine operations", Cases: `^Marks/.*/mode=release$`},
			{Title: "Link, as the ring grows", Cases: `^MarksCapacity/`, X: "marks", XLabel: "marks in the ring", LogX: true, BytesPerX: 32},
		},
		Java: lab.Listing{
			Title:    "PerfMark's link",
			Source:   "PerfMark's VarHandleMarkHolderBenchmark.link, JMH 1.21",
			Machine:  "JDK 11.0.2 on Linux; the listing does not name the CPU",
			Headline: "a link without fences takes 3.95 ns",
			Columns:  []string{"library", "Java's layout"},
			Scores: []lab.Score{
				{Row: "link, C2", Value: 3.952, Error: 0.051, Unit: "ns/op", Cases: []string{releaseCase, javaLayoutCase}},
				{Row: "link, Graal", Value: 6.321, Error: 0.464, Unit: "ns/op", Cases: []string{releaseCase, javaLayoutCase}},
			},
		},
		Profile: volatileCase, ProfileFences: 4,
		Litmus: []string{"message-passing"},
	}
}

func operationCase(op string) string { return "Marks/op=" + op + "/mode=release" }

// A ring of Java's capacity is as large as some cores' second cache, and twice that with tags. It is
// timed in cycles all the same: it is written in order, so the prefetcher keeps up, and a link costs
// little more than in a ring of 256. A neighbour on the core, which turns would let in, nearly doubles it.
func cases() (cases []lab.Case) {
	native := needs.NativeRelease()
	for _, op := range operations() {
		cases = append(cases, lab.Case{Name: operationCase(op.name), Skip: native, Open: op.on(capacity)})
	}
	for _, marks := range []int{1 << 8, 1 << 14, 1 << 21} {
		name := fmt.Sprintf("MarksCapacity/marks=%d/mode=", marks)
		cases = append(cases,
			lab.Case{Name: name + "release", Full: true, Skip: native, Timing: lab.Turns, Open: operations()[0].on(marks)},
			lab.Case{Name: name + "volatileindex", Full: true, Skip: native, Timing: lab.Turns, Open: onSlots(marks, linkVolatileIndex)},
		)
	}
	return append(cases,
		lab.Case{Name: volatileIndexCase, Skip: native, Open: onSlots(capacity, linkVolatileIndex)},
		lab.Case{Name: volatileCase, Open: onSlots(capacity, linkVolatile)},
		lab.Case{Name: javaLayoutCase, Skip: native, Open: onArrays(arraysRelease)},
		lab.Case{Name: "MarksLayout/layout=arrays/mode=volatileindex", Full: true, Skip: native, Open: onArrays(arraysVolatileIndex)},
		lab.Case{Name: "MarksLayout/layout=arrays/mode=volatile", Full: true, Open: onArrays(arraysVolatile)},
	)
}

func claims() []lab.Claim {
	return []lab.Claim{{
		Statement: "Recording a mark is far slower with volatile stores than with release stores",
		Slow:      []string{volatileCase},
		Fast:      []string{releaseCase},
		Threshold: 5,
		Because:   "The simplest mark takes four stores. With sync/atomic each of them is a fence, and with release stores none is.",
		Otherwise: "Fences are cheap on this CPU, or the release case is waiting for the cache.",
	}, {
		Statement: "One fence, on the index, already slows a mark",
		Slow:      []string{volatileIndexCase},
		Fast:      []string{releaseCase},
		Because:   "The fence waits for the three stores before it, so one mark no longer overlaps the next.",
		Otherwise: "The stores already wait for the cache, and the fence hides in that time.",
	}, {
		Statement: "Java's parallel arrays are slower than one slot",
		Slow:      []string{javaLayoutCase},
		Fast:      []string{releaseCase},
		Because:   "A mark goes to three cache lines instead of half of one, and needs three bounds checks.",
		Otherwise: "This CPU commits stores to several cache lines as quickly as to one.",
	}, {
		Statement: "A tag makes a mark slower",
		Slow:      []string{"Marks/op=startnametag/mode=release", "Marks/op=stopnametag/mode=release"},
		Fast:      []string{"Marks/op=startname/mode=release", "Marks/op=stopname/mode=release"},
		Because:   "Without fences the cost is the stores themselves, and a tag adds three on another cache line.",
		Otherwise: "This CPU has store bandwidth to spare, and something else sets the pace.",
	}}
}
