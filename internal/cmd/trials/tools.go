package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

var tools = []struct {
	name  string
	judge func(p plant, benchmark string) (alarm bool, ratio float64, err error)
}{{"compare", fencebench}, {"benchstat", benchstat}}

const workload = "github.com/fencebench/fencebench/internal/cmd/trials/testdata/workload"

// program returns a path that every system will run, as it has a directory and Windows's suffix.
func program(name string) string { return *dir + string(filepath.Separator) + name + ".exe" }

func (p plant) binary() string { return program(fmt.Sprint("plus", p.percent)) }

// build leaves alone what an earlier run built, so that all trials of one log use the same programs.
func build() error {
	commands := map[string][]string{
		program("fencebench"): {"build", "."},
		program("benchstat"):  {"build", "golang.org/x/perf/cmd/benchstat"},
		program("before"):     {"test", "-c", workload},
	}
	for _, p := range plants {
		commands[p.binary()] = []string{"test", "-c", fmt.Sprintf("-ldflags=-X %s.percent=%d", workload, 100+p.percent), workload}
	}
	for path, args := range commands {
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if out, err := exec.Command("go", slices.Insert(args, 1, "-o", path)...).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s, which needs the module's root as the current directory: %w\n%s", path, err, out)
		}
	}
	return nil
}

// fencebench's alarm is a benchmark over the limit. Without a limit, it is the verdict.
func fencebench(p plant, benchmark string) (alarm bool, ratio float64, err error) {
	args := []string{"compare", "--format=json", "--bench=^Benchmark" + benchmark + "$", program("before"), p.binary()}
	if p.limit > 0 {
		args = append(args, fmt.Sprintf("--fail-above=%g%%", p.limit))
	}
	out, exit := exec.Command(program("fencebench"), args...).Output()
	var r compare.Report
	if err := json.Unmarshal(out, &r); err != nil || len(r.Comparisons) == 0 {
		return false, 0, errors.Join(fmt.Errorf("compare gave no comparison:\n%s", out), exit, err)
	}
	c := r.Comparisons[0]
	return len(r.Regressions()) > 0 || benchmark == harmless && exit != nil || p.limit == 0 && c.Verdict == compare.Slower, c.Ratio.Value, nil
}

// benchstat takes ten samples of each side, interleaved as its docs advise.
func benchstat(p plant, benchmark string) (alarm bool, ratio float64, err error) {
	var samples [2][]byte
	for i := range 2 * 10 {
		binary := []string{program("before"), p.binary()}[i%2]
		out, err := exec.Command(binary, "-test.run=^$", "-test.bench=^Benchmark"+benchmark+"$", "-test.benchtime="+benchtime.String()).Output()
		if samples[i%2] = append(samples[i%2], out...); err != nil {
			return false, 0, err
		}
	}
	args := []string{"-format=csv"}
	for side, text := range samples {
		args = append(args, filepath.Join(*dir, string(compare.Sides[side])+".txt"))
		if err := os.WriteFile(args[side+1], text, 0o666); err != nil {
			return false, 0, err
		}
	}
	out, err := exec.Command(program("benchstat"), args...).Output()
	if err != nil {
		return false, 0, err
	}
	return readBenchstat(string(out), p.limit)
}

// readBenchstat raises the alarm for a significant change above the limit in any unit of time,
// and returns the ratio of the medians in the most exact one.
func readBenchstat(out string, limit float64) (alarm bool, ratio float64, err error) {
	reader := csv.NewReader(strings.NewReader(out))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return false, 0, err
	}
	for _, unit := range []string{"sec/op", results.SharedCyclesUnit, results.CyclesUnit} {
		// A header is: name, before, its interval, after, its interval, the change or "~", the p-value.
		i := slices.IndexFunc(rows, func(row []string) bool { return len(row) == 7 && row[1] == unit })
		if i < 0 || i+1 == len(rows) || len(rows[i+1]) < 7 {
			continue
		}
		before, beforeErr := strconv.ParseFloat(rows[i+1][1], 64)
		after, afterErr := strconv.ParseFloat(rows[i+1][3], 64)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return false, 0, err
		}
		ratio = after / before
		alarm = alarm || rows[i+1][5] != "~" && ratio > 1+limit/100
	}
	if ratio == 0 {
		return false, 0, fmt.Errorf("benchstat compared no times:\n%s", out)
	}
	return alarm, ratio, nil
}
