package jmh

import (
	"fmt"
	"slices"
	"strings"
)

// absorbRows folds each row of a summary into the logged trial that it summarises, and returns the trials that remain.
// A row belongs to a trial with its name and its score, wherever in the file that is.
// Where the log has lost its "Result" lines, it belongs to the last such trial above it whose iterations it fits.
func absorbRows(trials []*trial) []*trial {
	if !slices.ContainsFunc(trials, func(t *trial) bool { return t.format == logFormat }) {
		return trials
	}
	scored, unscored := map[string][]*trial{}, map[string]*trial{}
	for _, t := range trials {
		if t.format == logFormat && t.primary.meanLine > 0 {
			key := t.rowKey() + t.primary.scoreKey()
			scored[key] = append(scored[key], t)
		}
	}
	return slices.DeleteFunc(trials, func(t *trial) bool {
		if t.format == logFormat && t.primary.meanLine == 0 {
			unscored[t.rowKey()] = t
		}
		if t.format == logFormat || t.format == jsonFormat {
			return false
		}
		key, score := t.rowKey(), t.primary.scoreKey()
		if same := scored[key+score]; len(same) > 0 {
			if same[0].absorb(t); len(same) > 1 {
				scored[key+score] = same[1:]
			}
			return true
		}
		logged := unscored[key]
		delete(unscored, key)
		if logged == nil || !abbreviates(t.pkg(), logged.pkg()) || !logged.primary.spans(t.primary.mean.value) {
			return false
		}
		logged.absorb(t)
		return true
	})
}

// rowKey identifies a trial by what both its log and its row show. Neither
// marks off a value beyond doubt, so the key holds only the values' words.
func (t *trial) rowKey() string {
	words := []string{t.shortName(), t.mode}
	for _, p := range decodeParams(t.params) {
		if strings.Contains(p.value, "=") {
			p.value = paramKey.ReplaceAllString(" "+p.value, " ")
		}
		for word := range strings.FieldsFuncSeq(p.value, isGap) {
			if word != notApplicable {
				words = append(words, word)
			}
		}
	}
	return strings.Join(words, " ")
}

func (m *metric) scoreKey() string { return fmt.Sprintf("\n%.3f %s", m.mean.value, m.unit.Value()) }

// spans reports whether the samples, as a log rounds them, could have this mean.
func (m *metric) spans(mean float64) bool {
	const rounding = 0.001
	return m.samples == nil || slices.Min(m.samples)-rounding <= mean && mean <= slices.Max(m.samples)+rounding
}

// absorb takes from a row's trial what the log lacks, such as the results of an external profiler.
func (t *trial) absorb(row *trial) {
	if !row.hasJointKey() && slices.ContainsFunc(decodeParams(row.params), func(p param) bool { return paramKey.MatchString(" " + p.value) }) {
		t.params = row.params // in the log, part of a value passed for another parameter
	}
	t.primary.absorb(&row.primary)
	for _, from := range row.secondary {
		if m := t.find(from.label); m != nil {
			m.absorb(from)
		} else if len(t.secondary) < 2*maxSecondary { // by then the result is too long to write
			t.secondary = append(t.secondary, from)
		}
	}
}

func (m *metric) absorb(from *metric) {
	if m.meanLine == 0 && (m.samples == nil || m.unit == from.unit) {
		m.mean, m.err, m.unit, m.meanLine = from.mean, from.err, from.unit, from.meanLine
	}
}

// numberRuns numbers the trials so that no two with one name and mode share a run.
// The trials of one table or log share a number, unless they repeat each other.
func numberRuns(trials []*trial) {
	key := func(t *trial) uint64 { return identity(t.name, t.params, t.mode, 0) }
	keys := make([]uint64, len(trials))
	for i, t := range trials {
		keys[i], t.run = key(t), 1
	}
	if slices.Sort(keys); len(slices.Compact(keys)) == len(trials) {
		return // nothing repeats, which sorting tells in a fraction of a map's time and memory
	}
	last := map[uint64]int32{}
	for len(trials) > 0 {
		n, run := 0, int32(1)
		for ; n < len(trials) && trials[n].section == trials[0].section; n++ {
			run = max(run, last[key(trials[n])]+1)
		}
		for _, t := range trials[:n] {
			k := key(t)
			t.run = max(run, last[k]+1)
			last[k] = t.run
		}
		trials = trials[n:]
	}
}
