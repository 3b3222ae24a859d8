package engine

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "unsafe" // for linkname

	"github.com/fencebench/fencebench/internal/check/wire"
)

var (
	request   wire.Request
	subject   func(*testing.T)
	wholeTest bool // the pattern names no subtests
	deadline  time.Time
	results   = json.NewEncoder(os.NewFile(3, "results"))
)

// serve takes the place of testing.M.Run, so that TestMain's own code runs once around the search.
//
//go:linkname serve fencebench.serve
func serve(tests []testing.InternalTest) {
	if err := json.NewDecoder(os.NewFile(4, "request")).Decode(&request); err != nil {
		panic(err)
	}
	var result wire.Result
	for _, test := range tests {
		if _, ok, partial := newMatcher(matches, request.Pattern)(nil, test.Name); ok && test.Name == request.Test {
			subject, wholeTest = test.F, !partial
		} else if ok {
			result.Tests = append(result.Tests, test.Name)
		}
	}
	if subject != nil {
		send(wire.Result{Detours: -1})
		warmUp()
		if result = outsiders(); result.Verdict == "" {
			collector := debug.SetGCPercent(-1)
			phase = searching
			result = check()
			phase = collecting
			debug.SetGCPercent(collector)
		}
	}
	send(result)
}

// warmUp does what the standard library would otherwise do on first use, in every run.
func warmUp() {
	_ = fmt.Sprint(time.Now().Local(), rand.Int(), os.Getenv("GODEBUG"))
	time.NewTimer(time.Hour).Stop()
	debug.SetMaxStack(wire.MaxBytes)
	runtime.GC()
}

// outsiders refuses a test beside which other goroutines run, since the model cannot schedule those.
func outsiders() (result wire.Result) {
	// Those that TestMain has waited for may not have ended yet.
	for range 100 {
		if runtime.NumGoroutine() > 1 {
			time.Sleep(time.Millisecond)
		}
	}
	if outsideTimers > 0 {
		return wire.Result{Verdict: wire.Unsupported, Cause: "init or TestMain starts a timer that calls a function"}
	}
	if runtime.NumGoroutine() > 1 {
		result = wire.Result{Verdict: wire.Unsupported, Cause: "a goroutine from init or TestMain is still running"}
		stacks := make([]byte, 1<<20)
		if m := regexp.MustCompile(`created by .*\n\t(.*):(\d+)`).FindSubmatch(stacks[:runtime.Stack(stacks, true)]); m != nil {
			line, _ := strconv.Atoi(string(m[2]))
			result.At = wire.Place{File: string(m[1]), Line: line}
		}
	}
	return result
}

func send(result wire.Result) {
	if err := results.Encode(result); err != nil {
		panic(err) // the command has ended
	}
}

func limitTime(d time.Duration) { deadline = time.Now().Add(d) }

var lastProgress time.Time

func progress(result *wire.Result) {
	if now := time.Now(); now.Sub(lastProgress) > time.Second/2 {
		lastProgress = now
		send(wire.Result{Runs: result.Runs, Detours: result.Detours, Steps: result.Steps, Goroutines: result.Goroutines})
	}
}

var matched = map[[2]string]bool{}

func matches(pattern, name string) (ok bool, err error) {
	key := [2]string{pattern, strings.Clone(name)}
	if ok, known := matched[key]; known {
		return ok, nil
	}
	ok, err = regexp.MatchString(pattern, name)
	matched[key] = ok
	return ok, err
}

var (
	inputs = [...]wire.Fixed{wire.Random, wire.Clock, wire.LongTimer, wire.Pool, wire.CPUs, wire.Collector}
	fixed  [len(inputs)]bool
)

// fix notes that the test used an input that the search does not vary. Any goroutine may call it.
//
//go:linkname fix fencebench.fix
func fix(input string) {
	for i := range inputs {
		if string(inputs[i]) == input {
			fixed[i] = true
		}
	}
}

func fixedInputs() (used []wire.Fixed) {
	for i, input := range inputs {
		if fixed[i] {
			used = append(used, input)
		}
	}
	return used
}
