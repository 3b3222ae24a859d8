package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
	taken := func(name string) error {
		return fmt.Errorf("%s exists, from an earlier run or one that is still going, and --out never overwrites results; "+
			"choose another directory, or move that one away", filepath.Join(dir, name))
	}
	for _, name := range []string{resultsFile, evidenceFile, pageFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, taken(name)
		}
	}
	var file *os.File
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		file, err = os.OpenFile(filepath.Join(dir, resultsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) { // another run began at the same moment
			return nil, taken(resultsFile)
		}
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
	byRun := map[string]*evidence.File{runs[0].Label: gathered}
	var interrupted, unsaved error
	var savedResults, savedPage string
	if o.out != "" {
		if o.evidence {
			interrupted = collect(ctx, gathered, selected, runs[0], cmd.ErrOrStderr())
		}
		unsaved = errors.Join(
			save(filepath.Join(o.out, evidenceFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(gathered) }),
			save(filepath.Join(o.out, pageFile), func(w io.Writer) error { return page.Write(w, r, byRun) }))
		if savedResults = filepath.Join(o.out, resultsFile); unsaved == nil {
			savedPage = filepath.Join(o.out, pageFile)
		}
	}
	if o.summarises(selected) {
		return errors.Join(interrupted, unsaved, write(cmd.OutOrStdout(), o.format.value, r.Summary(savedResults, savedPage), r))
	}
	if savedPage != "" {
		defer fmt.Fprintf(cmd.ErrOrStderr(), "open %s for the lessons\n", savedPage)
	}
	return errors.Join(interrupted, unsaved, a.writeReport(cmd.OutOrStdout(), o.format.value, r, byRun))
}

// collect fails only if it is interrupted itself. An earlier interruption has been reported.
func collect(ctx context.Context, into *evidence.File, selected []lab.Experiment, run *results.Run, progress io.Writer) error {
	before := ctx.Err()
	into.Collect(ctx, selected, run, func(n, of int, what string) {
		fmt.Fprintf(progress, "evidence %d of %d: %s\n", n, of, what)
	})
	explain(into)
	if before == nil && ctx.Err() != nil {
		return errors.New("interrupted while collecting evidence; the timings are whole, and the page says what it lacks")
	}
	return nil
}

// summarises reports whether the user asked for the course as a whole, and for nothing in particular.
func (o runOptions) summarises(selected []lab.Experiment) bool {
	return o.format.value == "text" && !o.details && !o.named && o.selection.filter == "" &&
		!slices.ContainsFunc(selected, func(e lab.Experiment) bool { return e.Lesson == "" })
}

func save(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return fmt.Errorf("making %s: %w", path, err)
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}
