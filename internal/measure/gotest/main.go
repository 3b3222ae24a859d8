package gotest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// defaultBenchtime is half that of package testing. Cycles need far less than a second, and the suite has many cases.
const defaultBenchtime = "500ms"

// Main is a TestMain that gives each value of go test -cpu a process of its own.
//
// Package testing cannot skip a benchmark at only some of the values. A skip at the first call
// drops them all, and a later one prints a result of NaN.
func Main(m *testing.M) int {
	_ = flag.Set("test.benchtime", defaultBenchtime) // a valid duration; the command line overrides it
	flag.Parse()
	values := strings.FieldsFunc(flag.Lookup("test.cpu").Value.String(), func(r rune) bool { return r == ',' || r == ' ' })
	if len(values) == 0 || flag.Lookup("test.bench").Value.String() == "" {
		return m.Run()
	}
	status := 0
	for _, procs := range values[:len(values)-1] {
		flags := os.Args[1 : len(os.Args)-flag.NArg()]
		cmd := exec.Command(os.Args[0], slices.Concat(flags, []string{"-test.cpu=" + procs})...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			fmt.Fprintf(os.Stderr, "with -cpu %s: %v\n", procs, err)
			status = 1
		}
	}
	last := values[len(values)-1]
	if procs, err := strconv.Atoi(last); err == nil { // package testing reports a bad value
		runtime.GOMAXPROCS(procs)
	}
	_ = flag.Set("test.cpu", last) // a string flag accepts anything
	return max(status, m.Run())
}
