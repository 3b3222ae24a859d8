package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
)

// A case is noisy if its interval is wider than this share of its median,
// and a run is noisy if a third of its cases are.
const noisyWidth = 0.25

func runWarnings(run *results.Run) []string {
	var warnings []string
	disturbed, few, noisy := 0, 0, 0
	for _, s := range run.Series {
		if run.Note(results.Disturbed, s.Name) != "" {
			disturbed++
		}
		if m := results.Median(s.Values[results.TimeUnit]); m.Interval == nil {
			few++
		} else if m.Interval.High-m.Interval.Low > noisyWidth*m.Value {
			noisy++
		}
	}
	of := func(n int) string { return fmt.Sprintf("%d of %d cases", n, len(run.Series)) }
	if disturbed > 0 {
		warnings = append(warnings, of(disturbed)+" waited for a CPU, so claims about them "+
			"are inconclusive. Stop other programs and measure again.")
	}
	if 3*noisy > len(run.Series) {
		warnings = append(warnings, fmt.Sprintf("The run is noisy: %s have an interval wider than %.0f%% of their median. "+
			"Stop other programs, or measure more rounds.", of(noisy), 100*noisyWidth))
	}
	if few > 0 {
		remedy := "a verdict. Use `--rounds` or `go test -count` of %d or more."
		if run.Java() {
			remedy = "a comparison. Run JMH with %d or more iterations, and save its log or JSON."
		}
		warnings = append(warnings, fmt.Sprintf("%s have too few samples for an interval or "+remedy, of(few), results.MinSamples))
	}
	if !run.Java() && !run.Interleaved() {
		warnings = append(warnings, "These samples were not interleaved, so drift of the machine can pass for an effect. "+
			"`fencebench run` measures in shuffled rounds.")
	}
	for _, n := range run.Notes {
		if n.Kind == results.Warning {
			warnings = append(warnings, n.Text)
		}
	}
	return warnings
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
		} else if !slices.Contains(brands, brand) {
			brands = append(brands, brand)
		}
		if model := run.Fact(results.KeyCPUModel); model != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	if len(brands) == 1 {
		brands = models // a hypervisor gives several generations one name
	}
	var warnings []string
	if len(brands) > 1 {
		warnings = append(warnings, "These runs come from different CPUs ("+strings.Join(brands, "; ")+
			"). Compare their ratios and shapes, not their times.")
	}
	if len(unknown) > 0 {
		warnings = append(warnings, "The CPU is unknown for "+strings.Join(unknown, ", ")+
			". Times and ratios across files mean something only if one machine measured them all.")
	}
	return warnings
}
