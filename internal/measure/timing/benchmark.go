// Package timing measures open cases in this process.
package timing

import (
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
)

// WithBenchmarks gives every case its Run function.
func WithBenchmarks(experiments ...lab.Experiment) []lab.Experiment {
	for _, e := range experiments {
		for i, c := range e.Cases {
			if c.Open != nil {
				e.Cases[i].Run = benchmarkOf(c)
			}
		}
	}
	return experiments
}

func benchmarkOf(c lab.Case) func(*testing.B) {
	return func(b *testing.B) {
		w := c.Start()
		defer w.Close()
		if c.Timing == lab.Allocating {
			b.ReportAllocs()
		}
		w.Before()
		b.ResetTimer()
		w.Step(b.N)
		b.StopTimer()
		w.Check(b.N)
		for unit, value := range w.Metrics(b.N, float64(b.Elapsed())/float64(b.N)) {
			b.ReportMetric(value, unit)
		}
	}
}
