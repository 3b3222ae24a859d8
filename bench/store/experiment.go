// Package store is the experiment "store": its cases, claims and lesson.
package store

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"unsafe"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name:   "store",
		Title:  "The store ladder: plain, opaque, release and volatile",
		Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{
			{File: "bench/store/ladder.go", Names: []string{"storeVolatile"}},
			{File: "varhandle/cells.go", Names: []string{"Uint64.Store", "Uint64.StoreRelease"}},
		},
		Cases:  slices.Concat(ladderCases(), fenceCases(), dispatchCases(), sharingCases()),
		Claims: claims(),
		Parts: []lab.Part{
			{Label: "the loop", Case: ladderName("empty", 0)},
			{Label: "the store", Case: ladderName("release", 0), Minus: ladderName("empty", 0)},
			{Label: "the fence", Case: ladderName("volatile", 0), Minus: ladderName("release", 0)},
			{Label: "the handle and its adapter", Case: dispatchName("adapter", "volatile"), Minus: ladderName("volatile", 0)},
		},
		Plots: []lab.Plot{
			{Title: "One store of each kind, and the empty loop", Cases: `^Store/.*/linger=0$`},
			{Title: "Four kinds of store, with more and more work between them", Cases: `^Store/`, X: "linger", XLabel: "steps of work between stores", LogY: true},
			{Title: "Three full fences", Cases: `^StoreFence/`},
			{Title: "Reaching the store", Cases: `^StoreDispatch/`},
			{Title: "Two writers on one cache line and on two", Cases: `^FalseSharing/`},
		},
		Java: lab.Listing{
			Title:    "VarHandle.setVolatile of an int into a long field",
			Source:   "franz1981, gist.github.com/franz1981/26e36ae5d176e9df43f2c856fcec54ea",
			Headline: "46.6% of samples follow the fence",
			Machine:  "HotSpot C2 on Linux; the listing names neither the JDK nor the CPU",
			Shares: []lab.Share{
				{After: "setVolatile, first run (721 samples)", Percent: 46.60},
				{After: "setVolatile, second run (953 samples)", Percent: 39.35},
			},
		},
		Profile: ladderName("volatile", 0), ProfileFences: 1,
		Litmus: []string{"store-buffering"},
		Traces: traces(),
	}
}

func ladderName(mode string, linger int) string {
	return fmt.Sprintf("Store/mode=%s/linger=%d", mode, linger)
}

func dispatchName(call, mode string) string {
	return fmt.Sprintf("StoreDispatch/call=%s/mode=%s", call, mode)
}

func sharingName(lines int, mode string) string {
	return fmt.Sprintf("FalseSharing/lines=%d/mode=%s", lines, mode)
}

var lingers = []int{0, 1, 2, 3, 4, 8, 16}

func ladderCases() (cases []lab.Case) {
	for _, m := range ladder() {
		for _, linger := range lingers {
			cases = append(cases, lab.Case{
				Name: ladderName(m.name, linger),
				Full: !slices.Contains([]int{0, 1, 4}, linger),
				Skip: m.skip,
				Open: m.open(linger),
			})
		}
	}
	return cases
}

func fenceCases() []lab.Case {
	var skip string
	if !asm.HasFenceLoops {
		skip = cmp.Or(needs.AMD64(), "the fences are written in assembly; build without the purego tag")
	}
	return []lab.Case{
		{Name: "StoreFence/fence=none", Full: true, Skip: skip, Open: openFenced(asm.StoreMOV)},
		{Name: "StoreFence/fence=xchg", Skip: skip, Open: openFenced(asm.StoreXCHG)},
		{Name: "StoreFence/fence=lockadd", Skip: skip, Open: openFenced(asm.StoreLockAdd)},
		{Name: "StoreFence/fence=mfence", Skip: skip, Open: openFenced(asm.StoreMFENCE)},
	}
}

