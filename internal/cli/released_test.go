package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

// Each directory holds a real run in a released format. Never edit or regenerate one.
func TestReleasedFilesOpenWhole(t *testing.T) {
	dirs, err := filepath.Glob("testdata/v[0-9]*")
	if err != nil || len(dirs) < max(results.FormatVersion, evidence.Version) {
		t.Fatalf("found %v (%v), want a directory for each format", dirs, err)
	}
	for _, dir := range dirs {
		text, textErr := os.ReadFile(filepath.Join(dir, resultsFile))
		saved, savedErr := os.ReadFile(filepath.Join(dir, evidenceFile))
		runs, runsErr := resultfile.Read(bytes.NewReader(text), dir)
		file, fileErr := evidence.Read(bytes.NewReader(saved))
		if err := errors.Join(textErr, savedErr, runsErr, fileErr); err != nil {
			t.Fatal(err)
		}

		r, samples := report.Build(bench.Experiments(), runs), 0
		for _, e := range r.Experiments {
			for _, c := range e.Cases {
				samples += c.In(dir).Samples
			}
		}
		if want := strings.Count(string(text), "\nBenchmark"); samples != want || len(runs[0].Notes) != strings.Count(string(text), "\n# ") {
			t.Errorf("%s: the experiments have %d of %d samples, and the notes are %v", dir, samples, want, runs[0].Notes)
		}

		var before, after any
		again, err := json.Marshal(file)
		if err := errors.Join(err, json.Unmarshal(saved, &before), json.Unmarshal(again, &after)); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(before, after) || !file.BelongsTo(runs[0]) || !runs[0].Interleaved() {
			t.Errorf("%s: the evidence lost a field, or no longer belongs to its run", dir)
		}
	}
}
