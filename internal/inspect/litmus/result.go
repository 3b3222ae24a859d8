package litmus

import (
	"fmt"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A Result is one test in Go, in one pairing of store and load. It is saved as JSON and explains
// itself, so its fields may be added to but not changed.
type Result struct {
	Test     string `json:"test"`
	Question string `json:"question"`
	Pairing  string `json:"pairing"` // plain, opaque, release/acquire or volatile
	// Threads holds each thread's statements. Cells and registers start at zero.
	Threads [2][]string `json:"threads"`
	Counts
}

// Counts says how the trials of one run ended.
type Counts struct {
	Trials   uint64    `json:"trials"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Exactly one of Conclusion and CannotTell is set, unless only the model was asked.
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

// share says in how many trials something happened.
func (c Counts) share(what string, count uint64) string {
	if count == 0 {
		return fmt.Sprintf("%s in none of %s trials", what, grouped(c.Trials))
	}
	return fmt.Sprintf("%s in %s of %s trials", what, grouped(count), grouped(c.Trials))
}

// minOverlap is the fewest trials with all threads running that make a count of zero worth reporting.
const minOverlap = 10_000

func tooLittleOverlap(seen *tally) string {
	return fmt.Sprintf("the threads ran at the same time in only %s trials; free a CPU for each or allow more time", grouped(seen.overlapped))
}

func grouped(n uint64) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }
