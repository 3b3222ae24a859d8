package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"sync/atomic"
	"time"
)

// A caseError ends a worker in the middle of a case.
type caseError struct{ name, reason string }

func (e caseError) Error() string { return e.name + ": " + e.reason }

var errHung = errors.New("the worker hangs")

// work measures the batches in one fresh process, and hands over the samples of each.
func (r *Runner) work(ctx context.Context, batches [][]string, handle func(message)) error {
	alive, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	cmd := exec.CommandContext(alive, r.Worker[0], r.Worker[1:]...)
	var stderr headBuffer
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return fmt.Errorf("starting a process to measure in: %w", err)
	}
	var silence atomic.Int64
	go watch(alive, &silence, r.Timeout, func() { kill(errHung) })

	err := json.NewEncoder(stdin).Encode(job{batches, r.Benchtime})
	messages := json.NewDecoder(stdout)
	suspect := batches[0][0]
	for len(batches) > 0 && err == nil {
		var next message
		if err = messages.Decode(&next); next.Entered != "" {
			suspect = next.Entered
		} else if err == nil {
			if batches = batches[1:]; len(batches) > 0 {
				suspect = batches[0][0]
			}
			handle(next)
		}
		silence.Store(0)
	}
	_ = stdin.Close() // tells the worker to exit
	exit := cmd.Wait()
	r.used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if err == nil {
		return nil
	}
	// Ctrl-C can kill a worker that is just starting, a moment before it reaches this process.
	select {
	case <-alive.Done():
		if cause := context.Cause(alive); !errors.Is(cause, errHung) {
			return cause
		}
		return caseError{suspect, fmt.Sprintf("no result within %v; if it is only slow, raise --timeout", r.Timeout)}
	case <-time.After(100 * time.Millisecond):
		return caseError{suspect, cmp.Or(string(crashLine.Find(stderr.head.Bytes())), fmt.Sprint("its process ended: ", exit))}
	}
}

// watch calls expire once silence, which the caller resets, has grown to the timeout. It counts ticks
// and does not read the clock, so that time spent suspended by Ctrl-Z counts as a single tick.
func watch(ctx context.Context, silence *atomic.Int64, timeout time.Duration, expire func()) {
	const ticks = 10
	for silence.Load() <= ticks {
		select {
		case <-ctx.Done():
			return
		case <-time.After(timeout / ticks):
			silence.Add(1)
		}
	}
	expire()
}

var crashLine = regexp.MustCompile(`(?m)^(panic: |fatal error: |SIG[A-Z]+: |fencebench: ).*`)

// A headBuffer keeps the beginning of a stream, where a crash states its cause.
type headBuffer struct{ head bytes.Buffer }

func (b *headBuffer) Write(p []byte) (int, error) {
	if b.head.Len() < 1<<20 {
		b.head.Write(p)
	}
	return len(p), nil
}
