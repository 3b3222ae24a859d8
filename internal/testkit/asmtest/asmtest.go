// Package asmtest lets a test inspect the machine code of its own binary.
//
//	func TestReleaseLoopHasNoFence(t *testing.T) {
//		asmtest.SkipIfInstrumented(t)
//		loop := asmtest.Func(t, `bench\.storeRelease$`).InLoops()
//		if len(loop.Where(disasm.Inst.IsStore)) == 0 || len(loop.Fences()) > 0 || len(loop.Calls()) > 0 {
//			t.Errorf("want inlined stores and no fence:\n%s", loop)
//		}
//	}
//
// A pattern is a regular expression on the full name:
//
//	github.com/fencebench/fencebench/bench.storeRelease
//	github.com/fencebench/fencebench/bench.storeCases.func1            a closure
//	github.com/fencebench/fencebench/queue.(*Queue[go.shape.int]).Put  the code of a generic method
//	github.com/fencebench/fencebench/queue.(*Queue[int]).Put           a wrapper that calls it
//
// An assembly function has no .abi0 suffix, and may share its name with a wrapper that calls it.
// The linker drops a function that is unused or always inlined. Mark it //go:noinline and call it,
// or look in its caller with [disasm.Inst.From]. To get from a func value to its code, use [FuncOf].
//
// Each [disasm.Inst] has Op (MOV, XCHG, VMULPD), Text (Go syntax), Addr, Source (position and
// inlining chain), Call (the callee's name), Jump, Fence and VectorBits. A list of them has Where,
// Fences and Calls, and prints as a listing.
//
// Everything here skips the test, with the reason, on systems other than linux/amd64.
package asmtest

import (
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

var self = sync.OnceValues(disasm.Self)

// Binary returns the running test binary.
func Binary(t testing.TB) *disasm.Binary {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skipf("disassembly needs linux/amd64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	b, err := self()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Funcs disassembles the functions whose names match pattern. It fails the test if there is none.
func Funcs(t testing.TB, pattern string) []disasm.Func {
	t.Helper()
	funcs := Binary(t).Funcs(regexp.MustCompile(pattern))
	if len(funcs) == 0 {
		t.Fatalf("no function in the test binary matches %#q; it may be unused or inlined everywhere", pattern)
	}
	return funcs
}

// Func is like [Funcs], but fails the test unless exactly one function matches.
func Func(t testing.TB, pattern string) disasm.Func {
	t.Helper()
	funcs := Funcs(t, pattern)
	if len(funcs) > 1 {
		var names []string
		for _, f := range funcs {
			names = append(names, f.Name)
		}
		t.Fatalf("%#q matches several functions:\n%s", pattern, strings.Join(names, "\n"))
	}
	return funcs[0]
}

// FuncOf disassembles the code that the func value fn starts in. For a method value, a generic
// function or an assembly function that is a wrapper, whose Calls name the real code.
func FuncOf[F any](t testing.TB, fn F) disasm.Func {
	t.Helper()
	// The distance between two functions is the same in the file as in memory, even under PIE.
	anchor := Func(t, `^runtime\.Gosched$`).Entry
	f, ok := Binary(t).FuncAt(anchor + uint64(reflect.ValueOf(fn).Pointer()) - uint64(reflect.ValueOf(runtime.Gosched).Pointer()))
	if !ok {
		t.Fatalf("no code for this %T", fn)
	}
	return f
}

// SkipIfInstrumented skips the test if the race detector, a sanitiser, coverage or
// disabled optimisation has changed the code that the compiler emits.
func SkipIfInstrumented(t testing.TB) {
	t.Helper()
	if testing.CoverMode() != "" {
		t.Skip("-cover changes the emitted code")
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, s := range info.Settings {
		if slices.Contains([]string{"-race", "-msan", "-asan"}, s.Key) || s.Key == "-gcflags" && unoptimised.MatchString(s.Value) {
			t.Skipf("%s=%s changes the emitted code", s.Key, s.Value)
		}
	}
}

var unoptimised = regexp.MustCompile(`(^|[ =])-[Nl]( |$)`)
