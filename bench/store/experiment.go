// Package store is the experiment "store": its cases, claims and lesson.
package store

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/asm"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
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
			{File: "varhandle/store_native.go", Names: []string{"Uint64.StoreRelease"}},
			{File: "varhandle/uint64.go", Names: []string{"Uint64.StorePlain", "Uint64.Store"}},
			{File: "bench/store/ladder.go", Names: []string{"storeWork", "storeLingering"}},
		},
		Cases:  slices.Concat(storeLadderCases(), storeFenceCases(), storeDispatchCases(), storeSharingCases()),
		Claims: storeClaims(),
		Parts: []lab.Part{
			{Label: "the loop", Case: storeName("empty", 0)},
			{Label: "the store", Case: storeName("release", 0), Minus: storeName("empty", 0)},
			{Label: "the fence", Case: storeName("volatile", 0), Minus: storeName("release", 0)},
			{Label: "the handle and its adapter", Case: storeDispatchName("adapter", "volatile"), Minus: storeName("volatile", 0)},
		},
		Plots: []lab.Plot{
			{Title: "The store ladder", Cases: `^Store/`, X: "linger", XLabel: "steps of work between stores", LogY: true},
			{Title: "Three full fences", Cases: `^StoreFence/`},
			{Title: "Reaching the store", Cases: `^StoreDispatch/`},
			{Title: "Two writers on one cache line and on two", Cases: `^FalseSharing/`},
		},
		Java: lab.Listing{
			Title:   "VarHandle.setVolatile of an int into a long field",
			Source:  "franz1981, gist.github.com/franz1981/26e36ae5d176e9df43f2c856fcec54ea",
			Machine: "HotSpot C2 on Linux; the listing names neither the JDK nor the CPU",
			Shares: []lab.Share{
				{After: "setVolatile, first run (721 samples)", Percent: 46.60},
				{After: "setVolatile, second run (953 samples)", Percent: 39.35},
			},
		},
		Profile: storeName("volatile", 0),
		Litmus:  []string{"store-buffering"},
	}
}

func storeName(mode string, linger int) string {
	return fmt.Sprintf("Store/mode=%s/linger=%d", mode, linger)
}

func storeDispatchName(call, mode string) string {
	return fmt.Sprintf("StoreDispatch/call=%s/mode=%s", call, mode)
}

func storeSharingName(lines int, mode string) string {
	return fmt.Sprintf("FalseSharing/lines=%d/mode=%s", lines, mode)
}

func storeLadderCases() (cases []lab.Case) {
	for _, m := range storeModes() {
		for _, linger := range []int{0, 1, 2, 3, 4, 8, 16} {
			cases = append(cases, lab.Case{
				Name: storeName(m.name, linger),
				Full: !slices.Contains([]int{0, 1, 4}, linger),
				Skip: m.skip,
				Run:  m.run(linger),
			})
		}
	}
	return cases
}

func storeFenceCases() []lab.Case {
	var skip string
	if !asm.HasFenceLoops {
		skip = cmp.Or(needs.AMD64(), "the fences are written in assembly; build without the purego tag")
	}
	return []lab.Case{
		{Name: "StoreFence/fence=none", Full: true, Skip: skip, Run: storeFenced(asm.StoreMOV)},
		{Name: "StoreFence/fence=xchg", Skip: skip, Run: storeFenced(asm.StoreXCHG)},
		{Name: "StoreFence/fence=lockadd", Skip: skip, Run: storeFenced(asm.StoreLockAdd)},
		{Name: "StoreFence/fence=mfence", Skip: skip, Run: storeFenced(asm.StoreMFENCE)},
	}
}

func storeFenced(loop func(cell *uint64, v uint64, n int)) func(*testing.B) {
	const chunk = 4096 // assembly cannot be preempted
	return func(b *testing.B) {
		cell := new(uint64)
		for left := b.N; left > 0; left -= chunk {
			loop(cell, storeValue, min(left, chunk))
		}
		storeCheck(*cell)
	}
}

func storeDispatchCases() (cases []lab.Case) {
	field := storeField{unsafe.Offsetof(storeHolder{}.field)}
	for _, call := range []string{"direct", "handle", "adapter"} {
		cases = append(cases,
			lab.Case{Name: storeDispatchName(call, "volatile"), Run: storeDispatch[access.Volatile](call, &storeVolatileHandle{field})},
			lab.Case{Name: storeDispatchName(call, "release"), Run: storeDispatch[access.Release](call, &storeReleaseHandle{field}), Full: true, Skip: needs.NativeRelease()},
		)
	}
	return cases
}

func storeSharingCases() (cases []lab.Case) {
	for _, lines := range []int{1, 2} {
		cases = append(cases,
			lab.Case{Name: storeSharingName(lines, "volatile"), Run: storeSharing[access.Volatile](lines), Skip: needs.TwoCPUs()},
			lab.Case{Name: storeSharingName(lines, "release"), Run: storeSharing[access.Release](lines), Full: true, Skip: cmp.Or(needs.TwoCPUs(), needs.NativeRelease())},
		)
	}
	return cases
}

func storeClaims() []lab.Claim {
	return []lab.Claim{{
		Statement: "A release store costs no more than a plain one",
		Slow:      []string{storeName("release", 0)},
		Fast:      []string{storeName("plain", 0)},
		Bound:     lab.AtMost,
		Threshold: 1.2,
		Because:   "X86 keeps stores in order by itself, so both are the same MOV. Only the compiler is held back.",
		Otherwise: "The two loops hold the same stores, so look for noise, or for a loop that lies badly across a cache line.",
	}, {
		Statement: "A volatile store is far slower than a release store",
		Slow:      []string{storeName("volatile", 0)},
		Fast:      []string{storeName("release", 0)},
		Threshold: 5,
		Because:   "sync/atomic stores with XCHG, which waits until the store buffer is empty.",
		Otherwise: "This CPU completes a locked instruction unusually quickly when it already owns the line.",
	}, {
		Statement: "Other work hides a fence",
		Slow:      []string{storeName("volatile", 4)},
		Fast:      []string{storeName("empty", 4)},
		Bound:     lab.AtMost,
		Threshold: 1.2,
		Because:   "A fence holds up loads and stores, while work in registers carries on.",
		Otherwise: "On this CPU the fence outlasts the work, or stalls it too. The sweep in run --full shows which.",
	}, {
		Statement: "MFENCE is slower than the JVM's LOCK ADD",
		Slow:      []string{"StoreFence/fence=mfence"},
		Fast:      []string{"StoreFence/fence=lockadd"},
		Because:   "MFENCE also orders non-temporal stores and cache flushes, which a volatile store does not need.",
		Otherwise: "This CPU drains its store buffer in the same way for both.",
	}, {
		Statement: "An adapted handle adds to the cost of the fence",
		Slow:      []string{storeDispatchName("adapter", "volatile")},
		Fast:      []string{storeDispatchName("direct", "volatile")},
		Because:   "Each call that is not inlined checks types and writes to the stack, and the fence waits for those stores too.",
		Otherwise: "This CPU makes the calls while it waits for the fence.",
	}, {
		Statement: "Two writers are slower on one cache line than on two",
		Slow:      []string{storeSharingName(1, "volatile")},
		Fast:      []string{storeSharingName(2, "volatile")},
		Threshold: 1.5,
		Because:   "A core must own a whole line to write any of it, so the line travels back and forth.",
		Otherwise: "The writers may be two threads of one core, which share a cache, or may not have run at the same time.",
	}}
}
