package timing

import (
	"testing"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

// WithBenchmarks gives every case its Run function.
func WithBenchmarks(experiments ...lab.Experiment) []lab.Experiment {
	for _, e := range experiments {
		for i, c := range e.Cases {
			e.Cases[i].Run = func(b *testing.B) { benchmark(b, c) }
		}
	}
	return experiments
}

// benchmark makes one long turn of each call from package testing.
func benchmark(b *testing.B, c lab.Case) {
	if c.Skip != "" {
		b.Skip(c.Skip)
	}
	w := c.Start()
	defer w.Close()
	if c.Timing == lab.Allocating {
		b.ReportAllocs()
	}
	w.Before()
	var r meter.Reading
	if c.Timing == lab.Cycles {
		r, _ = meter.Benchmark(b, w.Step)
	} else {
		b.ResetTimer()
		w.Step(b.N)
		b.StopTimer()
		r = meter.Reading{Nanos: float64(max(1, b.Elapsed())) / float64(b.N), Ops: b.N}
	}
	w.Check(r.Ops)
	for unit, value := range w.Metrics(r.Ops, r.Nanos) {
		b.ReportMetric(value, unit)
	}
}
