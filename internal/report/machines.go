package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
)

var brandNoise = regexp.MustCompile(`\((R|TM)\)| CPU\b| @ .*| \d+-Core\b| Processor\b`)

// CPU returns the name of the run's CPU without trademarks and clock rate, or "" if it is unknown.
func (r Run) CPU() string {
	brand := r.source.Fact(results.KeyCPU)
	if brand == results.Unknown {
		return ""
	}
	return strings.Join(strings.Fields(brandNoise.ReplaceAllString(brand, "")), " ")
}

// nameMachines calls each run by its CPU, with as much more as tells it from the others.
// Several runs from one kind of CPU keep their labels.
func nameMachines(runs []Run) {
	uses, kinds := map[string]int{}, map[string]bool{}
	withModel := func(r Run) string { return strings.TrimSpace(r.CPU() + " " + r.source.Fact(results.KeyCPUModel)) }
	for _, r := range runs {
		if r.CPU() != "" {
			kinds[withModel(r)] = true
			for _, name := range slices.Compact([]string{r.CPU(), withModel(r)}) {
				uses[name]++
			}
		}
	}
	for i, r := range runs {
		switch {
		case r.CPU() == "" || len(runs) > 1 && len(kinds) == 1:
			runs[i].Name = r.Label
		case uses[r.CPU()] == 1:
			runs[i].Name = r.CPU()
		case uses[withModel(r)] == 1:
			runs[i].Name = withModel(r)
		default:
			runs[i].Name = r.CPU() + ", " + r.Label
		}
	}
}

// Machines names the CPUs of all the runs, each once.
func (r *Report) Machines() string {
	var names []string
	for _, run := range r.Runs {
		name := run.Name
		if name == run.Label {
			name = cmp.Or(run.CPU(), "an unnamed CPU")
		}
		names = include(names, name)
	}
	return strings.Join(names, " and ")
}

// Name returns what readers call the labelled run.
func (r *Report) Name(label string) string { return r.run(label).Name }

func (r *Report) run(label string) Run {
	return r.Runs[slices.IndexFunc(r.Runs, func(run Run) bool { return run.Label == label })]
}

// about begins a remark on one run, where there are several.
func (r *Report) about(label string) string {
	if len(r.Runs) == 1 {
		return ""
	}
	return r.Name(label) + ": "
}

// measured returns those of the cases that the run has samples of.
func (r Run) measured(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.source.Case(name) == nil })
}

// runsOf lists the runs that measured any of the cases.
func (r *Report) runsOf(names []string) []Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return len(run.measured(names)) == 0 })
}

// Readable returns a fact's value as a person would write it.
func Readable(f results.Fact) string {
	var levels []string
	for i, size := range results.CacheSizes(f.Value) {
		levels = append(levels, fmt.Sprintf("L%d %d KiB", i+1, size>>10))
	}
	if f.Key != results.KeyCaches || levels == nil {
		return f.Value
	}
	return strings.Join(levels, ", ")
}
