package main

import (
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

// table has a column of alarms for each set of conditions.
func table(done map[cell][]trial) string {
	var columns []string
	for _, trials := range done {
		for _, t := range trials {
			columns = append(columns, t.Conditions)
		}
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	t := document.NewTable("Planted change", slices.Concat([]string{"Loop", "Tool"}, columns, []string{"Ratios read", "Median time"})...)
	t.Columns[1].Numeric, t.Columns[2].Numeric = false, false
	for _, p := range plants {
		title := p.title
		for _, benchmark := range p.benchmarks {
			for _, tool := range tools {
				if trials := done[cell{p.percent, benchmark}]; trials != nil {
					t.Add(slices.Concat([]string{title, benchmark, tool.name}, figures(trials, tool.name, columns))...)
					title = ""
				}
			}
		}
	}
	var d document.Document
	d.Table(t)
	return d.Markdown()
}

func figures(trials []trial, tool string, columns []string) (row []string) {
	alarms, counts := map[string]int{}, map[string]int{}
	var ratios, seconds []float64
	for _, t := range trials {
		o := t.Tools[tool]
		ratios, seconds = append(ratios, o.Ratio), append(seconds, o.Seconds)
		if counts[t.Conditions]++; o.Alarm {
			alarms[t.Conditions]++
		}
	}
	for _, c := range columns {
		row = append(row, fmt.Sprintf("%d of %d", alarms[c], counts[c]))
	}
	return append(row, fmt.Sprintf("%.3f–%.3f", slices.Min(ratios), slices.Max(ratios)), fmt.Sprintf("%.1f s", results.Median(seconds).Value))
}
