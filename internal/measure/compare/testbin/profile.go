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
	n := 1
	for enough := false; !enough; {
		if r.Result, err = b.Run(ctx, name, n, flags...); err != nil {
			return r, err
		}
		growth := float64(d) / float64(max(1, r.Timed()))
		if enough = growth <= 50 || n == MaxIterations; !enough {
			growth = min(100, growth/25)
		}
		n = int(max(1, min(MaxIterations, float64(n)*growth)))
	}
	dir, err := os.MkdirTemp("", "fencebench-")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	profile, trace := filepath.Join(dir, "cpu.pprof"), filepath.Join(dir, "trace")
	if b.Timeout += 10 * d; traced {
		flags = append([]string{"-test.trace=" + trace}, flags...)
	}
	if r.Result, err = b.Run(ctx, name, n, append([]string{"-test.cpuprofile=" + profile}, flags...)...); err != nil {
		return r, err
	}
	if r.Profile, err = os.ReadFile(profile); err == nil && traced {
		r.Trace, err = os.ReadFile(trace)
	}
	return r, err
}
