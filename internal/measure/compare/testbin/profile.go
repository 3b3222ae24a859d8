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

// Profile runs one benchmark for about d under the CPU profiler. The count of iterations is
// found beforehand, so that the profile holds the reported run and next to nothing else.
func (b Binary) Profile(ctx context.Context, name string, d time.Duration, flags ...string) (profile []byte, s Result, err error) {
	n := 1
	for enough := false; !enough; {
		if s, err = b.Run(ctx, name, n, flags...); err != nil {
			return nil, s, err
		}
		growth := float64(d) / float64(max(1, s.Timed()))
		if enough = growth <= 50 || n == MaxIterations; !enough {
			growth = min(100, growth/25)
		}
		n = int(max(1, min(MaxIterations, float64(n)*growth)))
	}
	dir, err := os.MkdirTemp("", "fencebench-")
	if err != nil {
		return nil, s, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "cpu.pprof")
	b.Timeout += 10 * d
	if s, err = b.Run(ctx, name, n, append([]string{"-test.cpuprofile=" + path}, flags...)...); err != nil {
		return nil, s, err
	}
	profile, err = os.ReadFile(path)
	return profile, s, err
}
