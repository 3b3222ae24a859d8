package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/measure/child"
	measure "github.com/fencebench/fencebench/internal/measure/compare"
	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/plaintext"
	report "github.com/fencebench/fencebench/internal/report/compare"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/compare"
)

const minCompareTime, maxCompareTime = 100 * time.Millisecond, time.Hour

type compareOptions struct {
	base, bench, failAbove, out string
	time, timeout, budget       time.Duration
	allowUndecided              bool
}

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare {BEFORE AFTER | --base REV [PACKAGE...]}",
		Short: "Find out whether a change made your own benchmarks faster or slower",
		Long: "Run two versions of ordinary Go benchmarks in short alternating turns, and give each a ratio and a verdict.\n\n" +
			"BEFORE and AFTER are two test binaries, or two result files or directories.\n" +
			"With --base, they are a git revision and the working tree.",
		Example: "  fencebench compare --base main ./pkg/...\n" +
			"  fencebench compare --fail-above 3% before.test after.test\n" +
			"  fencebench compare before.txt after.txt",
	}
	var o compareOptions
	format := formatFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.base, "base", "", "compare the working tree with this git revision, a `REV`")
	flags.StringVar(&o.bench, "bench", ".", "compare only the benchmarks that match `REGEXP`, as for go test")
	flags.StringVar(&o.failAbove, "fail-above", "", "exit with status 1 if a benchmark is slower by more than `PERCENT`, and with 3 if that is not ruled out")
	flags.BoolVar(&o.allowUndecided, "allow-undecided", false, "exit with status 0 in place of 3")
	flags.DurationVar(&o.time, "time", 20*time.Second, "the most time for one benchmark, without its set-up")
	flags.DurationVar(&o.budget, "budget", 0, "the most time for the whole comparison, builds included")
	flags.DurationVar(&o.timeout, "timeout", 0, "give up on a run after this long (default --time + 10s)")
	flags.StringVar(&o.out, "out", "", "save before.txt and after.txt in `DIR`, for benchstat")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r := &compare.Report{Comparisons: []compare.Comparison{}}
		filter, err := o.check(r, args, flags.Changed)
		if err != nil {
			return err
		}
		if o.base != "" || testbin.IsProgram(args[0]) || testbin.IsProgram(args[1]) {
			err = o.measure(cmd, r, args)
		} else {
			err = o.readFiles(cmd, r, args, filter)
		}
		if len(r.Comparisons)+len(r.OnlyBefore)+len(r.OnlyAfter)+len(r.Skipped)+len(r.Failures) == 0 {
			if err == nil {
				err = fmt.Errorf("no benchmark matches %q; check --bench, and what you named to compare", o.bench)
			}
			return err
		}
		r.Settle()
		if err := errors.Join(err, writeWithWarnings(cmd, format.value, report.Document(r), r, r.Warnings)); err != nil {
			return err
		}
		return o.outcome(r)
	}
	return cmd
}

func (o *compareOptions) check(r *compare.Report, args []string, given func(flag string) bool) (*regexp.Regexp, error) {
	if given("fail-above") {
		percent, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(o.failAbove, "%")), 64)
		if err != nil || !(0 <= percent && percent <= 1e6) {
			return nil, usagef("--fail-above is %q; give a percentage such as 3%%", o.failAbove)
		}
		r.FailAbove = &percent
	}
	filter, err := regexp.Compile(o.bench)
	switch {
	case err != nil:
		return nil, usagef("--bench is not a regular expression: %w", err)
	case given("base") && o.base == "":
		return nil, usagef("--base is empty; give a revision such as main")
	case o.base == "" && len(args) != 2:
		return nil, usagef("name two test binaries or two result files, or else give --base")
	case o.time < minCompareTime || o.time > maxCompareTime:
		return nil, usagef("--time is out of range; give %v to %v", minCompareTime, maxCompareTime)
	case given("budget") && o.budget <= 0:
		return nil, usagef("--budget is %v; give a positive time such as 5m", o.budget)
	case o.timeout < 0:
		return nil, usagef("--timeout is %v; give a positive time such as 1m", o.timeout)
	case o.timeout == 0:
		o.timeout = o.time + 10*time.Second
	}
	return filter, nil
}

