package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/results/jmh"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Convert JMH results to Go's benchmark format",
		Long: `Convert JMH results to Go's benchmark format.

A file may be a console log, a summary table, or JSON, CSV or SCSV from JMH's -rf.
Each measured iteration becomes one sample in ns/op. Whatever cannot be used is
named on standard error, and the rest is kept.`,
		Example: `  fencebench import jmh-result.json > java.txt
  fencebench import --match go.txt jmh-result.json > java.txt
  benchstat -table '' go.txt java.txt`,
		Args: needFiles,
	}
	match := cmd.Flags().String("match", "", "name each result after the cases in this Go result `file` that it matches")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		stdin := 0
		for _, path := range append([]string{*match}, paths...) {
			if path == "-" {
				stdin++
			}
		}
		if stdin > 1 {
			return usagef("standard input can be read only once; give - once")
		}
		all, err := importAll(cmd, paths, *match)
		if err != nil {
			return err
		}
		for _, warning := range all.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
		}
		return all.Write(cmd.OutOrStdout())
	}
	return cmd
}

// importAll reads every file before anything is written, so that a failure leaves no partial output.
func importAll(cmd *cobra.Command, paths []string, match string) (*jmh.Import, error) {
	// Nearly all that an import allocates and keeps is needed until its end. By default the heap would grow to twice that.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	all := new(jmh.Import)
	var ports *jmh.Ports
	if cmd.Flags().Changed("match") {
		file, name, err := open(cmd, match)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if ports, all.Warnings, err = resultfile.Ports(file, name); err != nil {
			return nil, err
		}
		match = name
	}
	taken := map[string]bool{}
	for _, path := range paths {
		im, err := importFile(cmd, path, taken)
		if err != nil {
			return nil, err
		}
		all.Benchmarks = append(all.Benchmarks, im.Benchmarks...)
		all.Warnings = append(all.Warnings, im.Warnings...)
	}
	if ports != nil {
		return all, all.Rename(ports, match)
	}
	return all, nil
}

// importFile makes each argument its own source, so that a file given twice is not pooled with itself.
func importFile(cmd *cobra.Command, path string, taken map[string]bool) (*jmh.Import, error) {
	file, name, err := open(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	source := name
	for n := 2; taken[source]; n++ {
		source = fmt.Sprintf("%s#%d", name, n)
	}
	taken[source] = true
	return resultfile.Import(file, source)
}
