package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/check/weaken"
	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/report/checkdoc"
)

func weakenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "weaken [PACKAGE...]",
		Short: "Find which of your atomic stores need no fence, and print the patch",
		Long: `Find which of your atomic stores need no fence, and print the patch.

It runs your tests as check does, with more and more stores made release stores.
Each Store gets one of the verdicts release, keep, unreached and unknown. The
advice is only as good as the tests. Your files are only read.

The status is 0 if it gave its verdicts, 1 if a test fails before any change or
does not build, and 3 if no test could be completed.`,
		Example: `  fencebench weaken ./ring
  fencebench weaken --diff ./ring | git apply`,
	}
	format, options := formatFlag(cmd), searchFlags(cmd)
	asDiff := cmd.Flags().Bool("diff", false, "print a patch for git apply, and the verdicts to standard error")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := child.Interruptible(cmd.Context())
		defer stop()
		erase, err := prepareSearch(cmd, args, options)
		if err != nil {
			return err
		}
		report, err := weaken.Weaken(ctx, *options)
		if erase(); err != nil {
			return err
		}
		d, out := checkdoc.Stores(report), cmd.OutOrStdout()
		if *asDiff {
			patch, err := report.Patch()
			if err == nil {
				_, err = out.Write(patch.Diff)
			}
			if err != nil {
				return err
			}
			d.Append(checkdoc.Patch(report, patch))
			out = cmd.ErrOrStderr()
		}
		return errors.Join(write(out, format.value, d, report), weakenStatus(report))
	}
	return cmd
}

func weakenStatus(r weaken.Report) error {
	switch {
	case r.Count(wire.Failed) > 0:
		return fmt.Errorf("%d of %d tests fail before any change, so there is no advice; mend them first", r.Count(wire.Failed), len(r.Tests))
	case r.Count(wire.Passed) == 0:
		return undecidedf("no test could be completed; write a small one in which two goroutines use the code, and see that --run matches it")
	}
	return nil
}
