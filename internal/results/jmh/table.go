package jmh

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A tableReader reads JMH's summary tables: aligned as printed, with their spaces collapsed, or as Markdown.
type tableReader struct {
	rows    *rowSet
	sheet   *sheet
	prefix  int      // words before the header's own
	keys    []string // of the parameters
	edges   []int    // how far left of the Mode column's end each parameter's column ends
	unnamed bool     // parameters without a header have been reported
}

// A word is a run of text between spaces or Markdown's bars.
type word struct {
	text       string
	start, end int
}

func isGap(r rune) bool { return unicode.IsSpace(r) || r == '|' }

func splitWords(line string) []word {
	words := make([]word, 0, 12)
	at := 0
	for text := range strings.FieldsFuncSeq(line, isGap) {
		at += strings.Index(line[at:], text)
		words = append(words, word{strings.Trim(text, "*`"), at, at + len(text)})
		at += len(text)
	}
	return words
}

// line reports whether the line belongs to a table.
func (t *tableReader) line(n int, line string) bool {
	if strings.Contains(line, "Mode") && strings.Contains(line, "Unit") && t.header(line) {
		return true
	}
	return mentionsMode(line) && t.row(n, line)
}

// mentionsMode reports whether a mode's short name is a word of the line. It spares most lines from being split.
func mentionsMode(line string) bool {
	for _, mode := range [...]string{"thrpt", "avgt", "sample", "ss"} {
		for rest := line; ; {
			before, after, ok := strings.Cut(rest, mode)
			if !ok {
				break
			}
			if r, _ := utf8.DecodeLastRuneInString(before); !unicode.IsLetter(r) && r != '_' {
				return true
			}
			rest = after
		}
	}
	return false
}

func (t *tableReader) header(line string) bool {
	words := splitWords(line)
	mode := slices.IndexFunc(words, func(w word) bool { return w.text == "Mode" })
	first := mode - 1
	for first >= 0 && strings.HasPrefix(words[first].text, "(") && strings.HasSuffix(words[first].text, ")") {
		first--
	}
	if first < 0 || !strings.HasSuffix(words[first].text, "Benchmark") {
		return false
	}
	*t = tableReader{rows: t.rows, sheet: t.rows.newSheet(false), prefix: first}
	t.edges = make([]int, mode-first-1)
	edge, end := 0, words[mode].end
	for i, w := range slices.Backward(words[first+1 : mode]) {
		edge += utf8.RuneCountInString(line[w.end:end])
		t.edges[i], end = edge, w.end
	}
	for _, w := range words[first+1 : mode] {
		t.keys = append(t.keys, w.text[1:len(w.text)-1])
	}
	return true
}

func (t *tableReader) row(n int, line string) bool {
	words := splitWords(line)
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	// A parameter's value may be a mode's name too, so the last one with a score after it is the mode.
	unread := false
	for mode, tries := len(words)-1, 0; mode > 0 && tries < maxScoreWords; mode-- {
		if !isMode(texts[mode]) {
			continue
		}
		tries++
		first, name := t.findName(texts[:mode])
		if first < 0 {
			return false
		}
		r, ok := cutReading(texts[mode+1:], true)
		if _, isTime := parseTimeUnit(r.unit); !ok || !isTime && !strings.Contains(name, ":") {
			unread = unread || strings.Contains(name, ".") && mode+1 < len(words) && startsNumeric(texts[mode+1])
			continue
		}
		if t.sheet == nil {
			if !strings.Contains(name, ".") {
				return false
			}
			t.sheet = t.rows.newSheet(false)
		}
		params := t.params(n, line[words[first].end:words[mode].start], len(texts[mode]))
		t.rows.add(t.sheet, row{line: n, name: name, params: params, mode: texts[mode], reading: r})
		return true
	}
	if unread {
		t.rows.f.warnf(n, "left out a row whose score or unit cannot be read: %s", strings.Join(texts, " "))
	}
	return unread
}

// findName finds the benchmark's name among a row's first words: where the header's
// first word was, or failing that the first that looks like Class.method.
func (t *tableReader) findName(words []string) (int, string) {
	name := func(i int, dotted bool) (string, bool) {
		word := words[i]
		if strings.HasPrefix(word, "[") { // "[info]" with no space after it
			_, word, _ = strings.Cut(word, "]")
		}
		word = strings.TrimLeft(word, "/#>+-")
		base, _, _ := strings.Cut(word, ":")
		return word, isJavaName(base) && (!dotted || strings.Contains(base, "."))
	}
	if t.prefix < len(words) {
		// People shorten names to the method, but then every row starts where the header does.
		if word, ok := name(t.prefix, t.prefix+1+len(t.keys) != len(words)); ok {
			return t.prefix, word
		}
	}
	for i := range min(len(words), maxPrefixWords) {
		if word, ok := name(i, true); ok {
			return i, word
		}
	}
	return -1, ""
}

// params reads the text between a row's name and its mode.
func (t *tableReader) params(n int, text string, modeWidth int) []param {
	keys := t.keys
	values, ok := t.values(text, modeWidth)
	switch {
	case ok:
	case len(keys) == 0:
		for i := range values {
			keys = append(keys, "param"+strconv.Itoa(i+1))
		}
		if !t.unnamed {
			t.rows.f.warnf(n, "no header names these parameters, so they are param1 and so on")
			t.unnamed = true
		}
	default:
		// The values stay together under all their keys, unless a log tells them apart.
		keys, values = []string{strings.Join(keys, jointKey)}, []string{strings.Join(values, " ")}
	}
	var params []param
	for i, v := range values {
		if v != notApplicable {
			params = append(params, param{keys[i], v})
		}
	}
	return params
}

const (
	notApplicable = "N/A" // a table's value for a parameter that the benchmark does not have
	jointKey      = "+"
)

// values splits text into one value for each key. If it cannot, it returns the words.
func (t *tableReader) values(text string, modeWidth int) ([]string, bool) {
	for _, bar := range []string{"|", "\t"} {
		if cells := strings.Split(strings.Trim(text, " "), bar); len(cells) == len(t.keys)+2 && cells[0] == "" && cells[len(cells)-1] == "" {
			return trimAll(cells[1 : len(cells)-1]), true
		}
	}
	if len(t.keys) == 1 {
		return []string{strings.TrimSpace(text)}, true
	}
	if values, ok := t.aligned([]rune(text), modeWidth); ok {
		return values, true
	}
	// JMH leaves at least two spaces between columns.
	if cells := slices.DeleteFunc(trimAll(strings.Split(text, "  ")), func(s string) bool { return s == "" }); len(cells) == len(t.keys) {
		return cells, true
	}
	words := strings.FieldsFunc(text, isGap)
	return words, len(words) == len(t.keys)
}

// aligned cuts text at the header's columns, if each value ends at its column's edge.
// That is the only way to place an empty value.
func (t *tableReader) aligned(text []rune, modeWidth int) ([]string, bool) {
	var values []string
	start := 0
	for _, edge := range t.edges {
		end := len(text) + modeWidth - edge
		if end < start+2 || end > len(text) {
			return nil, false
		}
		cell := string(text[start:end])
		value := strings.TrimLeft(cell, " ")
		if !strings.HasPrefix(cell, "  ") || strings.HasSuffix(value, " ") {
			return nil, false
		}
		values, start = append(values, value), end
	}
	return values, strings.TrimSpace(string(text[start:])) == ""
}

func trimAll(cells []string) []string {
	for i, c := range cells {
		cells[i] = strings.TrimSpace(c)
	}
	return cells
}
