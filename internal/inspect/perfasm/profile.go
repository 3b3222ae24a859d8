package perfasm

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"runtime/pprof"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

// ErrUnsupported reports that this build cannot profile itself.
var ErrUnsupported = errors.New("annotated listings need linux/amd64, and this build is for " + runtime.GOOS + "/" + runtime.GOARCH)

// Profile runs a benchmark in this process under the CPU profiler for about d, after a tenth of
// a second or so of calibration. Everything else in the process should be idle, as it is sampled too.
func Profile(run func(*testing.B), d time.Duration, opts Options) (*Analysis, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, ErrUnsupported
	}
	s := &session{run: run}
	p, err := s.record(d)
	if err != nil {
		return nil, err
	}
	// Read last, so that it adds nothing to the heap that the benchmark's collections see.
	b, err := disasm.Self()
	if err != nil {
		return nil, err
	}
	a, err := Analyse(b, p, opts)
	if err != nil {
		return nil, err
	}
	if untimed := 1 - s.timed.Seconds()/s.profiled.Seconds(); untimed > 0.05 {
		a.warnf("The benchmark's timer was off for %.0f%% of the profile, so that much may be set-up. Profile for longer.", 100*untimed)
	}
	return a, nil
}

// A session profiles a benchmark in a few long calls. Set-up done once a process falls in
// the calibration, and the collections that package testing makes fall between the calls.
type session struct {
	run             func(*testing.B)
	profiled, timed time.Duration
}

func (s *session) record(d time.Duration) (*profile.Profile, error) {
	testing.Init()
	benchtime := flag.Lookup("test.benchtime").Value
	defer benchtime.Set(benchtime.String()) //nolint:errcheck // it accepts what it printed

	if err := benchtime.Set(min(d, 100*time.Millisecond).String()); err != nil {
		return nil, fmt.Errorf("profiling for %v: %w", d, err)
	}
	last := testing.Benchmark(s.run)
	var parts []*profile.Profile
	// A case may change pace from call to call, so no call aims at more than a quarter of the time.
	// The clock and the cap on n end a benchmark that ignores b.N.
	for start := time.Now(); last.N > 0 && s.profiled < d-d/50 && time.Since(start) < 2*d; {
		aim := min(d-s.profiled, d/4, 10*time.Second)
		n := int64(max(1, min(float64(last.N)*aim.Seconds()/last.T.Seconds(), 1e12)))
		if err := benchtime.Set(fmt.Sprintf("%dx", n)); err != nil {
			return nil, err
		}
		var part *profile.Profile
		var err error
		if last, part, err = s.call(); err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if last.N == 0 {
		return nil, errors.New("the benchmark failed or skipped itself; run it with go test -bench to see why")
	}
	p, err := profile.Merge(parts)
	if err != nil {
		return nil, err
	}
	p.DurationNanos = s.profiled.Nanoseconds()
	return p, nil
}

// call runs the benchmark and keeps the profile of its last call, the one that counts.
func (s *session) call() (result testing.BenchmarkResult, p *profile.Profile, err error) {
	var data bytes.Buffer
	var took time.Duration
	result = testing.Benchmark(func(b *testing.B) {
		data.Reset()
		if err = startProfiler(&data); err != nil {
			return
		}
		defer pprof.StopCPUProfile()
		defer b.StopTimer()
		start := time.Now()
		b.ResetTimer()
		s.run(b)
		took = time.Since(start)
	})
	if err != nil {
		return result, nil, fmt.Errorf("starting the CPU profiler: %w", err)
	}
	s.profiled, s.timed = s.profiled+took, s.timed+result.T
	p, err = profile.Parse(&data)
	return result, p, err
}
