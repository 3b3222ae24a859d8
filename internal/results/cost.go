package results

import "slices"

// The units of cost beside TimeUnit.
const (
	// CyclesUnit counts core cycles while no other thread shared the core.
	CyclesUnit = "cycles/op"
	// SharedCyclesUnit counts them on a core that was never free, so the figure includes a neighbour's load.
	SharedCyclesUnit = "shared-cycles/op"
)

// Values returns the case's samples in the unit, or nil if the run has none.
func (r *Run) Values(name, unit string) []float64 {
	if s := r.Case(name); s != nil {
		return s.Values[unit]
	}
	return nil
}

// CostUnit returns the most exact unit in which all the cases can be compared.
// That is cycles if each has them in all its samples, or in enough for an interval.
func (r *Run) CostUnit(names ...string) string {
	for _, unit := range []string{CyclesUnit, SharedCyclesUnit} {
		if !slices.ContainsFunc(names, func(name string) bool {
			return len(r.Values(name, unit)) < max(1, min(MinSamples, len(r.Times(name))))
		}) {
			return unit
		}
	}
	return TimeUnit
}

// Compare applies a statistic, such as a call of [Ratio], to the cases' samples in one unit.
// It pairs the samples as far as the run allows.
func (r *Run) Compare(names []string, unit string, statistic func(samples [][]float64, paired bool) Estimate) Estimate {
	samples, paired := make([][]float64, len(names)), r.Interleaved()
	for i, name := range names {
		samples[i] = r.Values(name, unit)
		// A case that lacks the unit in some rounds is out of step with the others.
		paired = paired && len(samples[i]) >= len(r.Times(name))
	}
	e := statistic(samples, paired)
	if paired && r.Fact(KeyRatios) != Paired {
		// Samples that shared a round but lay seconds apart give a better value by their medians.
		if e.Value = statistic(samples, false).Value; e.Interval != nil {
			e.Interval = &Interval{min(e.Interval.Low, e.Value), max(e.Interval.High, e.Value)}
		}
	}
	return e
}