func openFenced(loop func(cell *uint64, v uint64, n int)) func() lab.Workload {
	const chunk = 1 << 16 // assembly cannot be preempted
	return func() lab.Workload {
		c := new(varhandle.Uint64)
		return lab.Workload{
			Step: func(n int) {
				for ; n > 0; n -= chunk {
					loop((*uint64)(unsafe.Pointer(c)), value, min(n, chunk))
				}
			},
			Check: func(int) { check(c) },
		}
	}
}

func dispatchCases() (cases []lab.Case) {
	f := field{unsafe.Offsetof(holder{}.field)}
	for _, call := range []string{"direct", "handle", "adapter"} {
		cases = append(cases,
			lab.Case{Name: dispatchName(call, "volatile"), Open: openDispatch[access.Volatile](call, &volatileHandle{f})},
			lab.Case{Name: dispatchName(call, "release"), Open: openDispatch[access.Release](call, &releaseHandle{f}), Full: true, Skip: needs.NativeRelease()},
		)
	}
	return cases
}

func sharingCases() (cases []lab.Case) {
	for _, lines := range []int{1, 2} {
		cases = append(cases,
			lab.Case{Name: sharingName(lines, "volatile"), Timing: lab.Turns, Open: openSharing[access.Volatile](lines), Skip: needs.TwoCPUs()},
			lab.Case{Name: sharingName(lines, "release"), Timing: lab.Turns, Open: openSharing[access.Release](lines), Full: true, Skip: cmp.Or(needs.TwoCPUs(), needs.NativeRelease())},
		)
	}
	return cases
}

func claims() []lab.Claim {
	return []lab.Claim{{
		Statement: "A volatile store is far slower than a release store",
		Slow:      []string{ladderName("volatile", 0)},
		Fast:      []string{ladderName("release", 0)},
		Threshold: 5,
		Because:   "A volatile store, the only kind in sync/atomic, is a fence: it waits until the store buffer is empty. A release store just joins the buffer.",
		Otherwise: "This CPU completes a locked instruction unusually quickly when it already owns the line.",
	}, {
		Statement: "A release store costs no more than a plain one",
		Slow:      []string{ladderName("release", 0)},
		Fast:      []string{ladderName("plain", 0)},
		Bound:     lab.AtMost,
		Threshold: 1.2,
		Because:   "An x86 CPU keeps stores in order by itself, so both are the same MOV. Only the compiler is held back.",
		Otherwise: "The two loops hold the same stores, so look for noise, or for a loop that lies badly across a cache line.",
	}, {
		Statement: "Other work hides a fence",
		Slow:      []string{ladderName("volatile", 4)},
		Fast:      []string{ladderName("empty", 4)},
		Bound:     lab.AtMost,
		Threshold: 1.2,
		Because:   "A fence holds up loads and stores, while work in registers carries on.",
		Otherwise: "On this CPU the fence outlasts the work, or stalls it too. The sweep in run --full shows which.",
	}, {
		Statement: "MFENCE is slower than the JVM's LOCK ADD",
		Slow:      []string{"StoreFence/fence=mfence"},
		Fast:      []string{"StoreFence/fence=lockadd"},
		Because:   "Both wait for the store buffer. But MFENCE promises more: it also orders special accesses that bypass the cache, which ordinary code does not make.",
		Otherwise: "On this CPU, MFENCE holds up no more than a locked instruction does.",
	}, {
		Statement: "An adapted handle adds to the cost of the fence",
		Slow:      []string{dispatchName("adapter", "volatile")},
		Fast:      []string{dispatchName("direct", "volatile")},
		Because:   "A handle is an object that makes the store for its caller, and an adapter converts the value first. Each of those calls checks types or writes to the stack, and the fence waits for those stores too.",
		Otherwise: "This CPU makes the calls while it waits for the fence.",
	}, {
		Statement: "Volatile stores by two threads are slower on one cache line than on two",
		Slow:      []string{sharingName(1, "volatile")},
		Fast:      []string{sharingName(2, "volatile")},
		Threshold: 1.5,
		Because:   "A core must own a whole line to write any of it, so the line travels back and forth, and a fence waits for it.",
		Otherwise: "The writers may be two threads of one core, which share a cache, or may not have run at the same time.",
	}}
}
