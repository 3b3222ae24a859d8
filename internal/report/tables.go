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
		if slices.ContainsFunc(c.Runs, func(m Measurement) bool { return m.Samples > 0 }) {
			family := tableOf(c.Name)
			if members[family] == nil {
				families = append(families, family)
			}
			members[family] = append(members[family], c)
		}
	}
	var d document.Document
	for _, family := range families {
		if labels := r.labelsOf(members[family]); len(labels) == 1 {
			d.Table(oneRunTable(r.about(labels[0]), family, members[family], labels[0]))
		} else {
			d.Table(sideBySideTable(family, members[family], labels))
		}
	}
	d.List(remarks.lines(abridge)...)
	return d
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

// labelsOf lists the runs that measured any of the cases.
func (r *Report) labelsOf(cases []Case) []string {
	var labels []string
	for _, run := range r.Runs {
		if slices.ContainsFunc(cases, func(c Case) bool { return c.In(run.Label).Samples > 0 }) {
			labels = append(labels, run.Label)
		}
	}
	return labels
}

// maxExtras bounds a table's columns of extra metrics; the JSON has them all.
const maxExtras = 12

func oneRunTable(prefix, family string, cases []Case, label string) document.Table {
	var extras []string
	for _, c := range cases {
		m := c.In(label)
		for _, unit := range m.Units {
			if unit != results.TimeUnit && m.Metrics[unit].Value != 0 && len(extras) < maxExtras && !slices.Contains(extras, unit) {
				extras = append(extras, unit)
			}
		}
	}
	slices.Sort(extras)
	t := document.NewTable(prefix+tableTitle(family), append([]string{results.TimeUnit, "95% interval", "slowest", "n"}, extras...)...)
	for _, c := range cases {
		m := c.In(label)
		if m.Samples == 0 {
			continue
		}
		time := m.Metrics[results.TimeUnit]
		row := []string{strings.TrimPrefix(c.Name, family) + m.mark(), number(time.Value), interval(time), number(m.Slowest), fmt.Sprint(m.Samples)}
		for _, unit := range extras {
			if e, ok := m.Metrics[unit]; ok {
				row = append(row, count(e.Value))
			} else {
				row = append(row, absent)
			}
		}
		t.Add(row...)
	}
	return t
}

func (m Measurement) mark() string {
	if m.Disturbed != "" {
		return " (disturbed)"
	}
	return ""
}

func sideBySideTable(family string, cases []Case, labels []string) document.Table {
	t := document.NewTable(tableTitle(family)+", ns/op (95%)", labels...)
	for _, c := range cases {
		row := []string{strings.TrimPrefix(c.Name, family)}
		for _, label := range labels {
			if m := c.In(label); m.Samples > 0 {
				time := m.Metrics[results.TimeUnit]
				row = append(row, bracketed(number(time.Value), time)+m.mark())
			} else {
				row = append(row, absent)
			}
		}
		t.Add(row...)
	}
	return t
}

// PartsTable lays out the experiment's cost in parts.
func (r *Report) PartsTable(e Experiment) document.Document {
	t := document.NewTable("The cost in parts", results.TimeUnit, "95% interval")
	for _, p := range e.Parts {
		t.Add(r.about(p.Run)+p.Label, number(p.Nanos.Value), interval(p.Nanos))
	}
	var d document.Document
	d.Table(t)
	return d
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
		d.Paragraphf("Times are ns/op, each with its shape (×) against the best of its column. Compare shapes across machines, not times.")
	}
	shares := document.NewTable("The fence of", "Samples after it")
	for _, s := range l.Shares {
		shares.Add(s.After, fmt.Sprintf("%.2f%%", s.Percent))
	}
	d.Table(shares)
	return d
}

func (r *Report) scoresTable(l *Listing) document.Table {
	titles := []string{"Java " + l.Scores[0].Unit, "Java"}
	for _, c := range l.Go {
		titles = append(titles, r.about(c.Run)+"Go: "+c.Label)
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
	return number(p.Nanos) + "  " + times(p.Shape)
}