func (o compareOptions) outcome(r *compare.Report) error {
	switch {
	case len(r.Regressions()) > 0:
		return errors.New(report.Gate(r))
	case r.Failed():
		return fmt.Errorf("not everything in %s could be measured; the report says why", r.After)
	case r.Undecided != nil && o.allowUndecided:
	case r.Undecided != nil:
		return undecidedf("%s", report.Gate(r))
	case len(r.Comparisons) == 0 && len(r.OnlyAfter) == 0:
		return errors.New("no benchmark gave a result on both sides")
	}
	return nil
}

func (o compareOptions) readFiles(cmd *cobra.Command, r *compare.Report, paths []string, filter *regexp.Regexp) (err error) {
	if o.out != "" {
		return usagef("--out saves new measurements, and these are saved already; leave it out")
	}
	r.Before, r.After = paths[0], paths[1]
	var files [2][]*results.Run
	for side, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, resultsFile)
		}
		if files[side], err = readRuns(cmd, path); err != nil {
			return err
		}
	}
	return compare.Saved(r, files, func(name string) bool { return filter.MatchString(name) || matchesByLevel(o.bench, name) })
}

// matchesByLevel reads a pattern as go test does, with a part between slashes for each level of the name.
func matchesByLevel(pattern, name string) bool {
	levels := strings.Split(name, "/")
	for i, part := range strings.Split(pattern, "/") {
		if re, err := regexp.Compile(part); err != nil || i == len(levels) || !re.MatchString(levels[i]) {
			return false
		}
	}
	return true
}

func (o compareOptions) measure(cmd *cobra.Command, r *compare.Report, args []string) (err error) {
	ctx, stop := child.Interruptible(cmd.Context())
	defer stop()
	defer func() {
		if ctx.Err() != nil {
			err = errors.New("interrupted, so some benchmarks were not compared")
			r.Warnings = append(r.Warnings, "The comparison was interrupted.")
		}
	}()
	s := measure.Session{Report: r, Pattern: o.bench, Time: o.time, Out: [2]io.Writer{io.Discard, io.Discard}, Progress: &compareProgress{w: cmd.ErrOrStderr()}}
	if o.budget > 0 {
		s.Deadline = time.Now().Add(o.budget - min(o.budget/20, time.Second)) // the rest is for tidying up
	}
	var packages []measure.Package
	if o.base != "" {
		base, err := measure.OpenBase(ctx, o.base)
		if err != nil {
			return err
		}
		defer base.Close()
		r.Before, r.After = fmt.Sprintf("%s (%.10s)", o.base, base.Commit), "the working tree"
		if packages, err = base.Packages(ctx, args, o.timeout); err != nil {
			return err
		}
	} else {
		var sides [2]testbin.Binary
		for side, path := range args {
			if sides[side], err = testbin.Open(ctx, path, o.timeout); err != nil {
				return err
			}
		}
		r.Before, r.After, packages = args[0], args[1], []measure.Package{measure.Binaries(sides)}
	}

	for side := 0; o.out != "" && side < len(s.Out); side++ {
		file, err := createSide(o.out, compare.Sides[side])
		if err != nil {
			return err
		}
		defer func() {
			if file.Close(); len(r.Comparisons)+len(r.Failures)+len(r.OnlyBefore)+len(r.Skipped) == 0 {
				_ = os.Remove(file.Name()) // a bare header would only block the next comparison
			}
		}()
		s.Out[side] = file
	}
	return s.Run(ctx, packages)
}

func createSide(dir string, side compare.Side) (file *os.File, err error) {
	if err = os.MkdirAll(dir, 0o777); err == nil {
		file, err = os.OpenFile(filepath.Join(dir, string(side)+".txt"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; --out never overwrites results, so give it a new directory that you can write to", err)
	}
	return file, nil
}

type compareProgress struct {
	w    io.Writer
	last compare.Name
}

func (p *compareProgress) Preparing(pkg string) {
	fmt.Fprintln(p.w, plaintext.Line(strings.TrimSuffix("finding the benchmarks of "+pkg, " of ")))
}

func (p *compareProgress) Measuring(name compare.Name, open, of int) {
	if name != p.last {
		fmt.Fprintf(p.w, "%d of %d open: %s\n", open, of, plaintext.Line(name.Benchmark))
	}
	p.last = name
}
