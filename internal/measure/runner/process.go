package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/fencebench/fencebench/internal/measure/child"
)

// A caseError ends a worker in the middle of a case.
type caseError struct{ name, reason string }

func (e caseError) Error() string { return e.name + ": " + e.reason }

// work measures the batches in one fresh process, and hands over the samples of each.
func (r *Runner) work(ctx context.Context, batches [][]string, handle func(message)) error {
	cmd := child.Command(ctx, r.Timeout, r.Worker[0], r.Worker[1:]...)
	var stderr headBuffer
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return fmt.Errorf("starting a process to measure in: %w", err)
	}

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
		cmd.Extend()
	}
	_ = stdin.Close() // tells the worker to exit
	exit := cmd.Wait()
	r.used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(exit, child.ErrTimeout):
		return caseError{suspect, fmt.Sprintf("no result within %v; if it is only slow, raise --timeout", r.Timeout)}
	}
	return caseError{suspect, cmp.Or(string(crashLine.Find(stderr.head.Bytes())), fmt.Sprint("its process ended: ", exit))}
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
