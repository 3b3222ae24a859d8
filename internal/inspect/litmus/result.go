package litmus

import (
	"fmt"
	"slices"
)

// A Result is one test in Go, in one pairing of store and load. It is saved as JSON and explains
// itself, so its fields may be added to but not changed.
type Result struct {
	Test     string `json:"test"`
	Question string `json:"question"`
	Pairing  string `json:"pairing"` // plain, opaque, release/acquire or volatile
	// Threads holds each thread's statements. Cells and registers start at zero.
	Threads [2][]string `json:"threads"`
	Arch    string      `json:"-"` // the GOARCH that ran it
	Counts
}

// Counts says how the trials of one run ended.
type Counts struct {
	Trials   uint64    `json:"trials"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Package litmusdoc writes Conclusion, for a test that ran and has no CannotTell.
	Conclusion string `json:"conclusion,omitempty"`
	CannotTell string `json:"cannot_tell,omitempty"` // the reason, with the remedy
}

// An Outcome is a final state, and the number of trials that ended in it.
type Outcome struct {
	Registers string `json:"registers"` // "r0=0 r1=1"; a program's may include cells
	Count     uint64 `json:"count"`
	Class     Class  `json:"class"`
	Holds     bool   `json:"holds,omitempty"` // whether a program's proposition is true of it
}

// A Class says what seeing an outcome means.
type Class string

const (
	// Allowed outcomes come from some interleaving of the threads as they are written.
	Allowed Class = "allowed"
	// Interesting outcomes need a reordering, and one that the code permits on x86.
	Interesting Class = "interesting"
	// Forbidden outcomes need a reordering that the code rules out on x86.
	Forbidden Class = "forbidden"
)

// Failed reports whether a forbidden outcome was seen.
func (c Counts) Failed() bool {
	return slices.ContainsFunc(c.Outcomes, func(o Outcome) bool { return o.Class == Forbidden && o.Count > 0 })
}

// minOverlap is the fewest trials with all threads running that make a count of zero worth reporting.
const minOverlap = 10_000

// tooLittleOverlap says why a count of zero would mean nothing, or returns "".
func (t *tally) tooLittleOverlap() string {
	if t.overlapped >= minOverlap {
		return ""
	}
	return fmt.Sprintf("the threads ran at the same time in only %d trials; free a CPU for each or allow more time", t.overlapped)
}
