package litmus

import (
	"fmt"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// An outcome holds two registers, each 0 or 1.
type outcome uint8

func registers(r0, r1 uint64) outcome { return outcome(r0<<1 | r1) }

func (o outcome) String() string { return fmt.Sprintf("r0=%d r1=%d", o>>1, o&1) }

// A thread runs one side of a trial, and returns zero for a register that is not its own.
type thread func(x, y *varhandle.Uint64) outcome

// A goTest is a test written in Go, so that it tests the compiler as well as the CPU.
type goTest struct {
	name, question string
	code           [2][]string // the threads as the reader sees them, in the volatile pairing
	reordered      outcome     // the one outcome that no interleaving gives
	x86Reorders    bool        // whether the CPU gives it unless the stores are volatile
	classic        string      // the program that asks the same of the CPU alone
	fenced         bool        // whether FullFence rules the outcome out in every pairing
}

var publishCode = []string{"data.Store(1)", "flag.Store(1)"}

var goTests = []goTest{{
	name:        "store-buffering",
	question:    "Can a load overtake an earlier store, so that each thread misses the other's?",
	code:        [2][]string{{"x.Store(1)", "r0 = y.Load()"}, {"y.Store(1)", "r1 = x.Load()"}},
	classic:     "sb",
	reordered:   registers(0, 0),
	x86Reorders: true,
}, {
	name:      "message-passing",
	question:  "Can a reader see the flag, yet miss the data that was stored before it?",
	code:      [2][]string{publishCode, {"r0 = flag.Load()", "r1 = data.Load()"}},
	classic:   "mp",
	reordered: registers(1, 0),
}, {
	name:      "load-buffering",
	question:  "Can a store overtake an earlier load, so that each thread sees the other's later store?",
	code:      [2][]string{{"r0 = x.Load()", "y.Store(1)"}, {"r1 = y.Load()", "x.Store(1)"}},
	classic:   "lb",
	reordered: registers(1, 1),
}, {
	name:     "stale-read",
	question: "Can a reader that has looked at the data before see the flag, look again, and still miss it?",
	code: [2][]string{publishCode, {
		"if r1 = data.Load(); r1 == 1 { return }",
		fmt.Sprintf("for range %d { r0 |= flag.Load() }", polls),
		"r1 = data.Load()",
	}},
	classic:   "mp",
	reordered: registers(1, 0),
}, {
	name:     "store-buffering-fenced",
	question: "Can each thread still miss the other's store when FullFence stands between its store and its load?",
	code: [2][]string{
		{"x.Store(1)", "varhandle.FullFence()", "r0 = y.Load()"},
		{"y.Store(1)", "varhandle.FullFence()", "r1 = x.Load()"},
	},
	classic:   "dekker-two-fences",
	reordered: registers(0, 0),
	fenced:    true,
}}

// threadsIn returns each test's threads, compiled for mode M.
func threadsIn[M access.Mode]() map[string][2]thread {
	return map[string][2]thread{
		"store-buffering":        {storeThenLoad0[M], storeThenLoad1[M]},
		"message-passing":        {publish[M], receive[M]},
		"load-buffering":         {loadThenStore0[M], loadThenStore1[M]},
		"stale-read":             {publish[M], receiveAgain[M]},
		"store-buffering-fenced": {storeFenceLoad0[M], storeFenceLoad1[M]},
	}
}

func storeThenLoad0[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](x, 1)
	return registers(access.Load[M](y), 0)
}

func storeThenLoad1[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](y, 1)
	return registers(0, access.Load[M](x))
}

func storeFenceLoad0[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](x, 1)
	varhandle.FullFence()
	return registers(access.Load[M](y), 0)
}

func storeFenceLoad1[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](y, 1)
	varhandle.FullFence()
	return registers(0, access.Load[M](x))
}

func publish[M access.Mode](data, flag *varhandle.Uint64) outcome {
	access.Store[M](data, 1)
	access.Store[M](flag, 1)
	return 0
}

func receive[M access.Mode](data, flag *varhandle.Uint64) outcome {
	r0 := access.Load[M](flag)
	r1 := access.Load[M](data)
	return registers(r0, r1)
}

func loadThenStore0[M access.Mode](x, y *varhandle.Uint64) outcome {
	r0 := access.Load[M](x)
	access.Store[M](y, 1)
	return registers(r0, 0)
}

func loadThenStore1[M access.Mode](x, y *varhandle.Uint64) outcome {
	r1 := access.Load[M](y)
	access.Store[M](x, 1)
	return registers(0, r1)
}

// polls is long enough for a store to arrive from another core. An unbounded wait would hang
// if a compiler hoisted the plain load out of it.
const polls = 1000

func receiveAgain[M access.Mode](data, flag *varhandle.Uint64) outcome {
	if access.Load[M](data) == 1 {
		return registers(0, 1)
	}
	var r0 uint64
	for range polls {
		r0 |= access.Load[M](flag)
	}
	r1 := access.Load[M](data)
	return registers(r0, r1)
}
