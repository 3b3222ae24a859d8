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
