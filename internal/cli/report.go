package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/page"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report FILE...",
		Short:   "Report saved Go or JMH results, a few side by side or many as a class",
		Example: "  fencebench report alice/go.txt bob/go.txt\n  fencebench report --format html results/go.txt jmh-result.json > page.html",
		Args:    needFiles,
	}
	format := formatFlag(cmd, "html", "csv")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var runs []*results.Run
		evidenceOf := map[string][]*results.Run{}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path = filepath.Join(path, resultsFile)
			}
			more, err := readRuns(cmd, path)
			if err != nil {
				return err
			}
			runs = append(runs, more...)
			if beside := filepath.Join(filepath.Dir(path), evidenceFile); path != "-" {
				evidenceOf[beside] = append(evidenceOf[beside], more...)
			}
		}
		r := report.Build(a.experiments, runs) // makes the labels unique
		byRun := map[string]*evidence.File{}
		if format.value == "html" && r.Class() == nil {
			for _, path := range slices.Sorted(maps.Keys(evidenceOf)) {
				attachEvidence(cmd, path, evidenceOf[path], byRun)
			}
		}
		return a.writeReport(cmd.OutOrStdout(), format.value, r, byRun)
	}
	return cmd
}

func (a *app) writeReport(w io.Writer, format string, r *report.Report, byRun map[string]*evidence.File) error {
	switch format {
	case "html":
		return page.Write(w, r, byRun)
	case "csv":
		return r.WriteCSV(w)
	}
	return write(w, format, r.Document(), r)
}

func readRuns(cmd *cobra.Command, path string) ([]*results.Run, error) {
	file, name, err := open(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return resultfile.Read(file, name)
}

// attachEvidence only warns of a file that it cannot use, since the results stand without it.
func attachEvidence(cmd *cobra.Command, path string, runs []*results.Run, byRun map[string]*evidence.File) {
	leaveOut := func(why string) {
		fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line("warning: "+path+" is left out: "+why))
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err != nil {
		leaveOut(err.Error())
		return
	}
	defer file.Close()
	saved, err := evidence.Read(file)
	if err != nil {
		leaveOut(err.Error())
		return
	}
	for _, run := range runs {
		if saved.BelongsTo(run) {
			byRun[run.Label] = saved
		} else if !run.Java() {
			leaveOut("it is from another machine or build than " + run.Label)
		}
	}
}
