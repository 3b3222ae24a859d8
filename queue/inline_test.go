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
	for name, slowPath := range map[string]string{"produce": "lookAndOffer", "consume": "lookAndPoll"} {
		loop := binary.Funcs(regexp.MustCompile(`^main\.` + name + `$`))[0].InLoops()
		var calls []string
		for _, in := range loop.Calls() {
			calls = append(calls, in.Call[strings.LastIndex(in.Call, ".")+1:])
		}
		slices.Sort(calls)
		stores := loop.Where(disasm.Inst.IsStore)
		slotThenIndex := len(stores) == 2 && !stores[0].From("StoreRelease") && stores[1].From("StoreRelease")
		if !slotThenIndex || len(loop.Fences()) > 0 || !slices.Equal(calls, []string{slowPath, "wake"}) {
			t.Errorf("%s: want the slot's store, then the index's, no fence, and only two rare calls:\n%s", name, loop)
		}
	}
}
