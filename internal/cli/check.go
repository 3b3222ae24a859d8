package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/instrument"
	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report/checkdoc"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PACKAGE...]",
		Short: "Run your Go tests under every schedule, and every order of x86's store buffers",
		Long: `Run your Go tests under every schedule, and every order of x86's store buffers.

The tests need no change, but they must be small: two or three goroutines with a
few operations each. A failed assertion, a panic, a data race, a deadlock or an
endless spin comes with a short trace. Build tags come from GOFLAGS.

The status is 0 if every test passed or skipped itself and one passed, 1 if one
failed or does not build, and otherwise 3.`,
		Example: `  fencebench check --run TestRing ./ring
  fencebench check --time 2m --format json ./...`,
	}
	format, options := formatFlag(cmd), searchFlags(cmd)
	cmd.Flags().StringVar(&options.Replay, "replay", "", "run only the schedule of this `token`, which a failure gives")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := child.Interruptible(cmd.Context())
		defer stop()
		erase, err := prepareSearch(cmd, args, options)
		if err != nil {
			return err
		}
		report, err := check.Check(ctx, *options)
		if erase(); errors.Is(err, check.ErrToken) {
			return usageError{err}
		}
		return errors.Join(err, write(cmd.OutOrStdout(), format.value, checkdoc.Report(report), report), checkStatus(report, err != nil))
	}
	return cmd
}

func checkStatus(r check.Report, explained bool) error {
	switch open := r.Count(wire.Incomplete) + r.Count(wire.Unsupported); {
	case r.Count(wire.Failed) > 0:
		return fmt.Errorf("%d of %d tests failed", r.Count(wire.Failed), len(r.Tests))
	case open > 0:
		return undecidedf("%d of %d tests were not fully checked", open, len(r.Tests))
	case r.Count(wire.Passed) > 0 || explained:
		return nil
	case len(r.Tests) > 0:
		return undecidedf("every test skipped itself, so nothing was checked")
	}
	return undecidedf("no test ran; name a package with tests, and see that --run matches one")
}

// searchFlags adds the flags that check and weaken share.
func searchFlags(cmd *cobra.Command) *check.Options {
	o := new(check.Options)
	cmd.Flags().StringVar(&o.Run, "run", "", "only the tests that match this `regexp`, as for go test")
	cmd.Flags().DurationVar(&o.Time, "time", 30*time.Second, "the most time for one search of one test")
	return o
}

// prepareSearch completes the options, and returns a function that takes the line of progress away.
func prepareSearch(cmd *cobra.Command, args []string, o *check.Options) (erase func(), _ error) {
	if o.Time <= 0 {
		return nil, usagef("--time is %v; give a positive time, such as 30s", o.Time)
	}
	if _, err := regexp.Compile(o.Run); err != nil {
		return nil, usagef("--run: %v; give a regular expression, as for go test", err)
	}
	o.Packages = args
	o.Progress, erase = searchProgress(cmd.ErrOrStderr())
	return erase, nil
}

// searchProgress rewrites one line of a terminal. A log gets a line for each build, and one every few seconds.
func searchProgress(w io.Writer) (show func(pkg, test string, runs int), erase func()) {
	last, terminal := time.Now(), isTerminal(w)
	erase = func() {
		if terminal {
			fmt.Fprint(w, "\r\x1b[K")
		}
	}
	return func(pkg, test string, runs int) {
		line := plaintext.Line(fmt.Sprintf("%s: %d runs", test, runs))
		if test == "" {
			line = plaintext.Line("building " + pkg + " (the first build takes a minute)")
		}
		if erase(); terminal {
			fmt.Fprintf(w, "%.79s", line)
		} else if test == "" || runs > 0 && time.Since(last) > 5*time.Second {
			last = time.Now()
			fmt.Fprintln(w, line)
		}
	}, erase
}

// instrumentCommand is what the go command runs in place of its tools, when it builds a test for check.
func instrumentCommand() *cobra.Command {
	return &cobra.Command{
		Use: check.ToolCommand + " TOOL [ARG...]", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := instrument.Tool(args)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				os.Exit(exit.ExitCode()) // the tool has said why
			}
			return err
		},
	}
}
