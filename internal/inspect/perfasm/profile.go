package perfasm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

// ErrUnsupported reports that this build cannot profile itself.
var ErrUnsupported = errors.New("annotated disassemblies need linux/amd64, and this build is for " + runtime.GOOS + "/" + runtime.GOARCH)

const (
	warmUp   = 100 * time.Millisecond
	turnTime = 50 * time.Millisecond
)

// A Turn performs n operations, and returns the time that they took without any set-up.
type Turn func(n int) time.Duration

// Profile takes turns in this process under the CPU profiler for about d, after a tenth of a second
// of warming up. Everything else in the process should be idle, as it is sampled too.
func Profile(ctx context.Context, turn Turn, d time.Duration, opts Options) (*Analysis, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, ErrUnsupported
	}
	s := &session{turn: turn, n: 1}
	s.run(ctx, min(d, warmUp))
	var data bytes.Buffer
	if err := startProfiler(&data); err != nil {
		return nil, fmt.Errorf("starting the CPU profiler: %w", err)
	}
	s.run(ctx, d)
	pprof.StopCPUProfile()
	if ctx.Err() != nil {
		return nil, errors.New("the profile was interrupted")
	}
	p, err := profile.Parse(&data)
	if err != nil {
		return nil, err
	}
	p.DurationNanos = s.elapsed.Nanoseconds()
	// Read last, so that it adds nothing to the heap that the work's collections see.
	b, err := disasm.Self()
	if err != nil {
		return nil, err
	}
	a, err := Analyse(b, p, opts)
	if err != nil {
		return nil, err
	}
	a.SetCost(float64(s.timed)/float64(s.ops), float64(s.cpu)/float64(s.elapsed))
	a.Untimed = 1 - s.timed.Seconds()/a.Seconds
	return a, nil
}

// AnalyseBenchmark is Analyse for the profile of a test binary that timed so many operations of one benchmark.
func AnalyseBenchmark(b *disasm.Binary, p *profile.Profile, timed time.Duration, ops int, opts Options) (*Analysis, error) {
	// Package cycles leaves its probes of the core out of the time that it reports.
	var probing time.Duration
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		if len(s.Location) == 0 || !strings.Contains(match{b, new(profile.Mapping)}.function(s.Location[0]), "/internal/core/meter.") {
			return false
		}
		probing += time.Duration(s.Value[0] * p.Period)
		return true
	})
	a, err := Analyse(b, p, opts)
	if err != nil {
		return nil, err
	}
	a.setOwner(p, timed)
	a.SetCost(float64(timed)/float64(ops), float64(a.Samples*p.Period)/float64(timed))
	const stopping = 200 * time.Millisecond // at most; package pprof counts the wait for its writer
	a.Untimed = 1 - (timed+probing+stopping).Seconds()/a.Seconds
	// That wait can hide set-up, which weighs much in a short profile, or in one of work that seldom had a CPU.
	a.MayBeSetUp = a.Seconds-(timed+probing).Seconds() > MostUntimed*min(a.Seconds, time.Duration(a.Samples*p.Period).Seconds())
	return a, nil
}

// setOwner finds out whether the benchmark's own goroutine does the operations, and for how long no goroutine ran.
func (a *Analysis) setOwner(p *profile.Profile, timed time.Duration) {
	own := tally{}
	for _, s := range p.Sample {
		if slices.ContainsFunc(s.Location, func(l *profile.Location) bool {
			return slices.ContainsFunc(l.Line, func(line profile.Line) bool { return line.Function != nil && line.Function.Name == "testing.(*B).runN" })
		}) {
			own[startFunction(s)] += s.Value[0]
		}
	}
	// One that hands the work to others, as RunParallel does, waits for them.
	// On a busy machine, all of them together may run for less than the time.
	if names := a.ranked(own); len(a.Goroutines) > 1 && own.total()*p.Period > min(int64(timed), a.Samples*p.Period)/4 {
		a.Owner = names[0].Name
	}
	const chance = 0.1 // of the count of samples in a second or so
	if idle := 1 - float64(a.Samples*p.Period)/float64(timed); idle > chance {
		a.Idle = idle
	}
}

// A session holds the length of a turn, and the totals of its last run.
type session struct {
	turn                Turn
	n                   int
	ops                 int64
	timed, elapsed, cpu time.Duration
}

// run takes turns on a goroutine of their own, so that a sample's stack starts with the work.
func (s *session) run(ctx context.Context, d time.Duration) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		start, cpu := time.Now(), cpuTime()
		for s.ops, s.timed = 0, 0; ctx.Err() == nil && (s.ops == 0 || time.Since(start) < d); {
			took := s.turn(s.n)
			s.ops, s.timed = s.ops+int64(s.n), s.timed+took
			s.n = int(max(1, min(1e9, float64(s.n)*min(10, float64(turnTime)/float64(took)))))
		}
		s.elapsed, s.cpu = time.Since(start), cpuTime()-cpu
	}()
	<-done
}
