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
	cases func() ([]lab.Case, error)
}

// New returns a suite of the experiments. It asks for them when the first benchmark starts, because
// their reasons to skip follow GOMAXPROCS, which [Main] has set by then.
func New(experiments func() []lab.Experiment) *Suite {
	return &Suite{sync.OnceValues(func() ([]lab.Case, error) {
		all := experiments()
		return lab.AllCases(all), writeHeader(all)
	})}
}

// Run runs, as sub-benchmarks, the cases whose names begin with b's.
func (s *Suite) Run(b *testing.B) {
	cases, err := s.cases()
	if err != nil {
		b.Fatal(err)
	}
	family := strings.TrimPrefix(b.Name(), "Benchmark")
	for _, c := range cases {
		if lab.Family(c.Name) == family && (!c.Full || lab.FullFromEnv()) {
			b.Run(strings.TrimPrefix(c.Name, family+"/"), func(b *testing.B) {
				if c.Skip != "" {
					// go test hides a skip unless it is run with -v.
					if err := results.WriteNotes(os.Stdout, results.Note{Kind: results.Skipped, Case: c.Name, Text: c.Skip}); err != nil {
						b.Fatal(err)
					}
				}
				c.Run(b)
			})
		}
	}
}

// writeHeader adds the facts that go test does not print itself.
func writeHeader(experiments []lab.Experiment) error {
	facts := slices.DeleteFunc(host.Facts(experiments), func(f results.Fact) bool {
		return f.Key == results.KeyOS || f.Key == results.KeyArch || f.Key == results.KeyCPU
	})
	return errors.Join(results.WriteHeader(os.Stdout, facts), results.WriteNotes(os.Stdout, host.Notes(experiments)...))
}
