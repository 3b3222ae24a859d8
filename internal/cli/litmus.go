package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/report/litmusdoc"
)

func litmusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "litmus [TEST...]",
		Short: "Count the outcomes of ordering tests for each store mode",
		Long: `Count the outcomes of ordering tests for each store mode.

Two threads run a few loads and stores against each other, many times over. An
outcome is allowed if some interleaving gives it, interesting if it needs a
reordering that the mode permits, and forbidden otherwise. Seeing a forbidden
outcome is a failure.

The tests are ` + strings.Join(litmus.Names(), ", ") + ".",
		Example:   "  fencebench litmus\n  fencebench litmus store-buffering --time 30s --format json",
		ValidArgs: litmus.Names(),
	}
	format := formatFlag(cmd)
	budget := cmd.Flags().Duration("time", 6*time.Second, "time to share among all the tests")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if *budget <= 0 {
			return usagef("--time is %v; give a positive time, such as 10s", *budget)
		}
		if len(names) == 0 {
			names = litmus.Names()
		}
		results, err := litmus.Run(cmd.Context(), names, *budget)
		if errors.As(err, new(litmus.UnknownTestError)) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		return writeLitmus(cmd, format.value, results)
	}
	return cmd
}

// writeLitmus prints every result, and then fails if any has a forbidden outcome.
func writeLitmus(cmd *cobra.Command, format string, results []litmus.Result) error {
	model := struct {
		Litmus []litmus.Result `json:"litmus"`
	}{results}
	errs := []error{write(cmd.OutOrStdout(), format, litmusdoc.Document(results, 2), model)}
	for _, r := range results {
		if r.Failed() {
			errs = append(errs, fmt.Errorf("%s, %s: %s", r.Test, r.Pairing, r.Conclusion))
		}
	}
	return errors.Join(errs...)
}
