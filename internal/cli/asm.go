package cli

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/report/litmusdoc"
	"github.com/fencebench/fencebench/internal/results"
)

const minAsmDuration, maxAsmDuration = 100 * time.Millisecond, 10 * time.Minute

// aloneTime is the length of the second profile, on one CPU, that shows what a fence costs without contention.
const aloneTime = time.Second

func (a *app) asmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "asm {CASE | --binary FILE --bench NAME | --binary FILE --profile FILE}",
		Short: "Show the hottest instructions of one case, or of any Go program",
		Long: "Show the hottest regions of machine code, with each instruction's share of CPU samples.\n" +
			"A sample lands on the instruction after the one that took the time.\n" +
			"For a case or a benchmark, the first column gives that time to the instruction that took it.\n\n" +
			"CASE is a benchmark name, or a regular expression that matches one.",
		Example: "  fencebench asm Store/mode=volatile/linger=0\n" +
			"  fencebench asm --syntax intel Daxpy/impl=avx2/size=1000/offset=0\n" +
			"  fencebench asm --binary sort.test --bench SearchWrappers\n" +
			"  fencebench asm --binary sort.test --profile cpu.pprof",
	}
	var names []string
	for _, c := range lab.AllCases(a.experiments) {
		names = append(names, c.Name)
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
	format := formatFlag(cmd)
	syntax := choiceFlag(cmd, "syntax", "assembly syntax", string(x86.Go), string(x86.ATT), string(x86.Intel))
	flags := cmd.Flags()
	threshold := flags.Float64("threshold", perfasm.DefaultThreshold, "list the regions with at least this `PERCENT` of samples")
	duration := flags.Duration("duration", 5*time.Second, "how long to sample the case or benchmark")
	binary := flags.String("binary", "", "a Go program or test binary for linux/amd64, a `FILE`")
	profile := flags.String("profile", "", "its CPU profile, a `FILE` or - for standard input")
	bench := flags.String("bench", "", "profile the test binary's benchmark of this `NAME`, in place of --profile")
	cmd.MarkFlagsMutuallyExclusive("bench", "profile")
	cmd.MarkFlagsMutuallyExclusive("duration", "profile")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts := perfasm.Options{Syntax: x86.Syntax(syntax.value), Threshold: *threshold}
		var analysis *perfasm.Analysis
		var err error
		switch fromFiles := flags.Changed("binary"); {
		case !(0 <= *threshold && *threshold <= 100):
			return usagef("--threshold is a percentage; give 0 to 100")
		case *duration < minAsmDuration || *duration > maxAsmDuration:
			return usagef("--duration is out of range; give %v to %v", minAsmDuration, maxAsmDuration)
		case *binary == "-":
			return usagef("--binary cannot be standard input; name the file")
		case fromFiles && len(args) == 0 && flags.Changed("bench"):
			analysis, err = analyseBenchmark(cmd, *binary, *bench, *duration, opts)
		case fromFiles && len(args) == 0 && flags.Changed("profile"):
			analysis, err = analyseFiles(cmd, *binary, *profile, opts)
		case !fromFiles && len(args) == 1 && !flags.Changed("bench") && !flags.Changed("profile"):
			analysis, err = a.analyseCase(cmd, args[0], *duration, opts)
		default:
			return usagef("name one case, or else give --binary and --bench or --profile; `fencebench list --full` shows the cases")
		}
		if err != nil {
			return err
		}
		disassembly.Warn(analysis)
		return writeWithWarnings(cmd, format.value, disassembly.Document(analysis, a.sharingLesson()), analysis, analysis.Warnings)
	}
	return cmd
}

// writeWithWarnings is write, with the warnings on standard error. A saved page keeps them too.
func writeWithWarnings[Model any](cmd *cobra.Command, format string, d document.Document, model Model, warnings []string) error {
	if format == "md" {
		d.List(warnings...)
	}
	if err := write(cmd.OutOrStdout(), format, d, model); err != nil {
		return err
	}
	for _, w := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", plaintext.Line(w))
	}
	return nil
}

// checkContention profiles the work again on one CPU, if it has an instruction whose cache line several may contend for.
func checkContention(analysis *perfasm.Analysis, onOneCPU func() (*perfasm.Analysis, error)) {
	if !analysis.MayContend() {
		return
	}
	if alone, err := onOneCPU(); err != nil {
		analysis.AloneErr = err
	} else {
		analysis.SetContention(alone)
	}
}

