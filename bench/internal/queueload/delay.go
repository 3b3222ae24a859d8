package queueload

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/lab"
)

// The metrics of a workload that measures delay.
const (
	MedianDelay = "p50-delay-ns"
	TailDelay   = "p99-delay-ns"
)

// Intervals are the times between two elements at which delay is measured. The first is about half
// the load that the fastest peers sustain, and at the second each element travels alone.
var Intervals = []time.Duration{10 * time.Nanosecond, time.Microsecond}

// stride returns the number of elements for each one whose delay is taken, because reading the
// clock costs as much as several elements. It is odd, so the samples fall all over a cache line.
func stride(interval time.Duration) int { return int(600*time.Nanosecond/interval) | 1 }

// A stream is a queue whose producer sends on a schedule: element i is due i intervals after the
// first. A delay counts from then, so a producer that is held up cannot hide it.
type stream interface {
	// Emit sends n elements, each as soon as it is due.
	Emit(n int, interval time.Duration)
	// Collect receives n elements, and stores the delay of every stride-th, from the first on.
	Collect(n, stride int, interval time.Duration, delays []time.Duration)
}

// scheduled makes a stream of a pipe that is not one itself.
type scheduled struct {
	pipe  Pipe
	start time.Time // reaches the consumer with the first element
}

func (s *scheduled) Emit(n int, interval time.Duration) {
	s.start = time.Now()
	for sent := 0; sent < n; {
		due := min(int(time.Since(s.start)/interval)+1, n)
		s.pipe.Send(sent, due)
		sent = due
	}
}

func (s *scheduled) Collect(n, stride int, interval time.Duration, delays []time.Duration) {
	next := 0
	for sample := range delays {
		i := sample * stride
		s.pipe.Receive(next, i+1)
		delays[sample] = time.Since(s.start) - time.Duration(i)*interval
		next = i + 1
	}
	s.pipe.Receive(next, n)
}

// Delay is a load in which one op is an element sent on schedule. Its time is therefore
// the interval, and its result is in the metrics.
func Delay(interval time.Duration) Load {
	name := fmt.Sprintf("QueueDelay/impl=%%s/interval=%d", interval.Nanoseconds())
	return Load{Name: name, Unit: TailDelay, Open: func(open Opener) lab.Workload {
		pipe := warm(open, Capacity)
		own, ok := pipe.(stream)
		if !ok {
			own = &scheduled{pipe: pipe}
		}
		var delays Delays
		w := team.Pair(
			func(first, end int) { own.Emit(end-first, interval) },
			func(first, end int) {
				n, stride := end-first, stride(interval)
				own.Collect(n, stride, interval, delays.Extend((n+stride-1)/stride))
			})
		stop := w.Check
		w.Check = func(ops int) {
			stop(ops)
			delays.EndTurn()
		}
		trip := w.Metrics
		w.Metrics = func(ops int, nanos float64) map[string]float64 {
			metrics := delays.Metrics()
			maps.Copy(metrics, trip(ops, nanos))
			return metrics
		}
		return w
	}}
}

// Delays takes percentiles in windows of 200 samples, and reports those of the median window.
// On a shared machine the threads are interrupted for more than 1% of the time, so the 99th
// percentile of a whole run would be the same for every queue.
type Delays struct{ turn, medians, tails []time.Duration }

// Extend returns room for n more delays in this turn.
func (d *Delays) Extend(n int) []time.Duration {
	used := len(d.turn)
	d.turn = slices.Grow(d.turn, n)[:used+n]
	return d.turn[used:]
}

// EndTurn reduces the turn's delays to their percentiles.
func (d *Delays) EndTurn() {
	for window := range slices.Chunk(d.turn, 200) {
		d.medians, d.tails = append(d.medians, percentile(window, 50)), append(d.tails, percentile(window, 99))
	}
	d.turn = d.turn[:0]
}

// Metrics returns MedianDelay and TailDelay for the turns since its last call.
func (d *Delays) Metrics() map[string]float64 {
	defer func() { d.medians, d.tails = d.medians[:0], d.tails[:0] }()
	return map[string]float64{MedianDelay: float64(percentile(d.medians, 50)), TailDelay: float64(percentile(d.tails, 50))}
}

func percentile(values []time.Duration, percent int) time.Duration {
	slices.Sort(values)
	return values[len(values)*percent/100]
}
