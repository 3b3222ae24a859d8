package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

// JCTools runs with each of three back-offs, and our queue is held against the best. A report of
// Go beside Java cannot say that. So both go in one file, as cases that differ in the key impl.

// backOffs gives each JMH class its value of impl.
var backOffs = []struct{ class, impl string }{
	{"QueueBenchmark", "jctools"}, {"QueueSpinBenchmark", "jctoolsspin"}, {"QueueYieldBenchmark", "jctoolsyield"},
}

// A queueLoad is one kind of work, and the claim about it.
type queueLoad struct {
	method, param string  // in JMH
	elements      float64 // in one of its ops there
	name          string  // of its cases, with %s for impl
	unit          string
	statement     string
	threshold     float64
}

const (
	tailDelay     = "p99-delay-ns"
	javaTailDelay = "tailDelay-#"
	nearly        = 0.91 // ours may take a tenth longer
)

var queueLoads = []queueLoad{
	{"queueCapacity", "capacity=64", 1, "QueueCapacity/impl=%s/capacity=64", results.TimeUnit,
		"Offer and Poll are faster than JCTools at capacity 64", 1},
	{"queueCapacity", "capacity=1024", 1, "QueueCapacity/impl=%s/capacity=1024", results.TimeUnit,
		"Offer and Poll are faster than JCTools at capacity 1024", 1},
	{"queue", "", 1, "Queue/impl=%s", results.TimeUnit,
		"Offer and Poll are faster than JCTools at capacity 262144", 2},
	{"queueRoundTrip", "", 1, "QueueRoundTrip/impl=%s", results.TimeUnit,
		"A round trip is nearly as quick as that of JCTools", nearly},
	{"queueDelay", "interval=10", 4000 * 61, "QueueDelay/impl=%s/interval=10", tailDelay,
		"With an element every 10ns, the 99th percentile of delay is nearly as short as that of JCTools", nearly},
	{"queueDelay", "interval=1000", 4000, "QueueDelay/impl=%s/interval=1000", tailDelay,
		"With an element every 1µs, the 99th percentile of delay is nearly as short as that of JCTools", nearly},
}

func (l queueLoad) ours() string { return fmt.Sprintf(l.name, "release") }

// queueExperiment only reports, so its cases are no more than names.
func queueExperiment() lab.Experiment {
	e := lab.Experiment{Name: "queue", Title: "queue.Queue against JCTools' SpscArrayQueue"}
	for _, l := range queueLoads {
		claim := lab.Claim{Statement: l.statement, Fast: []string{l.ours()}, Unit: l.unit, Bound: lab.AllAtLeast, Threshold: l.threshold}
		e.Cases = append(e.Cases, lab.Case{Name: l.ours(), Timing: lab.Turns})
		for _, b := range backOffs {
			name := fmt.Sprintf(l.name, b.impl)
			claim.Slow, e.Cases = append(claim.Slow, name), append(e.Cases, lab.Case{Name: name, Timing: lab.Turns})
		}
		e.Claims = append(e.Claims, claim)
	}
	return e
}

// queueRound measures one load once on each queue.
func (m match) queueRound(w io.Writer, l queueLoad) error {
	// Short iterations keep the four samples of a round close in time.
	args := []string{`\.Queue\w*Benchmark\.` + l.method + `$`, "-w", "200ms", "-r", "100ms"}
	if l.param != "" {
		args = append(args, "-p", l.param)
	}
	runs, javaErr := runJava(m.jars[0], args...)
	data, goErr := m.runGo("^" + l.ours() + "$")
	if err := errors.Join(javaErr, goErr); err != nil {
		return err
	}
	goRuns, err := resultfile.Read(bytes.NewReader(data), "go.txt")
	if err != nil {
		return err
	}
	samples, err := l.samples(append(runs, goRuns...))
	if err != nil {
		return err
	}
	return results.WriteSamples(w, samples...)
}

// samples reduces each queue's results to one sample under its name here.
func (l queueLoad) samples(runs []*results.Run) (samples []results.Sample, _ error) {
	for _, run := range runs {
		for _, s := range run.Series {
			name, unit, elements := s.Name, l.unit, 1.0
			for _, b := range backOffs {
				if strings.HasPrefix(s.Name, b.class+".") {
					name, unit, elements = fmt.Sprintf(l.name, b.impl), strings.Replace(unit, tailDelay, javaTailDelay, 1), l.elements
				}
			}
			if len(s.Values[unit]) == 0 {
				return nil, fmt.Errorf("%s has no result in %s, only in %v", s.Name, unit, s.Units)
			}
			metrics := map[string]float64{l.unit: results.Median(s.Values[unit]).Value}
			metrics[results.TimeUnit] = results.Median(s.Values[results.TimeUnit]).Value / elements
			samples = append(samples, results.Sample{Case: name, Procs: runtime.GOMAXPROCS(0), Iters: 1, Metrics: metrics})
		}
	}
	return samples, nil
}
