package main

import (
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

func table(done map[cell][]trial) string {
	t := document.NewTable("Planted change", "Loop", "Tool", "Alarms", "Ratios read", "Median time")
	t.Columns[1].Numeric, t.Columns[2].Numeric = false, false
	for _, p := range plants {
		title := p.title
		for _, benchmark := range p.benchmarks {
			for _, tool := range tools {
				trials := slices.DeleteFunc(slices.Clone(done[cell{p.percent, benchmark}]), func(t trial) bool { return t.Tools[tool.name].Seconds == 0 })
				if len(trials) > 0 {
					t.Add(slices.Concat([]string{title, benchmark, tool.name}, figures(trials, tool.name))...)
					title = ""
				}
			}
		}
	}
	var d document.Document
	d.Table(t)
	return d.Markdown()
}

func figures(trials []trial, tool string) []string {
	alarms := 0
	var ratios, seconds []float64
	for _, t := range trials {
		o := t.Tools[tool]
		if ratios, seconds = append(ratios, o.Ratio), append(seconds, o.Seconds); o.Alarm {
			alarms++
		}
	}
	return []string{fmt.Sprintf("%d of %d", alarms, len(trials)),
		fmt.Sprintf("%.3f–%.3f", slices.Min(ratios), slices.Max(ratios)), fmt.Sprintf("%.1f s", results.Median(seconds).Value)}
}
