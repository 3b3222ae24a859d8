package litmus

import (
	"fmt"
	"strings"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// A pairing is a way to store with the way to load that goes with it.
type pairing int

const (
	plain pairing = iota
	opaque
	release
	volatile
)

var pairings = [...]struct {
	name, store, load string
	tests             []test
}{
	plain:    {"plain", "StorePlain", "LoadPlain", tests[access.Plain]()},
	opaque:   {"opaque", "StoreOpaque", "LoadOpaque", tests[access.Opaque]()},
	release:  {"release/acquire", "StoreRelease", "LoadAcquire", tests[access.Release]()},
	volatile: {"volatile", "Store", "Load", tests[access.Volatile]()},
}

// An outcome holds two registers, each 0 or 1.
type outcome uint8

func registers(r0, r1 uint64) outcome { return outcome(r0<<1 | r1) }

func (o outcome) String() string { return fmt.Sprintf("r0=%d r1=%d", o>>1, o&1) }

// A thread runs one side of a trial, and returns zero for a register that is not its own.
type thread func(x, y *varhandle.Uint64) outcome

type test struct {
	name, question string
	code           [2][]string // the threads as the reader sees them, in the volatile pairing
	threads        [2]thread
	reordered      outcome // the one outcome that no interleaving gives
	x86Reorders    bool    // whether the CPU gives it unless there is a fence
	cause          string  // what has happened when it is seen on x86
}

// codeFor returns the threads' statements with p's methods.
func (t test) codeFor(p pairing) (code [2][]string) {
	methods := strings.NewReplacer(".Store(", "."+pairings[p].store+"(", ".Load(", "."+pairings[p].load+"(")
	for i, statements := range t.code {
		for _, s := range statements {
			code[i] = append(code[i], methods.Replace(s))
		}
	}
	return code
}

func tests[M access.Mode]() []test {
	publishCode := []string{"data.Store(1)", "flag.Store(1)"}
	return []test{{
		name:        "store-buffering",
		question:    "Can a load overtake an earlier store, so that each thread misses the other's?",
		code:        [2][]string{{"x.Store(1)", "r0 = y.Load()"}, {"y.Store(1)", "r1 = x.Load()"}},
		threads:     [2]thread{storeThenLoad0[M], storeThenLoad1[M]},
		reordered:   registers(0, 0),
		x86Reorders: true,
		cause:       "a load ran while the store before it was still in the store buffer",
	}, {
		name:      "message-passing",
		question:  "Can a reader see the flag, yet miss the data that was stored before it?",
		code:      [2][]string{publishCode, {"r0 = flag.Load()", "r1 = data.Load()"}},
		threads:   [2]thread{publish[M], receive[M]},
		reordered: registers(1, 0),
		cause:     "x86 keeps this order, so the compiler changed it",
	}, {
		name:      "load-buffering",
		question:  "Can a store overtake an earlier load, so that each thread sees the other's later store?",
		code:      [2][]string{{"r0 = x.Load()", "y.Store(1)"}, {"r1 = y.Load()", "x.Store(1)"}},
		threads:   [2]thread{loadThenStore0[M], loadThenStore1[M]},
		reordered: registers(1, 1),
		cause:     "x86 keeps this order, so the compiler changed it",
	}, {
		name:     "stale-read",
		question: "Can a reader that has looked at the data before see the flag, look again, and still miss it?",
		code: [2][]string{publishCode, {
			"if r1 = data.Load(); r1 == 1 { return }",
			fmt.Sprintf("for range %d { r0 |= flag.Load() }", polls),
			"r1 = data.Load()",
		}},
		threads:   [2]thread{publish[M], receiveAgain[M]},
		reordered: registers(1, 0),
		cause:     "the compiler reused the first load of data in place of the second",
	}}
}

func storeThenLoad0[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](x, 1)
	return registers(access.Load[M](y), 0)
}

func storeThenLoad1[M access.Mode](x, y *varhandle.Uint64) outcome {
	access.Store[M](y, 1)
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
