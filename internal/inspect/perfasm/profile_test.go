package perfasm_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

// These tests sample the whole process, so none is parallel.
func needsProfiler(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes real samples, which mean nothing under an emulator; run without -short")
	}
	asmtest.Binary(t)
	asmtest.SkipIfInstrumented(t)
}

func timed(step func(n int)) perfasm.Turn {
	return func(n int) time.Duration {
		start := time.Now()
		step(n)
		return time.Since(start)
	}
}

var consuming = timed(func(n int) { _ = consume(n) })

func TestProfileShowsBothGoroutinesAndNoWarmUp(t *testing.T) {
	needsProfiler(t)
	setUp := sync.OnceFunc(func() { setUpFor(50 * time.Millisecond) })
	a := must(perfasm.Profile(t.Context(), timed(func(n int) {
		setUp()
		var other sync.WaitGroup
		other.Go(func() { _ = consume(n) })
		produce(new(atomic.Uint64), n)
		other.Wait()
	}), time.Second, perfasm.Options{}))

	text := disassembly.Document(a, "").Text(false)
	for _, want := range []string{"in perfasm_test.produce", "in perfasm_test.consume", "<- fence", "that an operation takes"} {
		if !strings.Contains(strings.ReplaceAll(text, "\n", " "), want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
	if strings.Contains(text, "setUpFor") {
		t.Errorf("set-up was profiled:\n%s", text)
	}
}

//go:noinline
func setUpFor(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		for range 100_000 { //nolint:revive // so that samples fall here, not in the clock
		}
	}
}

func TestProfileTakesItsCostFromTheTurnsAndWarnsOfSetUp(t *testing.T) {
	needsProfiler(t)
	a := must(perfasm.Profile(t.Context(), func(n int) time.Duration {
		setUpFor(100 * time.Millisecond)
		return time.Duration(n) * 25 * time.Millisecond
	}, 300*time.Millisecond, perfasm.Options{}))
	if disassembly.Warn(a); a.NanosPerOp != 25e6 || !strings.Contains(strings.Join(a.Warnings, ""), "may be set-up") {
		t.Errorf("an operation takes %v ns, and the warnings are %q", a.NanosPerOp, a.Warnings)
	}
}

func TestProfileFailures(t *testing.T) {
	needsProfiler(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := perfasm.Profile(ctx, consuming, time.Hour, perfasm.Options{}); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("a cancelled profile gave %v", err)
	}
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if _, err := perfasm.Profile(t.Context(), consuming, time.Millisecond, perfasm.Options{}); err == nil || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("a busy profiler gave %v", err)
	}
}

func TestRaisingTheRateLeavesStderrCleanAndWorking(t *testing.T) {
	needsProfiler(t)
	const marker = "stderr still works\n"
	if os.Getenv("PERFASM_CHILD") != "" {
		_, _ = perfasm.Profile(t.Context(), consuming, 20*time.Millisecond, perfasm.Options{})
		os.Stderr.WriteString(marker)
		return
	}
	t.Setenv("PERFASM_CHILD", "1")
	var stderr strings.Builder
	cmd := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil || stderr.String() != marker {
		t.Errorf("stderr is %q (%v)", &stderr, err)
	}
}

func TestProfileElsewhere(t *testing.T) {
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		t.Skip("needs a system other than linux/amd64")
	}
	if _, err := perfasm.Profile(t.Context(), nil, time.Second, perfasm.Options{}); !errors.Is(err, perfasm.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
