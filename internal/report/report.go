// Package report turns runs and experiments into one model, and that into documents.
// The model's JSON is the output of --format json, so its field names are released.
package report

import (
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// A Report is the account of one or more runs.
type Report struct {
	Version     int          `json:"version"`
	Runs        []Run        `json:"runs"`
	Warnings    []string     `json:"warnings,omitempty"` // about the runs taken together
	Experiments []Experiment `json:"experiments,omitempty"`
	Other       []Case       `json:"other,omitempty"` // cases of no experiment
	GoAndJava   []JavaMatch  `json:"go_and_java,omitempty"`

	timings map[string]lab.Timing // of the experiments' cases
	element bool                  // whether this is a view whose samples are for one element
}

// A Run says where samples come from. Everything else refers to it by its label.
type Run struct {
	Label    string         `json:"label"`
	Name     string         `json:"name"` // what readers call it: its CPU, where that tells it from the others
	Java     bool           `json:"java,omitempty"`
	Facts    []results.Fact `json:"facts"`
	Release  string         `json:"release,omitempty"` // of fencebench
	Caches   []int          `json:"-"`
	Warnings []string       `json:"warnings,omitempty"`

	gists  []string // of its warnings and failures
	source *results.Run
}

// An Experiment is what the runs say about one lesson.
type Experiment struct {
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Findings []Finding `json:"findings"`
	Parts    []Part    `json:"parts,omitempty"`
	Cases    []Case    `json:"cases"`
	Listing  *Listing  `json:"listing,omitempty"`

	Number     int            `json:"-"` // in teaching order, from 1
	Definition lab.Experiment `json:"-"`
}

// Build summarises the runs. It leaves out the experiments that no run mentions.
func Build(experiments []lab.Experiment, runs []*results.Run) *Report {
	relabel(runs)
	r := &Report{Version: 1, Warnings: hostWarnings(runs), GoAndJava: matchJava(runs), timings: map[string]lab.Timing{}}
	for _, run := range runs {
		warnings, gists := runWarnings(run)
		r.Runs = append(r.Runs, Run{
			Label: run.Label, Java: run.Java(), Facts: run.Facts, Release: run.Note(results.Version, ""),
			Caches: run.Caches(), Warnings: warnings, gists: gists, source: run,
		})
	}
	nameMachines(r.Runs)
	unclaimed := caseNames(runs)
	for i, e := range experiments {
		for _, c := range e.Cases {
			r.timings[c.Name] = c.Timing
		}
		var own []string
		own, unclaimed = claim(e, unclaimed)
		if len(own) == 0 {
			continue
		}
		involved := slices.DeleteFunc(slices.Clone(runs), func(run *results.Run) bool {
			return !slices.ContainsFunc(own, func(name string) bool { return measure(run, name) != nil })
		})
		r.Experiments = append(r.Experiments, Experiment{
			Name: e.Name, Title: e.Title, Number: i + 1, Definition: e, Cases: summarise(own, involved),
			Findings: findings(e, goRuns(involved)), Parts: parts(e.Parts, goRuns(involved)),
			Listing: listing(e.Java, goRuns(involved)),
		})
	}
	r.Other = summarise(unclaimed, runs)
	return r
}

func goRuns(runs []*results.Run) []*results.Run {
	return slices.DeleteFunc(slices.Clone(runs), (*results.Run).Java)
}

// relabel numbers repeated labels, as when one file is named twice.
func relabel(runs []*results.Run) {
	taken := map[string]bool{}
	for _, run := range runs {
		for n, base := 2, run.Label; taken[run.Label]; n++ {
			run.Label = fmt.Sprintf("%s (%d)", base, n)
		}
		taken[run.Label] = true
	}
}

// caseNames lists every case that a run measured, skipped or failed.
func caseNames(runs []*results.Run) []string {
	var names []string
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, run := range runs {
		for _, s := range run.Series {
			add(s.Name)
		}
		for _, n := range run.Notes {
			add(n.Case)
		}
	}
	return names
}

// claim splits names into the experiment's own, in its order, and the rest.
func claim(e lab.Experiment, names []string) (own, rest []string) {
	position := map[string]int{}
	for i, c := range e.Cases {
		position[c.Name] = i + 1
	}
	for _, name := range names {
		if position[name] > 0 {
			own = append(own, name)
		} else {
			rest = append(rest, name)
		}
	}
	slices.SortFunc(own, func(a, b string) int { return position[a] - position[b] })
	return own, rest
}
