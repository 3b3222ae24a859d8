package litmus

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fencebench/fencebench/varhandle"
)

// A Result is one test in one pairing of store and load. It is saved as JSON and explains
// itself, so its fields may be added to but not changed.
type Result struct {
	Test     string `json:"test"`
	Question string `json:"question"`
	Pairing  string `json:"pairing"` // plain, opaque, release/acquire or volatile
	// Threads holds each thread's statements. Cells and registers start at zero.
	Threads  [2][]string `json:"threads"`
	Trials   uint64      `json:"trials"`
	Outcomes []Outcome   `json:"outcomes,omitempty"` // all four, unless nothing was run
	// Exactly one of Conclusion and CannotTell is set.
	Conclusion string `json:"conclusion,omitempty"`
	CannotTell string `json:"cannot_tell,omitempty"` // the reason, with the remedy
}

// An Outcome is the values that the threads loaded, and the number of trials that ended so.
type Outcome struct {
	Registers string `json:"registers"` // "r0=0 r1=1"
	Count     uint64 `json:"count"`
	Class     Class  `json:"class"`
}

// A Class says what seeing an outcome means.
type Class string

const (
	// Allowed outcomes come from some interleaving of the two threads as they are written.
	Allowed Class = "allowed"
	// Interesting outcomes need a reordering, and one that the pairing permits.
	Interesting Class = "interesting"
	// Forbidden outcomes need a reordering that the pairing rules out on x86.
	Forbidden Class = "forbidden"
)

// Failed reports whether a forbidden outcome was seen.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return o.Class == Forbidden && o.Count > 0 })
}

// minOverlap is the fewest trials with both threads running that make a count of zero worth reporting.
const minOverlap = 10_000

// A machine is what decides which pairings can be run and how their outcomes are explained.
type machine struct {
	arch         string
	cpus         int
	native, race bool
}

func (m machine) x86() bool { return m.arch == "amd64" || m.arch == "386" }

// obstacle says why p cannot be tested, or "" if it can.
func (m machine) obstacle(p pairing) string {
	switch {
	case m.cpus < 2:
		return "two threads never run at once on one CPU; allow the process a second one and set GOMAXPROCS to 2 or more"
	case p == plain && m.race:
		return "plain accesses race by design, which the race detector would report; build without -race"
	case p == plain || p == volatile || m.native:
		return ""
	case m.arch != "amd64":
		return "opaque and release stores are sync/atomic stores on " + m.arch + "; run on x86-64"
	}
	return "opaque and release stores fall back to sync/atomic in this build; build without -race and purego, " +
		"and on a Go newer than 1.27 add -tags fencebench_native"
}

func (t test) class(p pairing, o outcome) Class {
	switch {
	case o != t.reordered:
		return Allowed
	case p == plain, t.x86Reorders && p != volatile:
		return Interesting
	}
	return Forbidden
}

// judge fills in r from what the threads saw.
func (t test) judge(r *Result, p pairing, m machine, seen tally) {
	for o, count := range seen.counts {
		r.Trials += count
		r.Outcomes = append(r.Outcomes, Outcome{outcome(o).String(), count, t.class(p, outcome(o))})
	}
	o := r.Outcomes[t.reordered]
	share := fmt.Sprintf("%s in %s of %s trials", o.Registers, grouped(o.Count), grouped(r.Trials))
	never := fmt.Sprintf("%s in none of %s trials", o.Registers, grouped(r.Trials))
	switch {
	case o.Count > 0 && o.Class == Forbidden:
		r.Conclusion = share + ", which is forbidden: the compiler, the CPU or an emulator has broken the ordering."
	case o.Count > 0 && !m.x86():
		r.Conclusion = fmt.Sprintf("%s: the compiler reordered, or this CPU did (%s is not x86).", share, m.arch)
	case o.Count > 0:
		r.Conclusion = share + ": " + t.cause + "."
	case seen.overlapped < minOverlap:
		r.CannotTell = fmt.Sprintf("the threads ran at the same time in only %s trials; free two CPUs or allow more time", grouped(seen.overlapped))
	case o.Class == Interesting:
		r.Conclusion = never + ", though nothing rules it out."
	case p == volatile:
		r.Conclusion = never + ": sequential consistency forbids it."
	default:
		r.Conclusion = never + ": x86 forbids it, and the compiler is held back."
	}
}

func thisMachine() machine {
	return machine{runtime.GOARCH, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)), varhandle.NativeRelease(), raceEnabled}
}

func grouped(n uint64) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }
