package jmh

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file prints results as JMH 1.37 does, for the round trip.

// A made benchmark has scores with three decimals, so that every format holds them exactly.
type made struct {
	class, method, mode, unit string
	params                    map[string]string
	forks                     [][]float64
	score, err                float64
	bytes                     float64 // allocated an op, or 0 without the profiler
}

func (m made) name() string { return "org.example." + m.class + "." + m.method }

// A locale prints numbers with its decimal mark.
type locale string

func (l locale) number(v float64, decimals int) string {
	return strings.Replace(strconv.FormatFloat(v, 'f', decimals, 64), ".", string(l), 1)
}

func paramKeys(all []made) []string {
	keys := map[string]string{}
	for _, m := range all {
		maps.Copy(keys, m.params)
	}
	return slices.Sorted(maps.Keys(keys))
}

func printLog(all []made, l locale) string {
	var b strings.Builder
	for _, m := range all {
		fmt.Fprintf(&b, "# JMH version: 1.37\n# VM version: JDK 21, Server VM, 21+35\n# Measurement: %d iterations, 1 s each\n", len(m.forks[0]))
		fmt.Fprintf(&b, "# Threads: 1 thread\n# Benchmark mode: %s\n# Benchmark: %s\n", modes[m.mode], m.name())
		var pairs []string
		for _, key := range paramKeys([]made{m}) {
			pairs = append(pairs, key+" = "+m.params[key])
		}
		if pairs != nil {
			fmt.Fprintf(&b, "# Parameters: (%s)\n", strings.Join(pairs, ", "))
		}
		for i, fork := range m.forks {
			fmt.Fprintf(&b, "\n# Fork: %d of %d\n# Warmup Iteration   1: %s %s\n", i+1, len(m.forks), l.number(777, 3), m.unit)
			for j, v := range fork {
				fmt.Fprintf(&b, "Iteration %3d: %s %s\n", j+1, l.number(v, 3), m.unit)
				if m.bytes > 0 {
					fmt.Fprintf(&b, "%17sgc.alloc.rate.norm: %s B/op\n\n", "", l.number(m.bytes, 3))
				}
			}
		}
		fmt.Fprintf(&b, "\nResult %q:\n  %s ±(99.9%%) %s %s [Average]\n\n", m.name(), l.number(m.score, 3), l.number(m.err, 3), m.unit)
	}
	return b.String() + "# Run complete. Total time: 00:00:01\n\n" + printTable(all, l)
}

// rowsOf gives each result's name, parameters, mode, count, score, error and unit.
func rowsOf(all []made, l locale, decimals int, absent string) [][]string {
	var rows [][]string
	for _, m := range all {
		var values []string
		for _, key := range paramKeys(all) {
			value, ok := m.params[key]
			if !ok {
				value = absent
			}
			values = append(values, value)
		}
		count := strconv.Itoa(len(m.forks) * len(m.forks[0]))
		rows = append(rows, slices.Concat([]string{m.name()}, values, []string{m.mode, count, l.number(m.score, decimals), l.number(m.err, decimals), m.unit}))
		if m.bytes > 0 {
			rows = append(rows, slices.Concat([]string{m.name() + ":gc.alloc.rate.norm"}, values, []string{m.mode, count, l.number(m.bytes, decimals), "NaN", "B/op"}))
		}
	}
	return rows
}

func printTable(all []made, l locale) string {
	header := []string{"Benchmark"}
	for _, key := range paramKeys(all) {
		header = append(header, "("+key+")")
	}
	header = append(header, "Mode", "Cnt", "Score", "Error", "Units")
	rows := rowsOf(all, l, 3, notApplicable)
	for _, row := range rows {
		count, err := &row[len(row)-4], &row[len(row)-2]
		row[0] = strings.TrimPrefix(row[0], "org.example.")
		if *count == "1" {
			*count = ""
		}
		if *err = "± " + *err; *err == "± NaN" {
			*err = ""
		}
	}
	rows = append([][]string{header}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&b, "%-*s", widths[0], row[0])
		for i, cell := range row[1:] {
			fmt.Fprintf(&b, "%*s", widths[i+1]+2, cell)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func printCSV(all []made, l locale, comma rune) string {
	keys := paramKeys(all)
	records := [][]string{{"Benchmark", "Mode", "Threads", "Samples", "Score", "Score Error (" + l.number(99.9, 1) + "%)", "Unit"}}
	for _, key := range keys {
		records[0] = append(records[0], "Param: "+key)
	}
	for _, row := range rowsOf(all, l, 6, "") {
		values, rest := row[1:1+len(keys)], row[1+len(keys):]
		records = append(records, slices.Concat([]string{row[0], rest[0], "1"}, rest[1:], values))
	}
	var b strings.Builder
	w := csv.NewWriter(&b)
	w.Comma = comma
	if err := w.WriteAll(records); err != nil {
		panic(err)
	}
	return b.String()
}

func printJSON(all []made) string {
	type object = map[string]any
	var results []object
	for _, m := range all {
		primary := object{"score": m.score, "scoreError": m.err, "scoreUnit": m.unit, "rawData": m.forks}
		var histograms [][][][2]float64
		var bytes [][]float64
		for _, fork := range m.forks {
			var iterations [][][2]float64
			for _, v := range fork {
				iterations = append(iterations, [][2]float64{{v / 2, 2}, {v * 2, 1}})
			}
			histograms, bytes = append(histograms, iterations), append(bytes, slices.Repeat([]float64{m.bytes}, len(fork)))
		}
		if m.mode == "sample" {
			delete(primary, "rawData")
			primary["rawDataHistogram"] = histograms
		}
		secondary := object{}
		if m.bytes > 0 {
			secondary["gc.alloc.rate.norm"] = object{"score": m.bytes, "scoreError": "NaN", "scoreUnit": "B/op", "rawData": bytes}
		}
		results = append(results, object{"benchmark": m.name(), "mode": m.mode, "threads": 1, "params": m.params, "primaryMetric": primary, "secondaryMetrics": secondary})
	}
	text, err := json.MarshalIndent(results, "", "    ")
	if err != nil {
		panic(err)
	}
	return string(text)
}
