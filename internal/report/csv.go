package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/results"
)

var csvTitles = []string{
	"run", "cpu", "cpu_model", "experiment", "case", "samples",
	"ns", "ns_low", "ns_high", "cycles", "cycles_low", "cycles_high", "shared_cycles", "shared_cycles_low", "shared_cycles_high",
	"other_metrics", "note",
}

// WriteCSV writes a row for each run and case.
func (r *Report) WriteCSV(w io.Writer) error {
	rows := [][]string{csvTitles}
	for _, e := range append(slices.Clone(r.Experiments), Experiment{Cases: r.Other}) {
		for _, c := range e.Cases {
			for _, m := range c.Runs {
				rows = append(rows, csvRow(r.run(m.Run), e.Name, c.Name, m))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func csvRow(run Run, experiment, name string, m Measurement) []string {
	figure := func(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }
	row := []string{inert(run.Label), inert(run.CPU()), inert(run.source.Fact(results.KeyCPUModel)), experiment, inert(name), strconv.Itoa(m.Samples)}
	for _, unit := range costUnits {
		cells := make([]string, 3)
		if e, ok := m.Metrics[unit]; ok {
			if cells[0] = figure(e.Value); e.Interval != nil {
				cells[1], cells[2] = figure(e.Interval.Low), figure(e.Interval.High)
			}
		}
		row = append(row, cells...)
	}
	var others, notes []string
	for _, unit := range m.Units {
		if !slices.Contains(costUnits, unit) {
			others = append(others, figure(m.Metrics[unit].Value)+" "+unit)
		}
	}
	for _, kind := range []results.NoteKind{results.Skipped, results.Failed} {
		if text := run.source.Note(kind, name); text != "" {
			notes = append(notes, fmt.Sprintf("%s: %s", kind, text))
		}
	}
	if doubt := doubtOf(run.source, run.source.CostUnit(name), name); doubt != "" {
		notes = append(notes, doubt)
	}
	return append(row, inert(strings.Join(others, ", ")), inert(strings.Join(notes, ", ")))
}

// inert keeps a spreadsheet from taking text for a formula. In some locales, a semicolon would start a new cell.
func inert(text string) string {
	text = strings.ReplaceAll(strings.TrimSpace(plaintext.Line(text)), ";", ",")
	if strings.IndexAny(text, `=+-@"`) == 0 {
		return "'" + text
	}
	return text
}
