package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fencebench/fencebench/bench"
)

// These scripts try the tools for users' own code. Their benchmarks report made-up times, so that no verdict depends on the machine.
func TestToolScripts(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("the scripts build and run programs, and use Linux's tools")
	}
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	goEnv := strings.Split(string(out), "\n")
	cache, modules, root := goEnv[0], goEnv[1], goEnv[2]
	checkout, _ := filepath.Abs("../..")
	var doc []byte
	for _, page := range []string{"compare.md", "check.md", "lessons.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if doc = append(doc, text...); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/tools",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+cache, "GOMODCACHE="+modules, "GOPROXY=off", "MODULE_ROOT="+checkout, "GOTOOLCHAIN=local", "GORACE=atexit_sleep_ms=0",
				"PATH="+filepath.Join(root, "bin")+":"+env.Getenv("PATH"),
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			return nil
		},
		Condition: func(string) (bool, error) { return os.Getuid() == 0, nil }, // [root]
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "await": await,
			// "block TEXT FILE" saves the docs' first block of code that holds the text.
			"block": func(ts *testscript.TestScript, _ bool, args []string) {
				for _, m := range regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllSubmatch(doc, -1) {
					if strings.Contains(string(m[1]), args[0]) {
						ts.Check(os.WriteFile(ts.MkAbs(args[1]), m[1], 0o666))
						return
					}
				}
				ts.Fatalf("no block holds %q", args[0])
			},
		},
	})
}

func TestASharedLineLeadsToAnExperiment(t *testing.T) {
	if got := (&app{experiments: bench.Experiments()}).sharingLesson(); got == "" {
		t.Error("no experiment measures false sharing")
	}
}
