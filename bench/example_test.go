package bench_test

import (
	"testing"

	"github.com/fencebench/fencebench/bench"
)

// The function would be a Benchmark in a test file of your own.
func ExampleExperiments() {
	_ = func(b *testing.B) {
		for _, e := range bench.Experiments() {
			for _, c := range e.Cases {
				b.Run(c.Name, c.Run)
			}
		}
	}
}
