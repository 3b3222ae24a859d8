// Package gotest runs experiments' cases under go test -bench.
package gotest

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/results"
)

// A Suite connects Benchmark functions to cases.
type Suite struct {
	experiments func() []lab.Experiment
	header      func() error
}

// New returns a suite of the experiments. It asks for them anew each time, because
// their reasons to skip follow GOMAXPROCS, which go test -cpu changes.
func New(experiments func() []lab.Experiment) *Suite {
	return &Suite{experiments, sync.OnceValue(func() error { return writeHeader(experiments()) })}
}

// Run runs, as sub-benchmarks, the cases whose names begin with b's.
func (s *Suite) Run(b *testing.B) {
	if err := s.header(); err != nil {
		b.Fatal(err)
	}
	family := strings.TrimPrefix(b.Name(), "Benchmark")
	for _, c := range s.cases() {
		if lab.Family(c.Name) == family && (!c.Full || lab.FullFromEnv()) {
			b.Run(strings.TrimPrefix(c.Name, family+"/"), s.benchmark(c))
		}
	}
}

func (s *Suite) cases() []lab.Case { return lab.AllCases(s.experiments()) }

func (s *Suite) benchmark(c lab.Case) func(*testing.B) {
	return func(b *testing.B) {
		now := s.cases()
		skip := now[slices.IndexFunc(now, func(other lab.Case) bool { return other.Name == c.Name })].Skip
		if skip != "" {
			// go test hides a skip unless it is run with -v.
			if err := results.WriteNotes(os.Stdout, results.Note{Kind: results.Skipped, Case: c.Name, Text: skip}); err != nil {
				b.Fatal(err)
			}
			b.Skip(skip)
		}
		b.ResetTimer()
		c.Run(b)
	}
}

// writeHeader adds the facts that go test does not print itself.
func writeHeader(experiments []lab.Experiment) error {
	facts := slices.DeleteFunc(host.Facts(experiments), func(f results.Fact) bool {
		return f.Key == results.KeyOS || f.Key == results.KeyArch || f.Key == results.KeyCPU
	})
	return errors.Join(results.WriteHeader(os.Stdout, facts), results.WriteNotes(os.Stdout, host.Notes(experiments)...))
}
