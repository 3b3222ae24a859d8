package queue_test

import (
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

// What inlines depends on what the calling package imports, so this reads a program of its own.
func TestAUsersLoopHasNoFenceAndNoCallOnItsUsualPath(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || !varhandle.NativeRelease() {
		t.Skip("needs native release stores on linux, and a run without -short")
	}
	path := filepath.Join(t.TempDir(), "user")
	if out, err := exec.Command("go", "build", "-o", path, "./testdata/user").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binary, err := disasm.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, rare := range map[string][]string{
		"produce": {"refreshAndOffer", "wakeTaker"}, "consume": {"refreshAndPoll", "wakePutter"},
	} {
		loop := binary.Funcs(regexp.MustCompile(`^main\.` + name + `$`))[0].InLoops()
		var calls []string
		for _, in := range loop.Calls() {
			calls = append(calls, in.Call[strings.LastIndex(in.Call, ".")+1:])
		}
		if slices.Sort(calls); len(loop.Fences()) > 0 || !slices.Equal(calls, rare) {
			t.Errorf("%s: want no fence, and only the rare calls %v:\n%s", name, rare, loop)
		}
		// The wake-ups are exact only if the compiler keeps this order.
		slot := slices.IndexFunc(loop, func(in disasm.Inst) bool { return in.From(").slot") })
		index := slices.IndexFunc(loop, func(in disasm.Inst) bool { return in.IsStore() && in.From("StoreRelease") })
		waiter := slices.IndexFunc(loop, func(in disasm.Inst) bool { return in.Op == "MOV" && in.From("mayPark") })
		if slot < 0 || index < slot || waiter < index || len(loop[index+1:].Where(disasm.Inst.IsStore)) > 0 {
			t.Errorf("%s: want the slot, then the index's store, then the load of the waiter's state:\n%s", name, loop)
		}
	}
}
