package testbin

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func buildHeldUp(t *testing.T) Binary {
	b := Binary{Path: filepath.Join(t.TempDir(), "heldup.test"), Timeout: time.Minute}
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", b.Path, "./testdata/heldup").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return b
}

func TestAProfileIsLongEnoughAfterARunThatWasHeldUp(t *testing.T) {
	r, err := buildHeldUp(t).Profile(t.Context(), "BenchmarkSlowOnce", time.Second, false)
	if err != nil || r.Timed() != time.Second || len(r.Profile) == 0 {
		t.Errorf("%d iterations took %v, with the error %v", r.Iters, r.Timed(), err)
	}
}

func TestAPanicThatIsHeldUpIsAFailure(t *testing.T) {
	b := buildHeldUp(t)
	wantPanic := func(t *testing.T, err error, name string) {
		t.Helper()
		if f, ok := errors.AsType[*Failure](err); !ok || f.Skipped || f.Name != name || !strings.Contains(f.Output, "panic: held up") {
			t.Errorf("got %v, want the panic of %s", err, name)
		}
	}
	for _, name := range []string{"UntilExit", "UntilResult", "UntilNext"} {
		t.Run(name, func(t *testing.T) {
			name := "Benchmark" + name
			c, err := b.List(t.Context(), name)
			if err != nil || len(c.Failures) != 1 || !slices.Equal(c.Names, []string{name + "/good"}) {
				t.Fatalf("names %v, failures %v, error %v", c.Names, c.Failures, err)
			}
			wantPanic(t, c.Failures[0], name+"/bad")
		})
	}
	t.Run("in a pair", func(t *testing.T) {
		if !CanTakeTurns {
			t.Skip("this system cannot pause a process")
		}
		_, errs := RunPair(t.Context(), [2]*Binary{&b, &b}, "BenchmarkLate", 100, Turns{Length: time.Millisecond})
		for _, err := range errs {
			wantPanic(t, err, "BenchmarkLate")
		}
	})
}

func TestFiguresWithinAPanicLeaveItWhole(t *testing.T) {
	p := Binary{}.process(t.Context(), "BenchmarkA", 1)
	fmt.Fprint(&p.output, "panic: BenchmarkA-2   \t       1\t       0 B/op\nboom\n")
	if got := p.output.output(); got != "panic: boom" || p.output.sample == nil {
		t.Errorf("kept %q, and read %v", got, p.output.sample)
	}
}
