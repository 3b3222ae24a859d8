package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fencebench/fencebench/bench"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"fencebench": func() { os.Exit(Main(bench.Experiments())) },
		"toy":        func() { os.Exit(Main(toyExperiments)) },
		"course":     func() { os.Exit(Main(toyExperiments[:1])) },
	})
}

// Scripts may say "status N COMMAND...", which is exec with an exact exit status;
// "await FILE TEXT", which waits for a background command to write the text;
// and "distinct N FILE REGEXP", which counts the different texts of the last group.
func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("the scripts start processes, which emulators cannot")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("MODULE_ROOT", root)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "await": await, "distinct": distinct},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func await(ts *testscript.TestScript, _ bool, args []string) {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(data), args[1]) {
			return
		}
	}
	ts.Fatalf("%s never held %q", args[0], args[1])
}

func distinct(ts *testscript.TestScript, _ bool, args []string) {
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(args[2]).FindAllStringSubmatch(ts.ReadFile(args[1]), -1) {
		seen[match[len(match)-1]] = true
	}
	if strconv.Itoa(len(seen)) != args[0] {
		ts.Fatalf("found %v, want %s different ones", seen, args[0])
	}
}
