package check_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/weaken"
	"github.com/fencebench/fencebench/internal/check/wire"
)

func advise(t *testing.T, pattern, run string) weaken.Report {
	t.Helper()
	report, err := weaken.Weaken(t.Context(), check.Options{Packages: []string{pattern}, Run: run, Time: ample})
	if err != nil || len(report.Stores) == 0 {
		t.Fatalf("%+v, and %v", report, err)
	}
	return report
}

// sourceLine returns the line at a place such as ring.go:12.
func sourceLine(t *testing.T, dir, at string) string {
	file, number, _ := strings.Cut(at, ":")
	var n int
	if _, err := fmt.Sscan(number, &n); err != nil {
		t.Fatal(err)
	}
	return strings.Split(read(t, filepath.Join(dir, file)), "\n")[n-1]
}

// apply applies the report's patch, after which the package must be formatted, and pass both vet and the checker.
func apply(t *testing.T, report weaken.Report, pattern string) {
	t.Helper()
	patch, err := report.Patch()
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"git", "apply"}, {"gofmt", "-l", pattern}, {"go", "vet", pattern}} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdin = bytes.NewReader(patch.Diff)
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Fatalf("%v: %v\n%s\n%s", args, err, out, patch.Diff)
		}
	}
	for _, s := range searchAll(t, pattern, "", wire.Request{}) {
		if s.Test.Verdict != wire.Passed {
			t.Errorf("after the patch: %+v", s.Test)
		}
	}
}

func TestExactlyTheNeededFencesStay(t *testing.T) {
	t.Parallel()
	pattern := copyPackage(t, protocols)
	report := advise(t, pattern, "")
	for _, s := range report.Stores {
		want := weaken.Release
		if strings.Contains(sourceLine(t, pattern, s.At), "// needs its fence") {
			want = weaken.Keep
		}
		if s.Verdict != want || want == weaken.Keep && (s.Test == "" || s.Failure.Load == nil) {
			t.Errorf("%+v, want %s", s, want)
		}
		if s.Function == "Ring.Offer" && s.Return == "" {
			t.Errorf("%s has no warning that it outlives its call", s.At)
		}
	}
	apply(t, report, pattern)
	for _, s := range advise(t, pattern, "").Stores {
		if s.Verdict != weaken.Keep {
			t.Errorf("the patch left %+v", s)
		}
	}
}

func TestEachFormOfStoreHasItsVerdictAndPatch(t *testing.T) {
	t.Parallel()
	pattern := copyPackage(t, testdata+"forms")
	report := advise(t, pattern, "")
	if _, err := report.Patch(); err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, s := range report.Stores {
		verdict := string(s.Verdict)
		if s.Unpatched != "" {
			verdict += " left"
		}
		got[s.At] = append(got[s.At], verdict)
	}
	for at, verdicts := range got {
		if line := sourceLine(t, pattern, at); !strings.HasSuffix(line, "// "+strings.Join(verdicts, ", ")) {
			t.Errorf("%s: %v for %s", at, verdicts, line)
		}
	}
	marked := regexp.MustCompile(`(?m)// (release|keep|unknown|unreached)`).FindAllString(read(t, pattern+"/forms.go")+read(t, pattern+"/forms_test.go"), -1)
	if len(marked) != len(got) {
		t.Errorf("%d lines have a verdict, want %d", len(got), len(marked))
	}
	apply(t, report, pattern)
}
