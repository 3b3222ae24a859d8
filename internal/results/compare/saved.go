package compare

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
)

// Two files with the same value under keyPairing hold the two sides of the same pairs, in order.
const (
	keyPairing = "pairing"
	keyLayouts = "layouts"
)

// WriteHeader starts a package's part of one side's file. The id marks the files of both sides as paired.
func WriteHeader(w io.Writer, facts []results.Fact, id string, layouts int) error {
	return results.WriteHeader(w, append(slices.Clip(facts),
		results.Fact{Key: results.KeyOrder, Value: results.Interleaved},
		results.Fact{Key: keyPairing, Value: id},
		results.Fact{Key: keyLayouts, Value: strconv.Itoa(layouts)}))
}

// A saved is one benchmark of one file.
type saved struct {
	run    *results.Run
	series string
	values map[string][]float64
}

// Saved compares the selected benchmarks of two files.
func Saved(r *Report, files [2][]*results.Run, selected func(name string) bool) error {
	var sides [2]map[Name]saved
	var order [2][]Name
	naming := namingOf(files)
	for i, runs := range files {
		sides[i] = map[Name]saved{}
		for _, run := range runs {
			r.addNotes(run, Sides[i], naming, selected)
			for _, s := range run.Series {
				name := naming.of(run, s.Name)
				if other, twice := sides[i][name]; twice {
					return fmt.Errorf("%s is in both %s and %s; keep one configuration in each file, for example with benchfilter", name.Benchmark, other.run.Label, run.Label)
				}
				if selected("Benchmark" + s.Name) {
					sides[i][name], order[i] = saved{run, s.Name, s.Values}, append(order[i], name)
				}
			}
		}
	}
	common := r.Match(order)
	for _, name := range common {
		r.addSaved(name, sides[0][name], sides[1][name], len(common))
	}
	return nil
}

// Match returns the names that both sides have. It lists the others, unless a problem accounts for them.
func (r *Report) Match(names [2][]Name) (common []Name) {
	problems := slices.Concat(r.Failures, r.Skipped)
	count := map[Name]int{}
	for _, name := range slices.Concat(names[0], names[1]) {
		count[name]++
	}
	for i, only := range []*[]Name{&r.OnlyBefore, &r.OnlyAfter} {
		for _, name := range names[i] {
			switch {
			case count[name] == 2 && Sides[i] == After:
				common = append(common, name)
			case count[name] == 1 && !slices.ContainsFunc(problems, func(p Problem) bool { return p.covers(name) }):
				*only = append(*only, name)
			}
		}
	}
	return common
}

// A naming tells benchmarks apart by package or GOMAXPROCS only if a file has several.
// So a module that changed its path, or a machine with more CPUs, still finds its match.
type naming struct{ byPackage, byProcs bool }

func namingOf(files [2][]*results.Run) naming {
	varies := func(key string) bool {
		return slices.ContainsFunc(files[:], func(runs []*results.Run) bool {
			values := map[string]bool{}
			for _, run := range runs {
				if len(run.Series) > 0 || key == results.KeyPackage && run.Fact(keyPairing) != "" {
					values[run.Fact(key)] = true
				}
			}
			return len(values) > 1
		})
	}
	return naming{varies(results.KeyPackage), varies(results.KeyGOMAXPROCS)}
}

func (n naming) of(run *results.Run, series string) Name {
	name := Name{Benchmark: "Benchmark" + series}
	if n.byPackage {
		name.Package = run.Fact(results.KeyPackage)
	}
	if procs := run.Fact(results.KeyGOMAXPROCS); n.byProcs && procs != "1" {
		name.Benchmark += "-" + procs
	}
	return name
}

func (r *Report) addNotes(run *results.Run, side Side, n naming, selected func(string) bool) {
	for _, note := range run.Notes {
		problem := Problem{Name: n.of(run, note.Case), Side: side, Reason: note.Text}
		if note.Case == "" {
			problem.Benchmark = ""
		}
		switch {
		case note.Kind == results.Warning && strings.Contains(note.Text, results.EndedEarly):
			r.Failures = append(r.Failures, problem)
		case note.Kind == results.Warning:
			r.warnf("%s: %s", run.Label, note.Text)
		case note.Case != "" && !selected("Benchmark"+note.Case):
		case note.Kind == results.Unchanged:
			r.Comparisons = append(r.Comparisons, Unchanged(problem.Name))
		case note.Kind == results.Disturbed:
			r.warnf("%s: Benchmark%s waited for a CPU, so its verdict may be wrong.", run.Label, note.Case)
		case note.Kind == results.Failed:
			r.Failures = append(r.Failures, problem)
		case note.Kind == results.Skipped:
			r.Skipped = append(r.Skipped, problem)
		}
	}
}

