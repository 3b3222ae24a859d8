package perfasm

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

const (
	// DefaultThreshold is the percentage of samples that a region needs to be shown.
	DefaultThreshold = 5
	// BusyPercent is the share of samples from which a goroutine counts as one side of the work.
	BusyPercent = 10
	// EnoughSamples put a share within five points of the truth 95% of the time.
	EnoughSamples = 400
)

// Options shape an analysis.
type Options struct {
	Subject   string
	Syntax    x86.Syntax // Go if empty
	Threshold float64    // a percentage; zero lists every region
	Java      *Java      // its shares stand beside the share that follows a fence
}

// ErrNoSamples reports a profile with nothing in it.
var ErrNoSamples = errors.New("the profile has no samples; profile a run that keeps a CPU busy for a few seconds")

// Analyse finds the hottest code of a profile from [ReadProfile]. It refuses one from another binary.
func Analyse(b *disasm.Binary, p *profile.Profile, opts Options) (*Analysis, error) {
	m, err := newMatch(b, p)
	if err != nil {
		return nil, err
	}
	a := &Analysis{
		Subject: opts.Subject, GoVersion: b.GoVersion, Syntax: cmp.Or(opts.Syntax, x86.Go), Threshold: opts.Threshold,
		Seconds: time.Duration(p.DurationNanos).Round(time.Millisecond).Seconds(), Java: opts.Java,
	}
	functions, goroutines, hits := tally{}, tally{}, map[uint64]tally{}
	for _, s := range p.Sample {
		n := s.Value[0]
		if a.Samples += n; a.Samples < 0 || a.Samples > 1<<40 {
			return nil, errors.New("the profile is damaged: it counts more samples than any run can take")
		}
		if len(s.Location) == 0 || n == 0 {
			functions[unknown] += n
			continue
		}
		leaf, goroutine := s.Location[0], startFunction(s)
		// A thread that waited for a CPU gets the scheduler's signal and the profiler's at once.
		if len(s.Location) > 1 && m.function(leaf) == "runtime.asyncPreempt" {
			leaf = s.Location[1]
		}
		name := m.function(leaf)
		functions[name] += n
		goroutines[goroutine] += n
		if addr := m.address(leaf); addr != 0 && !standIns.MatchString(name) {
			if hits[addr] == nil {
				hits[addr] = tally{}
			}
			hits[addr][goroutine] += n
		}
	}
	if a.Samples == 0 {
		return nil, ErrNoSamples
	}
	a.Functions = a.ranked(functions)
	a.Goroutines = slices.DeleteFunc(a.ranked(goroutines), func(g Function) bool { return g.Name == "" || g.Percent < BusyPercent })
	a.addCode(b, sampledFuncs(b, hits))
	a.NoInlining = !b.HasInlining()
	return a, nil
}

// A tally counts samples by name.
type tally map[string]int64

func (t tally) add(other tally) {
	for name, n := range other {
		t[name] += n
	}
}

func (t tally) total() (sum int64) {
	for _, n := range t {
		sum += n
	}
	return sum
}

func (a *Analysis) share(n int64) Share { return Share{n, 100 * float64(n) / float64(a.Samples)} }

func hotterFirst(a, b Share) int { return cmp.Compare(b.Samples, a.Samples) }

func (a *Analysis) ranked(t tally) []Function {
	var list []Function
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if t[name] > 0 {
			list = append(list, Function{name, a.share(t[name])})
		}
	}
	slices.SortStableFunc(list, func(x, y Function) int { return hotterFirst(x.Share, y.Share) })
	return list
}

// plumbing matches the functions that only start a goroutine's real work.
var plumbing = regexp.MustCompile(`^(runtime|testing|sync)[./]|\.gowrap\d+$|/perfasm\.\(\*session\)|/evidence\.ProfileCase\.`)

// startFunction returns the outermost function of a sample's stack that is the
// program's own. It is "" for the collector, the scheduler and the profiler.
func startFunction(s *profile.Sample) string {
	for _, l := range slices.Backward(s.Location) {
		for _, line := range slices.Backward(l.Line) {
			if line.Function != nil && !plumbing.MatchString(line.Function.Name) {
				return line.Function.Name
			}
		}
	}
	return ""
}

// standIns matches functions that never run. The runtime names them in samples that it cannot place.
var standIns = regexp.MustCompile(`^runtime\._[A-Z]|^runtime/pprof\.lostProfileEvent$`)
