package perfasm_test

import (
	"errors"
	"flag"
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

func TestProfileShowsBothGoroutinesAndNoSetUp(t *testing.T) {
	needsProfiler(t)
	before := flag.Lookup("test.benchtime").Value.String()
	setUp := sync.OnceFunc(func() { setUpFor(50 * time.Millisecond) })
	a := must(perfasm.Profile(func(b *testing.B) {
		setUp()
		b.ResetTimer()
		var other sync.WaitGroup
		var sink uint64
		other.Go(func() { sink = consume(b.N) })
		produce(new(atomic.Uint64), b.N)
		other.Wait()
		runtime.KeepAlive(sink)
	}, time.Second, perfasm.Options{}))

	text := disassembly.Document(a).Text(false)
	for _, want := range []string{"in perfasm_test.produce", "in perfasm_test.consume", "<- fence"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
	if strings.Contains(text, "setUpFor") {
		t.Errorf("set-up was profiled:\n%s", text)
	}
	if after := flag.Lookup("test.benchtime").Value.String(); after != before {
		t.Errorf("-test.benchtime went from %s to %s", before, after)
	}
}

//go:noinline
func setUpFor(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		for range 100_000 { // so that samples fall here, not in the clock
		}
	}
}

func TestProfileTakesBLoopAndWarnsOfSetUp(t *testing.T) {
	needsProfiler(t)
	a := must(perfasm.Profile(func(b *testing.B) {
		setUpFor(100 * time.Millisecond)
		for b.Loop() {
			consume(100)
		}
	}, 400*time.Millisecond, perfasm.Options{}))
	if !strings.Contains(strings.Join(a.Warnings, ""), "may be set-up") {
		t.Errorf("warnings are %q", a.Warnings)
	}
}

func TestProfileFailures(t *testing.T) {
	needsProfiler(t)
	const d = 20 * time.Millisecond
	if _, err := perfasm.Profile(func(b *testing.B) { b.SkipNow() }, d, perfasm.Options{}); err == nil || !strings.Contains(err.Error(), "skipped") {
		t.Errorf("a skipping benchmark gave %v", err)
	}
	if a, err := perfasm.Profile(func(*testing.B) {}, d, perfasm.Options{}); !errors.Is(err, perfasm.ErrNoSamples) && len(a.Warnings) == 0 {
		t.Errorf("an empty benchmark gave no warning, and %v", err)
	}
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if _, err := perfasm.Profile(func(b *testing.B) { consume(b.N) }, d, perfasm.Options{}); err == nil || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("a busy profiler gave %v", err)
	}
}

func TestRaisingTheRateLeavesStderrCleanAndWorking(t *testing.T) {
	needsProfiler(t)
	const marker = "stderr still works\n"
	if os.Getenv("PERFASM_CHILD") != "" {
		_, _ = perfasm.Profile(func(b *testing.B) { consume(b.N) }, 20*time.Millisecond, perfasm.Options{})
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
	if _, err := perfasm.Profile(nil, time.Second, perfasm.Options{}); !errors.Is(err, perfasm.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