func (r *Report) warnf(format string, args ...any) {
	if w := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, w) {
		r.Warnings = append(r.Warnings, w)
	}
}

func (r *Report) addSaved(name Name, before, after saved, benchmarks int) {
	r.warnOfHosts(before.run, after.run)
	if min(len(before.values[results.TimeUnit]), len(after.values[results.TimeUnit])) == 0 {
		r.Skipped = append(r.Skipped, Problem{Name: name, Side: After, Reason: "one of the files has no time for it"})
		return
	}
	if pairs, ok := pairUp(name, before, after); ok {
		if len(before.values[results.TimeUnit]) != len(after.values[results.TimeUnit]) {
			r.warnf("One of the files was cut off within %s, so only its whole pairs count.", name.Benchmark)
		}
		r.Comparisons = append(r.Comparisons, pairs.Compare(benchmarks)...)
		return
	}
	r.warnf("The two sides were not interleaved, so drift of the machine can pass for a change. " +
		"Give `fencebench compare` the two test binaries, or --base, and it measures them in alternating turns.")
	alpha := falseAlarms / float64(benchmarks)
	unit := costUnit(before, after)
	b, a := before.values[unit], after.values[unit]
	shift := func(alpha float64) results.Estimate { return results.UnpairedShift(logs(b), logs(a), alpha) }
	c := describe(name, unit, b, a).withLogRatio(among(benchmarks, falseAlarms, shift))
	if c.Ratio.Interval == nil {
		r.warnf("An interval needs %d samples on each side. Use `go test -count 10`.", results.MinShiftSamples)
	}
	r.Comparisons = append(r.Comparisons, c)
	for _, unit := range append(slices.Clone(allocationUnits), ownUnits(after.values)...) {
		if b, a := before.values[unit], after.values[unit]; isUsed(b, a) {
			r.Comparisons = append(r.Comparisons, describe(name, unit, b, a).withDifference(results.UnpairedShift(b, a, alpha)))
		}
	}
}

func costUnit(before, after saved) string {
	for _, unit := range []string{results.CyclesUnit, results.SharedCyclesUnit} {
		if b, a := before.values[unit], after.values[unit]; min(len(b), len(a)) >= results.MinShiftSamples && min(slices.Min(b), slices.Min(a)) > 0 {
			return unit
		}
	}
	return results.TimeUnit
}

func logs(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Log(v)
	}
	return out
}

// pairUp recovers saved pairs. A unit that some runs lack is left out, as its place among them is lost.
// But allocations may have pairs of their own.
func pairUp(name Name, before, after saved) (Pairs, bool) {
	n := min(len(before.values[results.TimeUnit]), len(after.values[results.TimeUnit]))
	layouts, _ := strconv.Atoi(before.run.Fact(keyLayouts))
	if id := before.run.Fact(keyPairing); id == "" || id != after.run.Fact(keyPairing) || layouts < 1 {
		return Pairs{}, false
	}
	p := Pairs{Name: name, Layouts: min(layouts, n+1), All: make([]Pair, n), Brief: after.run.Note(results.Brief, after.series) != ""}
	for side, s := range []saved{before, after} {
		for i := range p.All {
			p.All[i][side] = map[string]float64{}
			for unit, values := range s.values {
				if len(values) == len(s.values[results.TimeUnit]) || OfAllocations(unit) && i < len(values) {
					p.All[i][side][unit] = values[i]
				}
			}
		}
	}
	p.Allocations = p.All
	return p, true
}

func (r *Report) warnOfHosts(before, after *results.Run) {
	cpu := func(run *results.Run) string { return cmp.Or(run.Fact(results.KeyCPU), results.Unknown) }
	differs := func(key string) bool {
		return before.Fact(key) != "" && after.Fact(key) != "" && before.Fact(key) != after.Fact(key)
	}
	const consequence = "so a ratio compares the machines too."
	switch {
	case cpu(before) == results.Unknown || cpu(after) == results.Unknown:
		r.warnf("A file does not name its CPU. The ratios mean something only if one machine measured both sides.")
	case differs(results.KeyCPU):
		r.warnf("The two sides ran on different CPUs (%s; %s), %s", cpu(before), cpu(after), consequence)
	case differs(results.KeyCPUModel): // a hypervisor gives several generations one name
		r.warnf("The two sides ran on different CPUs (%s; %s), %s", before.Fact(results.KeyCPUModel), after.Fact(results.KeyCPUModel), consequence)
	}
	if differs(results.KeyGOMAXPROCS) {
		r.warnf("GOMAXPROCS was %s before and %s after, %s", before.Fact(results.KeyGOMAXPROCS), after.Fact(results.KeyGOMAXPROCS), consequence)
	}
}
