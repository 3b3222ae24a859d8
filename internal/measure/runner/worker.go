package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/measure/timing"
	"github.com/fencebench/fencebench/internal/results"
)

// A job is what the runner asks of one fresh process.
type job struct {
	Batches   [][]string
	Benchtime time.Duration
}

// A message from a worker names the case whose code runs next, or else holds the samples of the next batch.
type message struct {
	Entered string           `json:",omitempty"`
	Samples []results.Sample `json:",omitempty"`
	// Waited is the time that the process's threads spent waiting for a CPU, as a share of the batch's time.
	Waited float64 `json:",omitempty"`
}

// Serve is the worker process: it reads a job from standard input and writes messages.
func Serve(experiments []lab.Experiment) error {
	out := os.Stdout
	os.Stdout = os.Stderr // so that a case that prints cannot corrupt the messages

	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return fmt.Errorf("reading the job: %w", err)
	}
	go func() {
		// Input ends when the runner dies; a hung case must not outlive it.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	cases := map[string]lab.Case{}
	for _, c := range lab.AllCases(experiments) {
		cases[c.Name] = c
	}
	round := timing.NewRound(j.Benchtime)
	for _, names := range j.Batches {
		batch := make([]lab.Case, len(names))
		for i, name := range names {
			if batch[i] = cases[name]; batch[i].Open == nil {
				return errors.New("no case is named " + name)
			}
		}
		if err := serveBatch(json.NewEncoder(out), batch, round); err != nil {
			return err
		}
	}
	return nil
}

func serveBatch(messages *json.Encoder, batch []lab.Case, round *timing.Round) error {
	var entered, done message
	start, waitedBefore := time.Now(), host.Waited()
	measured := round.Measure(batch, func(name string) {
		entered.Entered = name
		_ = messages.Encode(&entered) // a broken pipe fails the last message too
	})
	done.Waited = float64(host.Waited()-waitedBefore) / float64(max(1, time.Since(start)))
	for i, r := range measured {
		done.Samples = append(done.Samples, results.Sample{Case: batch[i].Name, Procs: runtime.GOMAXPROCS(0), Iters: r.Ops, Metrics: r.Metrics})
	}
	return messages.Encode(done)
}
