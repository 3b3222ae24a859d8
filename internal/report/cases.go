package report

import (
	"slices"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// A Case is one benchmark in each run that mentions it.
type Case struct {
	Name string        `json:"name"`
	Runs []Measurement `json:"runs"`
}

// A Measurement is one case in one run.
type Measurement struct {
	Run     string `json:"run"`
	Samples int    `json:"samples"`
	// Metrics holds the median of each unit; Units gives their order.
	Metrics   map[string]results.Estimate `json:"metrics,omitempty"`
	Units     []string                    `json:"-"`
	Slowest   float64                     `json:"slowest_ns_per_op,omitempty"`
	Skipped   string                      `json:"skipped,omitempty"`
	Failed    string                      `json:"failed,omitempty"`
	Disturbed string                      `json:"disturbed,omitempty"`
}

// In returns the case's measurement in the labelled run, or one without samples.
func (c Case) In(run string) Measurement {
	if i := slices.IndexFunc(c.Runs, func(m Measurement) bool { return m.Run == run }); i >= 0 {
		return c.Runs[i]
	}
	return Measurement{Run: run}
}

// measure returns nil if the run does not mention the case.
func measure(run *results.Run, name string) *Measurement {
	m := &Measurement{
		Run: run.Label, Skipped: run.Note(results.Skipped, name),
		Failed: run.Note(results.Failed, name), Disturbed: run.Note(results.Disturbed, name),
	}
	series := run.Case(name)
	if series == nil {
		if m.Skipped == "" && m.Failed == "" {
			return nil
		}
		return m
	}
	m.Units, m.Metrics = series.Units, map[string]results.Estimate{}
	for unit, values := range series.Values {
		m.Metrics[unit], m.Samples = results.Median(values), max(m.Samples, len(values))
	}
	if times := run.Times(name); times != nil {
		m.Slowest = slices.Max(times)
	}
	return m
}

func summarise(names []string, runs []*results.Run) []Case {
	var cases []Case
	for _, name := range names {
		c := Case{Name: name}
		for _, run := range runs {
			if m := measure(run, name); m != nil {
				c.Runs = append(c.Runs, *m)
			}
		}
		if c.Runs != nil {
			cases = append(cases, c)
		}
	}
	return cases
}

// A Part is one share of a cost in one run.
type Part struct {
	Label string           `json:"label"`
	Run   string           `json:"run"`
	Nanos results.Estimate `json:"ns_per_op"`
	// Cost is in Unit, the most exact one that all the parts have.
	Cost results.Estimate `json:"cost"`
	Unit string           `json:"unit"`

	cases []string
}

func parts(definitions []lab.Part, runs []*results.Run) []Part {
	var out []Part
	for _, run := range runs {
		measured := slices.DeleteFunc(slices.Clone(definitions), func(p lab.Part) bool { return missing(casesOf(p), results.TimeUnit, run) != "" })
		unit := run.CostUnit(casesOf(measured...)...)
		for _, p := range measured {
			out = append(out, Part{p.Label, run.Label, run.Compare(casesOf(p), results.TimeUnit, share), run.Compare(casesOf(p), unit, share), unit, casesOf(p)})
		}
	}
	return out
}

func casesOf(parts ...lab.Part) (names []string) {
	for _, p := range parts {
		if names = append(names, p.Case); p.Minus != "" {
			names = append(names, p.Minus)
		}
	}
	return names
}

func share(samples [][]float64, paired bool) results.Estimate {
	if len(samples) == 1 {
		return results.Median(samples[0])
	}
	return results.Difference(samples[0], samples[1], paired)
}
