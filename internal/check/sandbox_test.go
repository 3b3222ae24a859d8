package check_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/instrument"
	"github.com/fencebench/fencebench/internal/check/wire"
)

// root is the checkout. The tests themselves run in a module of their own, as a user's would.
var root string

// sandbox may import this module's internal packages, as a copy of the queue must.
const sandbox = "github.com/fencebench/fencebench/sandbox"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == check.ToolCommand {
		if err := instrument.Tool(os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	if flag.Parse(); testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		fmt.Println("skipped: the checker's tests need linux/amd64, and no -short")
		return
	}
	root, _ = filepath.Abs("../..")
	dir, err := os.MkdirTemp("", "sandbox")
	if err != nil {
		log.Fatal(err)
	}
	ours, err1 := os.ReadFile(filepath.Join(root, "go.mod"))
	sums, err2 := os.ReadFile(filepath.Join(root, "go.sum"))
	_, rest, _ := strings.Cut(string(ours), "\n")
	mod := fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\nreplace %[3]s => %q\n", sandbox, rest, filepath.Dir(wire.Varhandle), root)
	if err := errors.Join(err1, err2, os.Chdir(dir), os.WriteFile("go.mod", []byte(mod), 0o600), os.WriteFile("go.sum", sums, 0o600)); err != nil {
		log.Fatal(err)
	}
	m.Run()
	os.RemoveAll(dir)
}

// An edit replaces text that stands exactly once in a file.
type edit struct{ file, old, new string }

// copyPackage puts a folder of the checkout into the sandbox, and returns its pattern there.
func copyPackage(t *testing.T, from string, edits ...edit) string {
	t.Helper()
	to := filepath.Join(strings.ReplaceAll(t.Name(), "/", "_"), filepath.Base(from))
	entries, err := os.ReadDir(filepath.Join(root, from))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			text := read(t, filepath.Join(root, from, entry.Name()))
			write(t, filepath.Join(to, entry.Name()), strings.ReplaceAll(text, filepath.Dir(wire.Varhandle)+"/"+from+`"`, sandbox+"/"+to+`"`))
		}
	}
	for _, e := range edits {
		path := filepath.Join(to, e.file)
		text := read(t, path)
		if n := strings.Count(text, e.old); n != 1 {
			t.Fatalf("%s has %q %d times", e.file, e.old, n)
		}
		write(t, path, strings.Replace(text, e.old, e.new, 1))
	}
	return "./" + to
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// ample is a time that no search here comes near, even on a busy machine.
const ample = 2 * time.Minute

// searchAll makes the request of each test of one package that matches run.
func searchAll(t *testing.T, pattern, run string, request wire.Request) []check.Search {
	t.Helper()
	builder, err := check.NewBuilder(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { builder.Close() })
	packages, err := builder.List(t.Context(), []string{pattern})
	if err != nil {
		t.Fatal(err)
	}
	searches, err := check.Options{Run: run, Time: ample}.SearchAll(t.Context(), builder, packages[0], request)
	if err != nil || len(searches) == 0 {
		t.Fatalf("%d tests, and %v", len(searches), err)
	}
	return searches
}

// outcome is the kind of a failure, or else the verdict.
func outcome(test check.Test) string {
	if test.Failure != nil {
		return string(test.Failure.Kind)
	}
	return string(test.Verdict)
}
