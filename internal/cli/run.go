package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/measure/runner"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

const maxRounds = 10_000 // as many samples as a result file may hold

type runOptions struct {
	selection *selection
	format    *choice
	rounds    int
	benchtime time.Duration
	timeout   time.Duration
	out       string
	evidence  bool
	details   bool
	named     bool // whether the command line names experiments
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [EXPERIMENT...]",
		Short:   "Measure in shuffled rounds and report",
		Example: "  fencebench run --out results\n  fencebench run " + a.experiments[0].Name + " --full --rounds 20",
	}
	o := runOptions{selection: a.selectionFlags(cmd), format: formatFlag(cmd, "html")}
	flags := cmd.Flags()
	flags.IntVar(&o.rounds, "rounds", 10, "measure each case `N` times, each round in a fresh process")
	flags.DurationVar(&o.benchtime, "benchtime", 30*time.Millisecond, "time for one case in one round")
	flags.DurationVar(&o.timeout, "timeout", 0, "give up on a case after this long (default 20s + 10 × benchtime)")
	flags.StringVar(&o.out, "out", "", "save go.txt, evidence.json and report.html in `DIR`")
	flags.BoolVar(&o.evidence, "evidence", true, "with --out, collect profiles and litmus counts for the page")
	flags.BoolVar(&o.details, "details", false, "print every claim and case, and not only each lesson's main finding")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.run(cmd, args, o) }
	return cmd
}

func (o *runOptions) check() error {
	switch {
	case o.rounds < 1 || o.rounds > maxRounds:
		return usagef("--rounds is %d; give 1 to %d (a verdict needs %d)", o.rounds, maxRounds, results.MinSamples)
	case o.benchtime <= 0:
		return usagef("--benchtime is %v; give a positive time such as 30ms", o.benchtime)
	case o.timeout < 0:
		return usagef("--timeout is %v; give a positive time such as 1m", o.timeout)
	case o.timeout == 0:
		o.timeout = 20*time.Second + 10*o.benchtime
	}
	return nil
}

func (a *app) run(cmd *cobra.Command, names []string, o runOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	o.named = len(names) > 0
	selected, err := o.selection.apply(a.experiments, names)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding this program, to start it again: %w", err)
	}
	var saved bytes.Buffer
	r := &runner.Runner{Worker: []string{self, workerName}, Benchtime: o.benchtime, Timeout: o.timeout, Out: &saved}
	label := "this run"
	if o.out != "" {
		file, err := createResults(o.out)
		if err != nil {
			return err
		}
		defer file.Close()
		r.Out, label = io.MultiWriter(&saved, file), file.Name()
	}

	ctx, stop := child.Interruptible(cmd.Context())
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	outcome := a.measure(ctx, r, selected, o.rounds, cmd.ErrOrStderr())
	if outcome != nil && r.Rounds() == 0 {
		if o.out != "" {
			_ = os.Remove(label) // a bare header would only block the next run
		}
		return outcome
	}
	runs, err := resultfile.Read(&saved, label)
	if err != nil {
		return errors.Join(outcome, err)
	}
	return errors.Join(outcome, a.publish(ctx, cmd, selected, runs, o))
}

// measure writes a whole result file, even if it is interrupted or cases fail.
func (a *app) measure(ctx context.Context, r *runner.Runner, selected []lab.Experiment, rounds int, progress io.Writer) error {
	facts := append(host.Facts(a.experiments), results.Fact{Key: results.KeyOrder, Value: results.Interleaved},
		results.Fact{Key: results.KeyRatios, Value: results.Paired})
	notes := append(host.Notes(a.experiments), results.RoundsNote(results.Planned, rounds))
	if err := errors.Join(results.WriteHeader(r.Out, facts), results.WriteNotes(r.Out, notes...)); err != nil {
		return err
	}
	entered, err := r.Start(selected)
	fmt.Fprintf(progress, "measuring %d cases (%d skipped) in %d rounds of %v\n", entered, len(lab.AllCases(selected))-entered, rounds, r.Benchtime)
	r.Progress = runner.NewLines(progress, rounds)
	if isTerminal(progress) {
		bar := runner.NewBar(progress, rounds, entered)
		defer bar.Clear()
		r.Progress = bar
	}
	for entered > 0 && r.Rounds() < rounds && err == nil {
		err = r.Round(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("interrupted after %d of %d rounds", r.Rounds(), rounds)
	}
	if err != nil {
		err = errors.Join(err, results.WriteNotes(r.Out, results.Note{Kind: results.Warning, Text: "The run ended early: " + err.Error() + "."}))
	}
	if r.Failures() > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d cases failed; the report names them", r.Failures(), entered))
	}
	return errors.Join(err, r.Finish())
}

const workerName = "__worker"

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: workerName, Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return runner.Serve(a.experiments) },
	}
}
