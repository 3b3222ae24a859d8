package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// Two figures within this share of each other read as the same.
const alike = 0.02

// Sides lays out the costs that the experiment's i-th finding compares.
func (r *Report) Sides(e Experiment, i int) (d document.Document) {
	c := e.Definition.Claims[i]
	r = r.perElement(e, c.PerElement)
	names := slices.Concat(c.Slow, c.Fast)
	if !slices.ContainsFunc(r.Runs, func(run Run) bool { return len(run.measured(names)) == len(names) }) {
		return d
	}
	unit, _ := r.costUnit(names)
	d.Table(r.costTable("Compared", cmp.Or(c.Unit, unit), sidesOf(c)))
	for _, j := range e.Findings[i].Runs {
		if slow, fast, apart := r.costsBehind(c, j); apart {
			d.Paragraphf("%sThe ratio, %s, is not %s ÷ %s. It is the median of each round's own ratio, "+
				"and these costs changed from round to round.", r.about(j.Run), j.Short(), number(slow.Value), number(fast.Value))
		}
	}
	return d
}

// sidesOf gives a row to each side of a claim that has two, and else to each case.
func sidesOf(c lab.Claim) (rows []lab.Bar) {
	labels := shortNames(slices.Concat(c.Slow, c.Fast))
	for n, side := range [][]string{c.Slow, c.Fast} {
		if hasTwoSides(c) {
			rows = append(rows, lab.Bar{Label: cmp.Or(c.Labels[n], meanLabel(labels[:len(side)])), Cases: side})
		} else {
			for j := range side {
				rows = append(rows, lab.Bar{Label: labels[j], Cases: side[j : j+1]})
			}
		}
		labels = labels[len(side):]
	}
	return rows
}

func hasTwoSides(c lab.Claim) bool { return c.Bound == lab.AtLeast || c.Bound == lab.AtMost }

// meanLabel names a mean by the parts that the names of its cases share.
func meanLabel(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, geometric mean of %d cases", strings.Join(sharedParts(names), "/"), len(names)), ", ")
}

// costsBehind returns the two costs of a judgement, or zeros, and whether their quotient reads as another figure than its ratio.
func (r *Report) costsBehind(c lab.Claim, j Judgement) (slow, fast Cost, apart bool) {
	if j.Ratio == nil || !hasTwoSides(c) {
		return slow, fast, false
	}
	slow, _ = costOf(r.run(j.Run).source, j.Unit, c.Slow...)
	fast, _ = costOf(r.run(j.Run).source, j.Unit, c.Fast...)
	return slow, fast, fast.Value > 0 && math.Abs(slow.Value/fast.Value/j.Ratio.Value-1) > alike
}

// against gives in words the two costs behind a judgement of the i-th finding, or "" if it does not have just two.
func (r *Report) against(e Experiment, i int, j Judgement) string {
	c := e.Definition.Claims[i]
	r = r.perElement(e, c.PerElement)
	slow, fast, apart := r.costsBehind(c, j)
	if fast.Value == 0 {
		return ""
	}
	text := fmt.Sprintf(": %s against %s %s", number(slow.Value), number(fast.Value), strings.TrimSuffix(r.unitName(j.Unit), "/op"))
	if slow.Nanos > 0 && fast.Nanos > 0 && !c.PerElement {
		text += fmt.Sprintf(", %s against %s ns", number(slow.Nanos), number(fast.Nanos))
	}
	if apart {
		text += " (medians; the ratio is taken round by round)"
	}
	return text + aside(cmp.Or(slow.Doubt, fast.Doubt))
}

// Dearer says which machine pays most for the slow side of the lesson's main claim, or is "" if fewer than two measured it.
func (r *Report) Dearer(e Experiment) string {
	if e.Main() < 0 || !hasTwoSides(e.Definition.Claims[e.Main()]) {
		return ""
	}
	c := e.Definition.Claims[e.Main()]
	r = r.perElement(e, c.PerElement)
	unit, _ := r.costUnit(slices.Concat(c.Slow, c.Fast))
	unit = cmp.Or(c.Unit, unit)
	cost := func(run Run, unit string) Cost { found, _ := costOf(run.source, unit, c.Slow...); return found }
	runs := slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Java || cost(run, unit).Value <= 0 })
	if len(runs) < 2 {
		return ""
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(cost(a, unit).Value, cost(b, unit).Value) })
	least, most := runs[0], runs[len(runs)-1]
	var over, under [][]float64
	for _, name := range c.Slow {
		over, under = append(over, most.source.Values(name, unit)), append(under, least.source.Values(name, unit))
	}
	ratio, high, low := results.Ratio(over, under, false), cost(most, unit), cost(least, unit)
	subject := sidesOf(c)[0].Label
	figures := fmt.Sprintf("%s against %s %s", number(high.Value), number(low.Value), r.unitName(unit))
	if ratio.Interval == nil || ratio.Interval.Low < 1+alike || disturbed(most.source, unit, c.Slow...) {
		return fmt.Sprintf("These runs do not show that %s or %s pays more for “%s”: %s.", most.Name, least.Name, subject, figures)
	}
	text := fmt.Sprintf("%s pays more than %s for “%s”: %s, or %s as much.", most.Name, least.Name, subject, figures, times(ratio.Value))
	if high.Nanos > 0 && low.Nanos > 0 {
		text += fmt.Sprintf(" In time, which includes the speed of the clock, it pays %s as much.", times(high.Nanos/low.Nanos))
	}
	return text
}
