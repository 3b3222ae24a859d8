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
	"time"
)

// A caseError ends a worker in the middle of a case.
type caseError string

func (e caseError) Error() string { return string(e) }

// work runs the cases in one fresh process and hands over each reply.
// A caseError is about the first case without a reply.
func (r *Runner) work(ctx context.Context, cases []string, handle func(reply)) error {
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
	hung := caseError(fmt.Sprintf("no result within %v; if it is only slow, raise --timeout", r.Timeout))
	watchdog := time.AfterFunc(r.Timeout, func() { kill(hung) })
	defer watchdog.Stop()

	err := json.NewEncoder(stdin).Encode(job{cases, r.Benchtime, r.iters()})
	replies := json.NewDecoder(stdout)
	for done := 0; done < len(cases) && err == nil; done++ {
		var next reply
		if err = replies.Decode(&next); err == nil {
			watchdog.Reset(r.Timeout)
			handle(next)
		}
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
		return context.Cause(alive)
	case <-time.After(100 * time.Millisecond):
		return caseError(cmp.Or(string(crashLine.Find(stderr.head.Bytes())), fmt.Sprint("its process ended: ", exit)))
	}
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
