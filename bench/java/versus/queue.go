package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/results"
)

// JCTools runs with each of three back-offs, and our queue is held against the best. A report of
// Go beside Java cannot say that. So both go in one file, as cases that differ in the key impl.
//
// What a cache line costs between two virtual CPUs can change fourfold within a second. So the three
// JVMs stay alive beside this process, and all four take short turns. One turn of each is a round.

// backOffs gives each JMH class its value of impl.
var backOffs = []struct{ class, impl string }{
	{"QueueBenchmark", "jctools"}, {"QueueSpinBenchmark", "jctoolsspin"}, {"QueueYieldBenchmark", "jctoolsyield"},
}

const (
	turnLength = 10 * time.Millisecond
	// A JVM's warm-up is in turns too, so that it compiles their start and end.
	warmingTurns, turnsInAFork = 60, 20
)

// A queueLoad is one kind of work, and the claim about it.
type queueLoad struct {
	queueload.Load
	method    string // in Java
	parameter int
	statement string
	threshold float64
}

func queueLoads() (all []queueLoad) {
	for _, t := range queueload.Targets() {
		method := map[bool]string{true: "queue", false: "queueCapacity"}[t.Capacity == queueload.Capacity]
		all = append(all, queueLoad{t.Load, method, t.Capacity, fmt.Sprint("Offer and Poll are faster than JCTools at capacity ", t.Capacity), t.Lead})
	}
	all = append(all, queueLoad{queueload.RoundTrip(), "queueRoundTrip", 0, "A round trip is quicker than that of JCTools", queueload.RoundTripLead})
	for _, interval := range queueload.Intervals {
		all = append(all, queueLoad{queueload.Delay(interval), "queueDelay", int(interval),
			fmt.Sprintf("With an element every %v, the 99th percentile of delay is nearly as short as that of JCTools", interval), queueload.DelayLead})
	}
	return all
}

func (l queueLoad) ours() lab.Case { return l.Case("release", queueload.Library) }

// queueExperiment only reports, so Java's cases are no more than names.
func queueExperiment() lab.Experiment {
	e := lab.Experiment{Name: "queue", Title: "queue.Queue against JCTools' SpscArrayQueue"}
	for _, l := range queueLoads() {
		claim := lab.Claim{Statement: l.statement, Fast: []string{l.ours().Name}, Unit: l.Unit, Bound: lab.AllAtLeast, Threshold: l.threshold}
		e.Cases = append(e.Cases, l.ours())
		for _, b := range backOffs {
			name := fmt.Sprintf(l.Name, b.impl)
			claim.Slow, e.Cases = append(claim.Slow, name), append(e.Cases, lab.Case{Name: name, Timing: lab.Turns})
		}
		e.Claims = append(e.Claims, claim)
	}
	return e
}

// A player takes one turn.
type player func() (results.Sample, error)

// queueFork measures one load on each queue, with fresh JVMs.
func (m match) queueFork(w io.Writer, l queueLoad) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	players := []player{goPlayer(l)}
	for _, b := range backOffs {
		cmd := child.Command(ctx, 0, "java", "-XX:+UseParallelGC", "-Xms512m", "-Xmx512m", "-cp", m.jars[0], "fencebench.QueueTurns", b.class, l.method, fmt.Sprint(l.parameter))
		cmd.Stderr = os.Stderr
		ask, _ := cmd.StdinPipe() // these fail only after the start
		answers, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			return err
		}
		defer func() { ask.Close(); _ = cmd.Wait() }() // it ends with its input
		players = append(players, javaPlayer(fmt.Sprintf(l.Name, b.impl), ask, bufio.NewReader(answers)))
	}
	for turn := range warmingTurns + turnsInAFork {
		for _, i := range rand.Perm(len(players)) {
			sample, err := players[i]()
			if sample.Procs = runtime.GOMAXPROCS(0); err == nil && turn >= warmingTurns {
				err = results.WriteSamples(w, sample)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func goPlayer(l queueLoad) player {
	n, w := 1000, l.ours().Start() // as in Java, one queue serves every turn
	turn := func() results.Sample {
		w.Before()
		start := time.Now()
		w.Step(n)
		took := time.Since(start)
		w.Check(n)
		nanos := float64(took) / float64(n)
		own := w.Metrics(n, nanos)
		sample := newSample(l.ours().Name, n, nanos, own[team.LineTrip], own[queueload.TailDelay])
		n = max(1000, int(float64(turnLength)/nanos))
		return sample
	}
	// For some milliseconds after a Go process has been idle, the runtime's monitor thread keeps waking, and takes a CPU from one side.
	return func() (results.Sample, error) { turn(); return turn(), nil }
}

func javaPlayer(name string, ask io.Writer, answers *bufio.Reader) player {
	return func() (results.Sample, error) {
		fmt.Fprintln(ask, turnLength.Nanoseconds()) // a failure shows in the answer
		var elements int
		var took, lineTrip, delay float64
		if _, err := fmt.Fscanln(answers, &elements, &took, &lineTrip, &delay); err != nil {
			return results.Sample{}, fmt.Errorf("%s gave no result: %w", name, err)
		}
		return newSample(name, elements, took/float64(elements), lineTrip, delay), nil
	}
}

func newSample(name string, elements int, nanos, lineTrip, delay float64) results.Sample {
	s := results.Sample{Case: name, Iters: elements, Metrics: map[string]float64{results.TimeUnit: nanos}}
	if lineTrip > 0 { // threads that share a CPU have none
		s.Metrics[team.LineTrip] = lineTrip
	}
	if delay > 0 {
		s.Metrics[queueload.TailDelay] = delay
	}
	return s
}
