package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/measure/child"
)

// A Binary is a package's tests with the engine in them.
type Binary struct {
	Package
	path, goRoot string
}

// grace is the time that a process gets beyond its search: for init and TestMain, and to explain a failure.
const grace = 15 * time.Second

// Tests returns the names of the tests that match a pattern of go test -run.
func (b *Binary) Tests(ctx context.Context, pattern string) ([]string, error) {
	answer, output, err := b.run(ctx, wire.Request{Pattern: pattern, Time: time.Minute}, nil)
	switch {
	case answer != nil && ctx.Err() == nil:
		return answer.Tests, nil
	case err == nil:
		return nil, nil // TestMain chose to run no test
	}
	return nil, fmt.Errorf("%s: init or TestMain failed before any test: %w\n%s", b.ImportPath, err, output)
}

// Search returns the verdict on one test. It calls progress, unless that is nil, about twice a second.
func (b *Binary) Search(ctx context.Context, request wire.Request, progress func(runs int)) (wire.Result, error) {
	answer, output, err := b.run(ctx, request, progress)
	switch {
	case ctx.Err() != nil:
		return wire.Result{}, context.Cause(ctx)
	case answer == nil:
		return wire.Result{}, fmt.Errorf("%s: init or TestMain ended before %s: %w\n%s", b.ImportPath, request.Test, cmp.Or(err, errors.New("exit status 0")), output)
	}
	result := *answer
	crash := crashLine.FindString(output)
	switch {
	case result.Verdict == "" && errors.Is(err, child.ErrTimeout):
		result.Verdict, result.Limit = wire.Incomplete, wire.Stuck
	case result.Verdict == "" && strings.Contains(crash, "stack overflow"):
		result.Verdict, result.Failure = wire.Failed, &wire.Failure{Kind: wire.Panic, Message: crash, Store: -1, Load: -1}
	case result.Verdict == "":
		// The fault may be the engine's as well as the test's.
		result.Verdict, result.Cause = wire.Unsupported, fmt.Sprintf("its process ended during the search (%s)", cmp.Or(crash, fmt.Sprint(err)))
	case result.Verdict == wire.Passed && err != nil:
		result.Verdict, result.Cause = wire.Unsupported, fmt.Sprintf("TestMain failed after it (%v), where each run's writes have been undone", err)
	}
	return result, nil
}

var crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// run returns the engine's last word, if it had any, the end of the process's output, and how it ended.
func (b *Binary) run(ctx context.Context, request wire.Request, progress func(runs int)) (last *wire.Result, _ string, _ error) {
	request.GoRoot = b.goRoot
	question, err := os.CreateTemp(filepath.Dir(b.path), "")
	if err != nil {
		return nil, "", err
	}
	defer question.Close()
	if err := json.NewEncoder(io.NewOffsetWriter(question, 0)).Encode(request); err != nil {
		return nil, "", err
	}
	answers, pipe, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer answers.Close()
	var output tail
	cmd := child.Command(ctx, request.Time+grace, b.path)
	cmd.Dir, cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = b.Dir, []*os.File{pipe, question}, &output, &output
	cmd.Env = append(cmd.Environ(), "GOMAXPROCS=2") // code may take a short cut on one CPU
	err = cmd.Start()
	if pipe.Close(); err != nil {
		return nil, "", err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		_ = answers.SetReadDeadline(time.Now().Add(time.Second)) // a process that left the group may hold the pipe open
		ended <- err
	}()
	for decoder := json.NewDecoder(answers); ; {
		var next wire.Result
		if decoder.Decode(&next) != nil {
			break
		}
		if last = &next; progress != nil && next.Verdict == "" {
			progress(next.Runs)
		}
	}
	err = <-ended
	return last, strings.TrimSpace(string(output)), err
}

// A tail keeps the end of what is written to it, which is enough for a crash and its stacks.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10
	if *t = append(*t, p...); len(*t) > 2*keep {
		*t = append((*t)[:0], (*t)[len(*t)-keep:]...)
	}
	return len(p), nil
}
