package report

import (
	"fmt"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
)

// A case is noisy if its interval is wider than this share of its median,
// and a run is noisy if a third of its cases are.
const noisyWidth = 0.25

// runWarnings also gives the gist of each warning, in words that other runs can share.
func runWarnings(run *results.Run) (warnings, gists []string) {
	warn := func(gist, text string) { warnings, gists = append(warnings, text), include(gists, gist) }
	heldUp, few, noisy, shared := 0, 0, 0, 0
	for _, s := range run.Series {
		unit := run.CostUnit(s.Name)
		if unit != results.CyclesUnit && s.Values[results.SharedCyclesUnit] != nil {
			shared++
		}
		if disturbed(run, unit, s.Name) {
			heldUp++
		}
		if s.Values[unit] == nil {
			unit = s.Units[0]
		}
		if m := results.Median(s.Values[unit]); m.Interval == nil {
			few++
		} else if m.Interval.High-m.Interval.Low > noisyWidth*m.Value {
			noisy++
		}
	}
	of := func(n int) string { return fmt.Sprintf("%d of %d cases", n, len(run.Series)) }
	if planned := run.Note(results.Planned, ""); planned != "" && run.Note(results.Finished, "") == "" {
		warn("Cut short", "This run was cut short before the end of its "+planned+": it was killed, or is still going.")
	}
	if shared > 0 {
		warn("Some cases never had a free core", of(shared)+" have too few exact cycle counts, because another program or guest kept using "+
			"the core's other hardware thread. They are given in shared cycles or in time, which include that load. "+
			"Stop other programs, or wait longer for a free core with a greater `--benchtime`.")
	}
	if heldUp > 0 {
		warn("Other work held up some cases", of(heldUp)+" waited for a CPU, so claims about them "+
			"are inconclusive. Stop other programs and measure again.")
	}
	if 3*noisy > len(run.Series) {
		warn("Noisy", fmt.Sprintf("The run is noisy: %s have an interval wider than %.0f%% of their median. "+
			"Stop other programs, or measure more rounds.", of(noisy), 100*noisyWidth))
	}
	if few > 0 {
		remedy := "a verdict. Use `--rounds` or `go test -count` of %d or more."
		if run.Java() {
			remedy = "a comparison. Run JMH with %d or more iterations, and save its log or JSON."
		}
		warn("Too few samples", fmt.Sprintf("%s have too few samples for an interval or "+remedy, of(few), results.MinSamples))
	}
	if !run.Java() && !run.Interleaved() {
		warn("Not interleaved", "These samples were not interleaved, so drift of the machine can pass for an effect. "+
			"`fencebench compare` measures two versions of your code in alternating turns, and `fencebench run` does so for the suite.")
	}
	for _, n := range run.Notes {
		switch n.Kind {
		case results.Warning:
			gist, _, _ := strings.Cut(n.Text, ". ")
			warn(gist, n.Text)
		case results.Failed:
			gists = include(gists, "Cases failed")
		}
	}
	return warnings, gists
}

// hostWarnings says when runs may come from different machines.
func hostWarnings(runs []*results.Run) []string {
	if len(runs) < 2 {
		return nil
	}
	var unknown, brands, models []string
	for _, run := range runs {
		if brand := run.Fact(results.KeyCPU); brand == "" || brand == results.Unknown {
			unknown = append(unknown, run.Label)
		} else {
			brands = include(brands, brand)
		}
		if model := run.Fact(results.KeyCPUModel); model != "" {
			models = include(models, model)
		}
	}
	if len(brands) == 1 {
		brands = models // a hypervisor gives several generations one name
	}
	var warnings []string
	if len(brands) > 1 {
		warnings = append(warnings, "These runs come from different CPUs ("+strings.Join(brands, "; ")+
			"). A difference in their times may be the machines' and not the code's.")
	}
	if len(unknown) > 0 {
		warnings = append(warnings, "The CPU is unknown for "+strings.Join(unknown, ", ")+
			". Times and ratios across files mean something only if one machine measured them all.")
	}
	return warnings
}
