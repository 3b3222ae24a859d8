package testbin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// MaxIterations is the most that package testing would choose.
const MaxIterations = 1e9

// Find returns the benchmark with this name, or else the only one that it matches as a pattern.
func (b Binary) Find(ctx context.Context, pattern string) (string, error) {
	name := "Benchmark" + strings.TrimPrefix(pattern, "Benchmark")
	var c Contents
	for _, p := range []string{exactly(name), pattern} {
		var err error
		if c, err = b.List(ctx, p); err != nil {
			return "", err
		}
		if slices.Contains(c.Names, name) {
			return name, nil
		}
		if len(c.Names)+len(c.Failures) > 0 {
			break
		}
	}
	switch {
	case len(c.Names) == 1:
		return c.Names[0], nil
	case len(c.Names) > 1:
		return "", fmt.Errorf("%q matches %d benchmarks; name one of them:\n  %s", pattern, len(c.Names), strings.Join(c.Names, "\n  "))
	case len(c.Failures) > 0:
		return "", c.Failures[0]
	}
	return "", fmt.Errorf("%q matches no benchmark; `%s -test.list Benchmark` shows their names", pattern, b.Path)
}

// A Recording is a run's result, its CPU profile, and any execution trace.
type Recording struct {
	Result
	Profile, Trace []byte
}

// Profile runs one benchmark for about d under the CPU profiler. The count of iterations is
// found beforehand, so that the profile holds the reported run and next to nothing else.
func (b Binary) Profile(ctx context.Context, name string, d time.Duration, traced bool, flags ...string) (r Recording, err error) {
	dir, err := os.MkdirTemp("", "fencebench-")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	profile, trace := filepath.Join(dir, "cpu.pprof"), filepath.Join(dir, "trace")
	recorded := append([]string{"-test.cpuprofile=" + profile}, flags...)
	if traced {
		recorded = append(recorded, "-test.trace="+trace)
	}
	patient := b
	patient.Timeout += 10 * d
	// A run that was held up gives too small a count. The tries end for a benchmark whose time does not grow.
	for n, tries := 1, 0; tries < 3 && r.Timed() < d/4 && n < MaxIterations; tries++ {
		if n, err = b.iterationsFor(ctx, name, n, d, flags); err != nil {
			return r, err
		}
		if r.Result, err = patient.Run(ctx, name, n, recorded...); err != nil {
			return r, err
		}
	}
	if r.Profile, err = os.ReadFile(profile); err == nil && traced {
		r.Trace, err = os.ReadFile(trace)
	}
	return r, err
}

// iterationsFor raises n until a short run tells how many iterations take d.
func (b Binary) iterationsFor(ctx context.Context, name string, n int, d time.Duration, flags []string) (int, error) {
	for enough := false; !enough; {
		r, err := b.Run(ctx, name, n, flags...)
		if err != nil {
			return 0, err
		}
		growth := float64(d) / float64(max(1, r.Timed()))
		if enough = growth <= 50 || n == MaxIterations; !enough {
			growth = min(100, growth/25)
		}
		n = int(max(1, min(MaxIterations, float64(n)*growth)))
	}
	return n, nil
}
