package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// CaseTables lays out a table for each family of cases, then what was skipped or failed and why.
func (r *Report) CaseTables(cases []Case) document.Document {
	var families []string
	members := map[string][]Case{}
	var remarks grouped
	for _, c := range cases {
		for _, m := range c.Runs {
			if m.Skipped != "" {
				remarks.add(r.about(m.Run)+"Skipped: "+m.Skipped, c.Name)
			}
			if m.Failed != "" {
				remarks.add(r.about(m.Run)+"Failed: "+m.Failed, c.Name)
			}
		}
		if c.measured() {
			family := tableOf(c.Name)
			if members[family] == nil {
				families = append(families, family)
			}
			members[family] = append(members[family], c)
		}
	}
	var d document.Document
	for _, family := range families {
		var names []string
		var rows []lab.Bar
		for _, c := range members[family] {
			names, rows = append(names, c.Name), append(rows, lab.Bar{Label: strings.TrimPrefix(c.Name, family), Cases: []string{c.Name}})
		}
		unit, why := r.costUnit(names)
		if _, ours := r.timings[names[0]]; ours && why != "" {
			remarks.add(why, tableTitle(family))
		}
		if runs := r.runsOf(names); len(runs) == 1 {
			d.Table(oneRunTable(r.about(runs[0].Label), family, unit, members[family], runs[0]))
		} else {
			d.Table(r.costTable(tableTitle(family), unit, rows))
		}
	}
	d.List(remarks.lines(abridge)...)
	return d
}

func (c Case) measured() bool {
	return slices.ContainsFunc(c.Runs, func(m Measurement) bool { return m.Samples > 0 })
}

// tableOf returns the family, or the class of a Java benchmark. Names of one part share a table.
func tableOf(name string) string {
	if i := strings.LastIndexByte(lab.Family(name), '.'); i >= 0 {
		return name[:i+1]
	}
	return name[:strings.IndexByte(name, '/')+1]
}

func tableTitle(family string) string { return cmp.Or(strings.TrimRight(family, "./"), "Benchmark") }

func abridge(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// maxExtras bounds a table's columns of extra metrics; the JSON has them all.
const maxExtras = 12

func oneRunTable(prefix, family, costUnit string, cases []Case, run Run) document.Table {
	units := slices.Compact([]string{costUnit, results.TimeUnit})
	var extras []string
	for _, c := range cases {
		m := c.In(run.Label)
		for _, unit := range m.Units {
			telling := m.Metrics[unit].Value != 0 || run.source.Times(c.Name) == nil
			if !slices.Contains(units, unit) && telling && len(extras) < maxExtras && !slices.Contains(extras, unit) {
				extras = append(extras, unit)
			}
		}
	}
	slices.Sort(extras)
	t := document.NewTable(prefix+tableTitle(family), slices.Concat(units[:1], []string{"95% interval"}, units[1:], []string{"slowest ns", "n"}, extras)...)
	for _, c := range cases {
		m := c.In(run.Label)
		if m.Samples == 0 {
			continue
		}
		cell := func(unit string, format func(float64) string) string {
			if e, ok := m.Metrics[unit]; ok {
				return format(e.Value)
			}
			return absent
		}
		row := []string{strings.TrimPrefix(c.Name, family) + aside(doubtOf(run.source, costUnit, c.Name)), cell(costUnit, number), interval(m.Metrics[costUnit])}
		if countsCycles(costUnit) {
			row = append(row, cell(results.TimeUnit, number))
		}
		row = append(row, cell(results.TimeUnit, func(float64) string { return number(m.Slowest) }), fmt.Sprint(m.Samples))
		for _, unit := range extras {
			row = append(row, cell(unit, count))
		}
		t.Add(row...)
	}
	return t
}

// ListingTables lays out the published Java figures, with their credit, beside Go's.
func (r *Report) ListingTables(e Experiment) document.Document {
	var d document.Document
	l := e.Listing
	if l == nil {
		return d
	}
	d.Paragraphf("Published Java run, from another machine: %s. %s. Source: %s.", l.Title, l.Machine, l.Source)
	if len(l.Scores) > 0 {
		d.Table(r.scoresTable(l))
		d.Paragraphf("Each cost is followed by its shape (×), which is the cost against the best of its column. Java ran on another machine, so compare shapes, not times.")
	}
	shares := document.NewTable("The fence of", "Samples after it")
	for _, s := range l.Shares {
		shares.Add(s.After, fmt.Sprintf("%.2f%%", s.Percent))
	}
	d.Table(shares)
	return d
}

func (r *Report) scoresTable(l *Listing) document.Table {
	titles := []string{"Java's score, " + l.Scores[0].Unit, "Java, " + results.TimeUnit}
	for _, c := range l.Go {
		titles = append(titles, r.about(c.Run)+"Go: "+c.Label+", "+c.Unit)
	}
	t := document.NewTable("Listing's row", titles...)
	for i, s := range l.Scores {
		row := []string{s.Row, fmt.Sprintf("%.3f ± %.3f", s.Score, s.Error), s.cell()}
		for _, c := range l.Go {
			row = append(row, c.Points[i].cell())
		}
		t.Add(row...)
	}
	return t
}

func (p Point) cell() string {
	if p.Nanos == 0 {
		return absent
	}
	return p.cost.Short() + "  " + times(p.Shape)
}
