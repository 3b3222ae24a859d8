package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/report/litmusdoc"
)

// programTime is enough for one .litmus program, unless --time says otherwise.
const programTime = time.Second

func litmusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "litmus [NAME or FILE...]",
		Short: "Show which orderings x86 allows, which this CPU shows, and which fences forbid them",
		Long: `Show which orderings x86 allows, which this CPU shows, and which fences forbid them.

A few threads run a few loads and stores against each other, many times over. An
outcome is allowed if some interleaving gives it, interesting if it needs a
reordering that the code permits, and forbidden otherwise. Seeing a forbidden
outcome is a failure.

A test in Go runs once in each store mode. A program in herd7's .litmus format,
for X86 or X86_64, also gets every outcome that x86-TSO allows, a trace, and the
fewest fences that rule its outcome out. A ~exists or forall that the model breaks
is a failure too. With no name, the first four tests run.`,
		Example: `  fencebench litmus
  fencebench litmus store-buffering --time 30s --format json
  fencebench litmus dekker my.litmus
  fencebench litmus iriw --model`,
		ValidArgsFunction: cobra.FixedCompletions(litmus.Names(), cobra.ShellCompDirectiveDefault),
	}
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long += "\n\n" + litmusdoc.Catalogue(litmus.Tests()).Text(false)
		help(cmd, args)
	})
	format := formatFlag(cmd)
	budget := cmd.Flags().Duration("time", 6*time.Second, "time to share among all the tests; if not given, programs take at most 1s each")
	modelOnly := cmd.Flags().Bool("model", false, "give only the model's answer, and run nothing; with no name, for every built-in program")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *budget <= 0 {
			return usagef("--time is %v; give a positive time, such as 10s", *budget)
		}
		tests, unread := litmusTests(cmd, args)
		if errors.As(unread, new(litmus.UnknownTestError)) {
			return usageError{unread}
		}
		if len(args) == 0 {
			tests = slices.DeleteFunc(litmus.Tests(), func(t litmus.Test) bool { return *modelOnly && t.InGo() || !*modelOnly && !t.Default })
		}
		if !cmd.Flags().Changed("time") && !slices.ContainsFunc(tests, litmus.Test.InGo) {
			*budget = min(*budget, time.Duration(len(tests))*programTime)
		}
		var report litmus.Report
		var err error
		if *modelOnly {
			report, err = litmus.Model(tests)
		} else {
			report, err = litmus.Check(cmd.Context(), tests, *budget)
		}
		litmusdoc.Explain(report)
		return errors.Join(unread, err, writeLitmus(cmd, format.value, report))
	}
	return cmd
}

// litmusTests returns the tests that could be read, so that one bad file does not stop the others.
func litmusTests(cmd *cobra.Command, args []string) (tests []litmus.Test, _ error) {
	var errs []error
	for _, arg := range args {
		t, err := litmus.Named(arg)
		if err != nil && isPath(arg) {
			t, err = readLitmus(cmd, arg)
		}
		if errs = append(errs, err); err == nil {
			tests = append(tests, t)
		}
	}
	return tests, errors.Join(errs...)
}

func isPath(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || arg == "-" || strings.ContainsAny(arg, `./\`)
}

func readLitmus(cmd *cobra.Command, path string) (litmus.Test, error) {
	f, name, err := open(cmd, path)
	if err != nil {
		return litmus.Test{}, err
	}
	defer f.Close()
	return litmus.Read(f, name)
}

// writeLitmus prints every result, and then fails if any has a forbidden outcome or a broken condition.
func writeLitmus(cmd *cobra.Command, format string, report litmus.Report) error {
	if report.Litmus == nil && report.Programs == nil {
		return nil
	}
	errs := []error{write(cmd.OutOrStdout(), format, litmusdoc.Report(report), report)}
	for _, r := range report.Litmus {
		if r.Failed() {
			errs = append(errs, fmt.Errorf("%s, %s: %s", r.Test, r.Pairing, r.Conclusion))
		}
	}
	for _, a := range report.Programs {
		if a.Failed() {
			errs = append(errs, fmt.Errorf("%s: %s", cmp.Or(a.File, a.Name), a.Conclusion))
		} else if a.Broken() {
			errs = append(errs, fmt.Errorf("%s: x86-TSO breaks its %s, by %s", cmp.Or(a.File, a.Name), a.Quantifier, a.Trace.Outcome))
		}
	}
	return errors.Join(errs...)
}
