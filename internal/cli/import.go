package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/results/jmh"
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
	var ports *jmh.Ports
	if cmd.Flags().Changed("match") {
		var err error
		if ports, err = readWith(cmd, match, jmh.ReadPorts); err != nil {
			return nil, err
		}
	}
	all := new(jmh.Import)
	taken := map[string]bool{}
	for _, path := range paths {
		im, err := readWith(cmd, path, func(r io.Reader, name string) (*jmh.Import, error) {
			// Each argument is its own source, so a file given twice is not pooled with itself.
			source := name
			for n := 2; taken[source]; n++ {
				source = fmt.Sprintf("%s#%d", name, n)
			}
			taken[source] = true
			return jmh.Read(r, source)
		})
		if err != nil {
			return nil, err
		}
		all.Results = append(all.Results, im.Results...)
		all.Warnings = append(all.Warnings, im.Warnings...)
	}
	if ports != nil {
		return all, all.Rename(ports)
	}
	return all, nil
}

func readWith[T any](cmd *cobra.Command, path string, read func(io.Reader, string) (*T, error)) (*T, error) {
	file, name, err := open(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, name)
}