func analyseBenchmark(cmd *cobra.Command, path, pattern string, d time.Duration, opts perfasm.Options) (*perfasm.Analysis, error) {
	ctx, stop := child.Interruptible(cmd.Context())
	defer stop()
	code, err := disasm.Open(path)
	if err != nil {
		return nil, err
	}
	binary, err := testbin.Open(ctx, path, d+30*time.Second)
	if err != nil {
		return nil, err
	}
	if opts.Subject, err = binary.Find(ctx, pattern); err != nil {
		return nil, err
	}
	announceSampling(cmd, opts.Subject, d)
	traced, stops := false, false // a trace can slow the work, so it is kept only for a benchmark that stops its timer
	sample := func(d time.Duration, opts perfasm.Options, flags ...string) (*perfasm.Analysis, error) {
		recording, err := binary.Profile(ctx, opts.Subject, d, traced, flags...)
		if err != nil {
			return nil, err
		}
		p, err := perfasm.ReadProfile(bytes.NewReader(recording.Profile), "the profile of "+opts.Subject)
		if err != nil {
			return nil, err
		}
		sorted := false
		if traced {
			const stray = 0.02 // package testing does a little between its timer and its profiler
			untimed, err := perfasm.KeepTimed(p, bytes.NewReader(recording.Trace))
			sorted, stops = err == nil, untimed > stray
		}
		analysis, err := perfasm.AnalyseBenchmark(code, p, recording.Timed(), recording.Iters, opts)
		if err == nil && sorted {
			analysis.Untimed = 0
		}
		return analysis, err
	}
	analysis, err := sample(d, opts)
	if traced = err == nil && analysis.MayBeSetUp; traced {
		first := analysis
		if analysis, err = sample(d, opts); !stops && first.Untimed <= perfasm.MostUntimed {
			analysis, traced = first, false
		}
	}
	if err == nil {
		opts.Threshold = 0
		checkContention(analysis, func() (*perfasm.Analysis, error) { return sample(aloneTime, opts, "-test.cpu=1") })
	}
	return analysis, err
}

func announceSampling(cmd *cobra.Command, name string, d time.Duration) {
	if isTerminal(cmd.ErrOrStderr()) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Sampling %s for %v\n", plaintext.Line(name), d)
	}
}

func analyseFiles(cmd *cobra.Command, binaryPath, profilePath string, opts perfasm.Options) (*perfasm.Analysis, error) {
	file, name, err := open(cmd, profilePath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := perfasm.ReadProfile(file, name)
	if err != nil {
		return nil, err
	}
	b, err := disasm.Open(binaryPath)
	if err != nil {
		return nil, err
	}
	opts.Subject = filepath.Base(binaryPath)
	analysis, err := perfasm.Analyse(b, p, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return analysis, nil
}

func (a *app) analyseCase(cmd *cobra.Command, pattern string, d time.Duration, opts perfasm.Options) (*perfasm.Analysis, error) {
	e, c, err := findCase(a.experiments, pattern)
	if err != nil {
		return nil, err
	}
	if c.Skip != "" {
		return nil, fmt.Errorf("%s is skipped here: %s", c.Name, c.Skip)
	}
	announceSampling(cmd, c.Name, d)
	analysis, err := evidence.ProfileCase(cmd.Context(), e, c, d, opts)
	if err == nil {
		checkContention(analysis, func() (*perfasm.Analysis, error) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			opts.Threshold = 0
			return evidence.ProfileCase(cmd.Context(), e, c, aloneTime, opts)
		})
	}
	return analysis, err
}

// sharingLesson names the experiment that measures false sharing.
func (a *app) sharingLesson() string {
	for _, e := range a.experiments {
		if slices.ContainsFunc(e.Cases, func(c lab.Case) bool { return lab.Family(c.Name) == "FalseSharing" }) {
			return e.Name
		}
	}
	return ""
}

// findCase returns the case with this name, or else the only one that it matches as a pattern.
func findCase(experiments []lab.Experiment, pattern string) (owner lab.Experiment, found lab.Case, err error) {
	name := strings.TrimPrefix(pattern, "Benchmark")
	stem, _ := results.CutProcs(name)
	re, reErr := regexp.Compile(pattern)
	var matches []string
	for _, e := range experiments {
		for _, c := range e.Cases {
			if c.Name == name || c.Name == stem {
				return e, c, nil
			}
			if reErr == nil && (re.MatchString(c.Name) || re.MatchString("Benchmark"+c.Name)) {
				owner, found, matches = e, c, append(matches, c.Name)
			}
		}
	}
	switch {
	case reErr != nil:
		err = usagef("%q is neither a case nor a regular expression: %w", pattern, reErr)
	case len(matches) == 0:
		err = usagef("%q matches no case; `fencebench list --full` shows their names", pattern)
	case len(matches) > 1:
		err = usagef("%q matches %d cases; name one of them:\n  %s", pattern, len(matches), strings.Join(matches, "\n  "))
	}
	return owner, found, err
}

// explain writes the sentences that an evidence file keeps beside its figures.
func explain(f *evidence.File) {
	for _, l := range f.Lessons {
		litmusdoc.Explain(litmus.Report{Litmus: l.Litmus})
		if l.Profile != nil {
			disassembly.Warn(l.Profile)
		}
	}
}
