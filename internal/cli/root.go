// Package cli is the fencebench command, one subcommand to a file.
//
// Results go to cmd.OutOrStdout and everything else to cmd.ErrOrStderr. A command
// returns usagef's error for exit status 2, undecidedf's for status 3, and any other error for status 1.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/plaintext"
)

type app struct {
	experiments []lab.Experiment
}

// Main runs the command line on these experiments and returns the exit status.
func Main(experiments []lab.Experiment) int {
	a := &app{experiments}
	root := a.runCommand()
	root.Use = "fencebench [run] [EXPERIMENT...]"
	root.Short = "Measure what memory ordering and alignment cost on this machine"
	root.Version = host.Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(
		a.runCommand(),

		a.reportCommand(),

		compareCommand(),

		importCommand(),

		a.asmCommand(),

		litmusCommand(),

		checkCommand(),
		weakenCommand(),
		instrumentCommand(),

		a.listCommand(),
		a.hostCommand(),
		a.workerCommand(),
	)

	// Whatever cobra rejects before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "fencebench:", plaintext.Lines(err.Error()))
	if !started || errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	}
	if onlyUndecided(err) {
		return 3
	}
	return 1
}

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An undecidedError says that nothing failed, but that what was asked has not been shown either.
type undecidedError struct{ error }

func undecidedf(format string, args ...any) error { return undecidedError{fmt.Errorf(format, args...)} }

// onlyUndecided looks through errors.Join, so that a failure beside a doubt still gives status 1.
func onlyUndecided(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !onlyUndecided(err) })
	}
	return errors.As(err, new(undecidedError))
}
