package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/measure/gotest"
)

func TestMain(m *testing.M) { os.Exit(gotest.Main(m)) }

func TestTwoThreadCasesRunAtTwoCPUsAndSkipAtOne(t *testing.T) {
	if testing.Short() || runtime.NumCPU() < 2 {
		t.Skip("needs two CPUs, and no -short")
	}
	const name = "BenchmarkFalseSharing/lines=2/mode=volatile"
	for _, cpus := range []string{"1,2", "2,1"} {
		out, err := exec.Command(os.Args[0], "-test.run=^$", "-test.bench="+name, "-test.benchtime=1x", "-test.cpu="+cpus).Output()
		lines := regexp.MustCompile(`(?m)^Benchmark\S*`).FindAllString(string(out), -1)
		if err != nil || len(lines) != 1 || lines[0] != name+"-2" || strings.Count(string(out), "# skipped "+name) != 1 {
			t.Errorf("-cpu %s gives %v and\n%s", cpus, err, out)
		}
	}
}
