// Package wire is what the command and the engine in a test's process say to each other, as JSON.
// The engine reads a [Request] from file descriptor 4, and writes results to 3. All but the last
// [Result] have no verdict, and show progress.
package wire

import "time"

// Names that the engine finds in a binary.
const (
	EngineDir = "zz_fencebench"      // the folder under which a build sees the engine
	AddedDir  = "/fencebench-added/" // where the files that are added to packages seem to lie
	Varhandle = "github.com/fencebench/fencebench/varhandle"
)

// AssemblyCause begins a [Result.Cause] that goes on with a file, a line and a function.
const AssemblyCause = "it calls assembly that may touch memory: "

// LongTimeout is the least time after which a timer fires only if nothing else can happen.
const LongTimeout = time.Second

// A Request asks for one test's verdict, or for the names of the tests.
type Request struct {
	Test    string // empty to list the tests that match Pattern
	Pattern string // as for go test -run
	Time    time.Duration
	GoRoot  string
	Replay  *Schedule
	Survey  bool    // asks for [Result.Stores]
	Weak    []Place // sequentially consistent stores to run as release stores; the last is on trial
	Logs    bool    // asks for [Result.Logs]
	// Naive tries every order of all steps, with no reduction. Tests hold the search against it.
	Naive bool
}

// A Verdict is the outcome for one test.
type Verdict string

// The verdicts.
const (
	Passed      Verdict = "passed"
	Failed      Verdict = "failed"
	Incomplete  Verdict = "incomplete"
	Unsupported Verdict = "unsupported"
	Skipped     Verdict = "skipped"
)

// A Kind is a way to fail.
type Kind string

// The kinds of failure.
const (
	Assertion Kind = "assertion"
	Panic     Kind = "panic"
	Race      Kind = "race"
	Deadlock  Kind = "deadlock"
	Livelock  Kind = "livelock"
)

// A Result is what the search found.
type Result struct {
	Tests   []string // the answer to a request without a test
	Verdict Verdict
	Runs    int
	// Every schedule was run that departs at most so many times from the usual order, or none if it is -1.
	Detours    int
	Steps      int // of the longest run
	Goroutines int // of the widest run
	Limit      Limit
	Cause      string // what is unsupported, or why the test skipped itself
	At         Place  // where Cause or Limit arose
	Fixed      []Fixed
	Left       []Place // where goroutines still waited when the test had ended
	Failure    *Failure
	Stores     []Store
	Logs       []string // the different last lines that complete runs logged, up to [MaxLogs]
}

// MaxLogs bounds [Result.Logs].
const MaxLogs = 4096

// A Limit is what cut a search short.
type Limit string

// The limits.
const (
	OutOfTime   Limit = "time"
	OutOfSteps  Limit = "steps"
	OutOfMemory Limit = "memory"
	TooWide     Limit = "goroutines"
	Stuck       Limit = "stuck"    // the first run never ended
	Replayed    Limit = "replayed" // only one schedule was asked for
	Diverged    Limit = "diverged" // the code no longer follows that schedule
)

// The size of one run.
const (
	MaxSteps      = 20_000  // for which more than one actor is ready
	MaxEvents     = 200_000 // steps of any kind
	MaxGoroutines = 500
	MaxBytes      = 256 << 20 // that it allocates
	MaxTouched    = 16 << 20  // that it reads or writes
)

// Fixed names an input that the test used, and that the search did not vary.
type Fixed string

// The inputs.
const (
	Random    Fixed = "random"
	Clock     Fixed = "clock"
	LongTimer Fixed = "long timer"
	Pool      Fixed = "pool"
	CPUs      Fixed = "cpus"
	Collector Fixed = "collector"
)

// A Schedule is one run's decisions.
type Schedule struct {
	Actors  []int // who takes each step, numbered in the order of their making
	Choices []int // which ready case each select takes
	Model   Model
}

// A Model is a set of details in how runs are made.
type Model uint8

// The details. A search begins with none. It starts again with one of the last four when the test
// does something that could tell the difference.
const (
	Wake       Model = 1 << iota // a spinning goroutine may try again when another has moved
	Direct                       // no store waits in a buffer
	Barriers                     // a store's entry into its buffer is a step
	Parks                        // a receiver's arrival at an empty channel is a step
	Overwrites                   // a buffered store is a change, even of the value that its goroutine saw there
	Contexts                     // each test has a context to cancel
)

// A Place is a line of source.
type Place struct {
	File string
	Line int
	Nth  int // which of that line's calls with a name such as Load, Store or Lock, from 0
}

// NthStride is added to the line number of such a call for each earlier one on its line, since a Go
// binary keeps no columns.
const NthStride = 100_000

// A Failure is one failing run.
type Failure struct {
	Kind       Kind
	Message    string
	Schedule   Schedule
	Steps      []Step  // the last are the failure itself: an assertion, two accesses, or those that wait
	Goroutines []Place // where each began
	// Store and Load are the steps of which the second overtook the first. Both are -1 if the failure
	// needs no store buffer.
	Store, Load int
	Proven      bool // without store buffers, the test passes under every schedule
}

// An Op is a kind of step.
type Op string

// The steps, and then the entries of a trace that are no steps.
const (
	OpLoad    Op = "load"
	OpStore   Op = "store"
	OpBuffer  Op = "buffer" // a store that waits in the buffer
	OpFlush   Op = "flush"
	OpUpdate  Op = "update"
	OpLock    Op = "lock" // any operation of package sync
	OpChannel Op = "channel"
	OpGo      Op = "go"
	OpClock   Op = "clock"
	OpTimer   Op = "timer" // a timer fires
	OpBarrier Op = "barrier"
	OpPause   Op = "pause"

	OpRead  Op = "read"
	OpWrite Op = "write"
	OpFail  Op = "fail"
	OpWait  Op = "wait"
	OpSpin  Op = "spin"
)

// An Outcome says how an operation went, where it can go in several ways.
type Outcome string

// The outcomes.
const (
	Refused  Outcome = "refused" // a compare-and-swap or a TryLock
	Unheard  Outcome = "unheard" // a Signal or Broadcast that nobody waited for
	Waits    Outcome = "waits"
	Default  Outcome = "default"
	Closed   Outcome = "closed"
	Sent     Outcome = "sent"
	Received Outcome = "received"
)

// A Step is an entry of a trace.
type Step struct {
	Goroutine  int // from 1; 0 for a timer
	Op         Op
	At         Place  // in the user's code or its dependencies; empty if the step is not theirs
	From       Place  // the innermost call in a test file, if At is elsewhere
	Call       string // the function of the standard library or of varhandle that At calls
	Object     int    // numbers the cell, lock or channel, from 1
	Shared     bool   // another goroutine uses that object too
	Was, Value string // an update has both
	Outcome    Outcome
	Of         int // for a flush, the step of its store
}

// A Store is what all runs showed of one sequentially consistent store in the source.
type Store struct {
	At     Place
	Shared bool // another goroutine used the cell in the same run, which was completed
	// The rest is only for those in [Request.Weak], and tells what came before the goroutine's next fence.
	Load   Place  // a load of another cell
	Return string // the return of this exported function
}
