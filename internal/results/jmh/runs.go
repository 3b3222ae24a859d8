package jmh

import (
	"fmt"
	"slices"
	"strings"
)

// absorbRows folds each row of a summary into the logged trial that it summarises, and returns the trials that remain.
// A row belongs to a trial with its name and its score, wherever in the file that is.
// Where the log has lost its "Result" lines, it belongs to the last such trial above it.
func absorbRows(trials []*trial) []*trial {
	if !slices.ContainsFunc(trials, func(t *trial) bool { return t.logged }) {
		return trials
	}
	slices.SortStableFunc(trials, func(a, b *trial) int { return a.line - b.line })
	scored := map[string][]*trial{}
	for _, t := range trials {
		if t.logged && t.primary.summary != nil {
			key := t.rowKey() + t.primary.scoreKey()
			scored[key] = append(scored[key], t)
		}
	}
	unscored := map[string]*trial{}
	return slices.DeleteFunc(trials, func(t *trial) bool {
		if t.logged {
			if t.primary.summary == nil {
				unscored[t.rowKey()] = t
			}
			return false
		}
		key := t.rowKey()
		if same := scored[key+t.primary.scoreKey()]; len(same) > 0 {
			if same[0].absorb(t); len(same) > 1 {
				scored[key+t.primary.scoreKey()] = same[1:]
			}
			return true
		}
		logged := unscored[key]
		if logged == nil || !abbreviates(t.pkg(), logged.pkg()) {
			return false
		}
		delete(unscored, key)
		logged.absorb(t)
		return true
	})
}

// rowKey identifies a trial by what both its log and its row show. Neither
// marks off a value beyond doubt, so the key holds only the values' words.
func (t *trial) rowKey() string {
	words := []string{t.shortName(), t.mode}
	for _, p := range t.params {
		for word := range strings.FieldsFuncSeq(paramKey.ReplaceAllString(" "+p.value, " "), isGap) {
			if word != notApplicable {
				words = append(words, word)
			}
		}
	}
	return strings.Join(words, " ")
}

func (m *metric) scoreKey() string {
	if m.summary == nil {
		return ""
	}
	return fmt.Sprintf("\n%.3f %s", m.summary.value, m.unit)
}

// absorb takes from a row's trial what the log lacks, such as the results of an external profiler.
func (t *trial) absorb(row *trial) {
	if slices.ContainsFunc(row.params, func(p param) bool { return paramKey.MatchString(" "+p.value) && !strings.Contains(p.key, jointKey) }) {
		t.params = row.params // in the log, part of a value passed for another parameter
	}
	for _, from := range append([]*metric{&row.primary}, row.secondary...) {
		if m := t.metric(from.label); m.summary == nil && (len(m.samples) == 0 || m.unit == from.unit) {
			m.summary, m.unit = from.summary, from.unit
		}
	}
}

// numberRuns numbers the trials so that no two with one name and mode share a run.
// The trials of one table or log share a number, unless they repeat each other.
func numberRuns(trials []*trial, names []string) {
	sections := map[int][]int{}
	var order []int
	for i, t := range trials {
		if sections[t.section] == nil {
			order = append(order, t.section)
		}
		sections[t.section] = append(sections[t.section], i)
	}
	last := map[[2]string]int{}
	key := func(i int) [2]string { return [2]string{names[i], trials[i].mode} }
	for _, section := range order {
		run := 1
		for _, i := range sections[section] {
			run = max(run, last[key(i)]+1)
		}
		for _, i := range sections[section] {
			trials[i].run = max(run, last[key(i)]+1)
			last[key(i)] = trials[i].run
		}
	}
}
