package lab

import (
	"testing"

	"github.com/fencebench/fencebench/internal/core/meter"
)

// Run is the case as a benchmark for b.Run. It makes one long turn of each call from package testing.
func (c Case) Run(b *testing.B) {
	if c.Skip != "" {
		b.Skip(c.Skip)
	}
	w := c.Start()
	defer w.Close()
	if c.Timing == Allocating {
		b.ReportAllocs()
	}
	w.Before()
	var r meter.Reading
	if c.Timing == Cycles {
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
