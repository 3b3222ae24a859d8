package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/page"
	"github.com/fencebench/fencebench/internal/results"
)

// The files of a results directory.
const (
	resultsFile  = "go.txt"
	evidenceFile = "evidence.json"
	pageFile     = "report.html"
)

// createResults claims the directory before anything is measured, and refuses one that holds results.
func createResults(dir string) (*os.File, error) {
	for _, name := range []string{resultsFile, evidenceFile, pageFile} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists, and --out never overwrites results; choose another directory, or move that one away", path)
		}
	}
	var file *os.File
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		file, err = os.OpenFile(filepath.Join(dir, resultsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give --out a directory that you can write to", err)
	}
	return file, nil
}

// publish prints the report of a run. With --out it first collects the evidence and saves the page.
func (a *app) publish(ctx context.Context, cmd *cobra.Command, selected []lab.Experiment, runs []*results.Run, o runOptions) error {
	r := report.Build(a.experiments, runs)
	gathered := evidence.Quote(selected, host.Facts(a.experiments))
	var err error
	byRun := map[string]*evidence.File{runs[0].Label: gathered}
	if o.out != "" {
		if o.evidence {
			if ctx.Err() == nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "collecting profiles and litmus counts")
			}
			for _, e := range selected {
				gathered.Lesson(e.Name).Collect(ctx, e, runs[0])
			}
		}
		err = errors.Join(
			save(filepath.Join(o.out, evidenceFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(gathered) }),
			save(filepath.Join(o.out, pageFile), func(w io.Writer) error { return page.Write(w, r, byRun) }))
		if err == nil {
			defer fmt.Fprintf(cmd.ErrOrStderr(), "open %s for the lessons\n", filepath.Join(o.out, pageFile))
		}
	}
	return errors.Join(err, a.writeReport(cmd.OutOrStdout(), o.format.value, r, byRun))
}

func save(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return fmt.Errorf("making %s: %w", path, err)
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}
