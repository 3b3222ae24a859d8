package runner

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/results"
)

// A job is what the runner asks of one fresh process.
type job struct {
	Cases     []string
	Benchtime time.Duration
	Iters     map[string]int // that should take Benchtime, where earlier rounds tell
}

// A reply is the outcome of the job's next case. A sample of no iterations is a failure.
type reply struct {
	Sample results.Sample
	// Waited is the time that the process's threads spent waiting for a CPU, as a share of the time taken.
	Waited float64
	Took   time.Duration
}

// Serve is the worker process: it reads a job from standard input and writes a reply for each case.
func Serve(experiments []lab.Experiment) error {
	// Ctrl-C reaches the whole process group, and the runner decides what it means.
	signal.Ignore(os.Interrupt)
	replies := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // so that a case that prints cannot corrupt the replies

	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return fmt.Errorf("reading the job: %w", err)
	}
	go func() {
		// Input ends when the runner dies; a hung case must not outlive it.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	testing.Init()
	cases := map[string]lab.Case{}
	for _, e := range experiments {
		for _, c := range e.Cases {
			cases[c.Name] = c
		}
	}
	for _, name := range j.Cases {
		c, ok := cases[name]
		if !ok {
			return errors.New("no case is named " + name)
		}
		if err := replies.Encode(j.measure(c)); err != nil {
			return err
		}
	}
	return nil
}

// measure saves testing's search for an iteration count, which takes as long as the sample, unless the count proves far too low.
func (j job) measure(c lab.Case) reply {
	if n := j.Iters[c.Name]; n > 0 {
		if r := benchmark(c, fmt.Sprintf("%dx", n)); r.Sample.Iters == 0 || r.Took >= j.Benchtime/3 {
			return r
		}
	}
	return benchmark(c, j.Benchtime.String())
}

func benchmark(c lab.Case, benchtime string) reply {
	if err := flag.Set("test.benchtime", benchtime); err != nil {
		panic(err)
	}
	var waited float64
	r := testing.Benchmark(func(b *testing.B) {
		// Only the last call is timed for the result, so only its disturbance counts.
		start, before := time.Now(), host.Waited()
		b.ResetTimer()
		c.Run(b)
		b.StopTimer()
		waited = float64(host.Waited()-before) / float64(max(1, time.Since(start)))
	})
	if r.N == 0 {
		return reply{}
	}
	metrics := map[string]float64{
		results.TimeUnit: float64(r.T.Nanoseconds()) / float64(r.N),
		"B/op":           float64(r.AllocedBytesPerOp()),
		"allocs/op":      float64(r.AllocsPerOp()),
	}
	maps.Copy(metrics, r.Extra)
	return reply{results.Sample{Case: c.Name, Procs: runtime.GOMAXPROCS(0), Iters: r.N, Metrics: metrics}, waited, r.T}
}
