package varhandle_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/varhandle"
)

// What is inlined depends on the calling package, so these tests build programs as a user would.

const (
	module          = "github.com/fencebench/fencebench"
	importVarhandle = `"` + module + `/varhandle"`
)

// build compiles a module named user from files, and returns a way to read a function of its package main.
func build(t *testing.T, files map[string]string) func(name string) disasm.Insts {
	t.Helper()
	if testing.Short() || runtime.GOOS != "linux" || !varhandle.NativeRelease() {
		t.Skip("needs native release stores on linux, and a run without -short")
	}
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	files["go.mod"] = "module user\ngo 1.26.0\n"
	files["go.work"] = fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root)
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	compile := exec.CommandContext(t.Context(), "go", "build", "-tags", "fencebench_native", "-o", "user")
	compile.Dir = dir
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binary, err := disasm.Open(filepath.Join(dir, "user"))
	if err != nil {
		t.Fatal(err)
	}
	return func(name string) disasm.Insts {
		return binary.Funcs(regexp.MustCompile(`^main\.` + name + `$`))[0].Insts
	}
}

// mnemonics keeps each instruction's width, and drops its registers and the NOPs that inlining leaves.
func mnemonics(code disasm.Insts) (list []string) {
	for _, in := range code.Where(func(in disasm.Inst) bool { return in.Op != "NOP" }) {
		list = append(list, fmt.Sprint(strings.Fields(in.Text)[0], in.Fence, in.Call))
	}
	return list
}

func TestEveryMethodOfEveryCellIsItsInstructions(t *testing.T) {
	// Each body takes a cell c and a value v. Its twin does the same to a cell of sync/atomic.
	type site struct{ body, twin string }
	asAtomic := func(body string) site { return site{body, body} }
	forAll := []site{
		asAtomic("return c.Load()"), asAtomic("c.Store(v); return v"), asAtomic("return c.Swap(v)"),
		asAtomic("for !c.CompareAndSwap(c.Load(), v) {}; return v"),
		{"c.LoadOpaque(); return c.LoadOpaque()", "c.Load(); return c.Load()"},
		{"c.LoadAcquire(); return c.LoadAcquire()", "c.Load(); return c.Load()"},
	}
	forIntegers := []site{
		asAtomic("return c.Add(v)"), asAtomic("return c.And(v)"), asAtomic("return c.Or(v)"),
		asAtomic("c.And(v); c.Or(v); return v"),
	}
	// The weaker stores have no twin in sync/atomic, so their MOVs are counted.
	stores := map[string]int{"StorePlain": 1, "StoreOpaque": 3, "StoreRelease": 3}

	var source, names strings.Builder
	declare := func(cell, value, body string) (name string) {
		name = fmt.Sprint("site", source.Len())
		fmt.Fprintf(&source, "func %s(c *%s, v %s) %[3]s { %s }\n", name, cell, value, body)
		fmt.Fprintf(&names, "%s,", name)
		return name
	}
	var checks []func(code func(string) disasm.Insts)
	for _, c := range []struct {
		cell, value string
		integer     bool
	}{
		{"Bool", "bool", false}, {"Pointer[int]", "*int", false},
		{"Int32", "int32", true}, {"Int64", "int64", true}, {"Uint32", "uint32", true}, {"Uint64", "uint64", true}, {"Uintptr", "uintptr", true},
	} {
		sites := forAll
		if c.integer {
			sites = slices.Concat(forAll, forIntegers)
		}
		for _, s := range sites {
			ours, twin := declare("varhandle."+c.cell, c.value, s.body), declare("atomic."+c.cell, c.value, s.twin)
			checks = append(checks, func(code func(string) disasm.Insts) {
				if !slices.Equal(mnemonics(code(ours)), mnemonics(code(twin))) {
					t.Errorf("%s: %s is\n%swant what sync/atomic has:\n%s", c.cell, s.body, code(ours), code(twin))
				}
			})
		}
		for store, want := range stores {
			body := strings.Repeat("c."+store+"(v); ", 3) + "return c.LoadPlain()"
			ours := declare("varhandle."+c.cell, c.value, body)
			checks = append(checks, func(code func(string) disasm.Insts) {
				got := code(ours).Where(func(in disasm.Inst) bool { return in.IsStore() && !strings.HasSuffix(in.Text, "(R11)") }) // the write barrier's buffer
				calls := code(ours).Calls().Where(func(in disasm.Inst) bool { return !strings.HasPrefix(in.Call, "runtime.") })
				if len(got) != want || len(calls)+len(code(ours).Fences()) > 0 {
					t.Errorf("%s: %s is\n%swant %d stores, no fence and no call", c.cell, body, code(ours), want)
				}
			})
		}
	}
	code := build(t, map[string]string{"main.go": fmt.Sprintf(`package main
		import ("sync/atomic"; %s)
		%s
		var sites = []any{%s}
		func main() { println(sites) }`, importVarhandle, &source, &names)})
	for _, check := range checks {
		check(code)
	}
}

// The package's doc states this limit and both remedies.
func TestGenericCodeInlinesWhatItsInstantiatorCanSee(t *testing.T) {
	for _, tc := range []struct {
		name, store, mainImports string
		wantCalls                int
	}{
		{"neither remedy", "c.StoreRelease(1)", "", 1},
		{"a function that is not generic", "publish(c) }; func publish(c *Cell) { c.StoreRelease(1)", "", 0},
		{"a blank import", "c.StoreRelease(1)", "import _ " + importVarhandle, 0},
	} {
		code := build(t, map[string]string{
			"lib/lib.go": fmt.Sprintf("package lib\nimport %s\ntype Cell = varhandle.Uint64\nfunc Publish[T any](c *Cell) { %s }", importVarhandle, tc.store),
			"main.go": fmt.Sprintf(`package main
				import "user/lib"
				%s
				var site = publish
				func publish(c *lib.Cell) { lib.Publish[int](c) }
				func main() { site(new(lib.Cell)) }`, tc.mainImports),
		})("publish")
		if calls := code.Calls().Where(func(in disasm.Inst) bool { return !strings.HasPrefix(in.Call, "runtime.") }); len(calls) != tc.wantCalls {
			t.Errorf("with %s, want %d calls:\n%s", tc.name, tc.wantCalls, code)
		}
	}
}
