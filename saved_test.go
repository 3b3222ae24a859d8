package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

// testdata/verdicts holds what the release a2736ef said of each of these runs. A claim is known there by its
// figures, so it may be reworded. If a case is renamed or retired, the claims on it lose their verdicts, and this fails.
var savedRuns = map[string]string{
	"format-1":       "internal/cli/testdata/v1/go.txt",
	"ice-lake":       "../shared/runs/ice-lake/go.txt",
	"emerald-rapids": "../shared/runs/emerald-rapids/go.txt",
}

func TestSavedRunsKeepTheirFiguresAndVerdicts(t *testing.T) {
	for name, path := range savedRuns {
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(path)
			if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(path, "../shared") {
				t.Skip("needs", path)
			}
			defer file.Close()
			runs, runsErr := resultfile.Read(file, name)
			released, releasedErr := os.ReadFile("testdata/verdicts/" + name + ".txt")
			if err := errors.Join(err, runsErr, releasedErr); err != nil {
				t.Fatal(err)
			}
			now := account(report.Build(bench.Experiments(), runs))
			for line := range strings.Lines(string(released)) {
				if figures, _, _ := strings.Cut(strings.TrimSpace(line), " # "); !slices.Contains(now, figures) {
					t.Errorf("the report has lost: %s", line)
				}
			}
			if t.Failed() {
				t.Log("it has:\n" + strings.Join(now, "\n"))
			}
		})
	}
}

// account gives a line for each verdict, and a digest of every case's medians.
func account(r *report.Report) (lines []string) {
	cases := r.Other
	for _, e := range r.Experiments {
		cases = append(cases, e.Cases...)
		for _, f := range e.Findings {
			if j := f.Runs[0]; j.Ratio != nil {
				lines = append(lines, fmt.Sprintf("%s: %.3f %s", e.Name, j.Ratio.Value, j.Verdict))
			}
		}
	}
	var medians []string
	for _, c := range cases {
		for unit, median := range c.Runs[0].Metrics {
			medians = append(medians, fmt.Sprintf("%s %s %.5e\n", c.Name, unit, median.Value))
		}
	}
	slices.Sort(medians)
	return append(lines, fmt.Sprintf("%d medians: %x", len(medians), sha256.Sum256([]byte(strings.Join(medians, "")))))
}
