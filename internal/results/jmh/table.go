package jmh

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A tableReader reads JMH's summary tables: aligned as printed, with their spaces collapsed, or as Markdown.
type tableReader struct {
	p       *Parser
	section *section
	keys    []string // of the parameters
	edges   []int    // how far left of the Mode column's end each parameter's column ends
	unnamed bool     // parameters without a header have been reported
	words   []string
	spans   [][2]int

	// The latest row of a primary result, whose secondary results repeat its values.
	primary struct {
		name, params string
		values       []string
	}
}

func isGap(r rune) bool { return r == ' ' || r == '|' || (r < ' ' || r > '~') && unicode.IsSpace(r) }

var wideSpace = regexp.MustCompile(`\p{Zs}`)

// split returns the runs of text between spaces or Markdown's bars, and where each starts and ends.
// They last until the next call.
func (t *tableReader) split(line string) (words []string, spans [][2]int) {
	t.words, t.spans = t.words[:0], t.spans[:0]
	gaps := line
	if len(line) > utf8.RuneCountInString(line)+strings.Count(line, "±") { // there may be spaces outside ASCII
		gaps = wideSpace.ReplaceAllStringFunc(line, func(s string) string { return "   "[:len(s)] })
	}
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && gaps[end] > ' ' && gaps[end] != '|' {
			end++
		}
		if start < end {
			word := line[start:end]
			if word[0] == '*' || word[0] == '`' || word[len(word)-1] == '*' {
				word = strings.Trim(word, "*`")
			}
			t.words, t.spans = append(t.words, word), append(t.spans, [2]int{start, end})
		}
		start = end
	}
	return t.words, t.spans
}

// line reports whether the line belongs to a table.
func (t *tableReader) line(l textfile.Line) bool {
	return mayBeTitles(l.Text) && t.header(l.Text) || mentionsMode(l.Text) && t.row(l.Number, l.Text)
}

func mayBeTitles(line string) bool {
	return strings.Contains(line, "Mode") && strings.Contains(line, "Unit") && strings.Contains(line, "Benchmark")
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
	words, spans := t.split(line)
	mode := slices.Index(words, "Mode")
	first := mode - 1
	for first >= 0 && strings.HasPrefix(words[first], "(") && strings.HasSuffix(words[first], ")") {
		first--
	}
	if first < 0 || !strings.HasSuffix(words[first], "Benchmark") {
		return false
	}
	t.start(mode - first - 1)
	for i, edge := mode-1, 0; i > first; i-- {
		edge += utf8.RuneCountInString(line[spans[i][1]:spans[i+1][1]])
		t.keys[i-first-1], t.edges[i-first-1] = words[i][1:len(words[i])-1], edge
	}
	return true
}

// start begins a table. It has a notation of its own, since one page may quote tables from several machines.
func (t *tableReader) start(keys int) {
	*t = tableReader{p: t.p, section: &section{format: tableFormat, notation: new(notation)}, keys: make([]string, keys), edges: make([]int, keys)}
}

func (t *tableReader) row(n int, line string) bool {
	words, spans := t.split(line)
	// A parameter's value may be a mode's name too, so the last one with a score after it is the mode.
	unread := false
	for mode, tries := len(words)-1, 0; mode > 0 && tries < maxScoreWords; mode-- {
		if !isMode(words[mode]) {
			continue
		}
		tries++
		first, name := t.findName(words[:mode])
		if first < 0 {
			return false
		}
		base, _, secondary := strings.Cut(name, ":")
		r, ok := cutReading(words[mode+1:], true)
		if _, isTime := parseTimeUnit(r.unit); !ok || !isTime && !secondary {
			unread = unread || strings.Contains(name, ".") && mode+1 < len(words) && startsNumeric(words[mode+1])
			continue
		}
		if t.section == nil {
			t.start(0)
		}
		// A label such as "mempool.G1 Eden Space.used" goes on until the values that its benchmark's own row had.
		values := words[first+1 : mode]
		more := len(values) - len(t.primary.values)
		if secondary && base == t.primary.name && more > 0 && slices.Equal(values[more:], t.primary.values) && line[spans[first][1]:spans[first+1][0]] == " " {
			t.p.addRow(n, name+" "+strings.Join(values[:more], " "), t.primary.params, setup{section: t.section, mode: words[mode]}, r)
			return true
		}
		params := t.params(n, line[spans[first][1]:spans[mode][0]], len(words[mode]))
		if !secondary {
			t.primary.name, t.primary.params, t.primary.values = name, params, append(t.primary.values[:0], values...)
		}
		t.p.addRow(n, name, params, setup{section: t.section, mode: words[mode]}, r)
		return true
	}
	if unread {
		t.p.Warnf(n, "left out a row whose score or unit cannot be read: %s", strings.Join(words, " "))
	}
	return unread
}

// findName finds the first of a row's words that looks like Class.method.
// People shorten names to the method, but then the row has as many words as the header.
func (t *tableReader) findName(words []string) (int, string) {
	for i, word := range words {
		word = strings.TrimLeft(word, "#+-")
		base, _, _ := strings.Cut(word, ":")
		if isJavaName(base) && (strings.Contains(base, ".") || i == 0 && t.section != nil && len(words) == 1+len(t.keys)) {
			return i, word
		}
	}
	return -1, ""
}

// params reads the text between a row's name and its mode.
func (t *tableReader) params(n int, text string, modeWidth int) string {
	keys := t.keys
	values, ok := t.values(text, modeWidth)
	switch {
	case ok:
	case len(keys) == 0:
		for i := range values {
			keys = append(keys, "param"+strconv.Itoa(i+1))
		}
		if !t.unnamed {
			t.p.Warnf(n, "no header names these parameters, so they are param1 and so on")
			t.unnamed = true
		}
	default:
		// The values stay together under all their keys, unless a log tells them apart.
		keys, values = []string{strings.Join(keys, jointKey)}, []string{strings.Join(values, " ")}
	}
	params := make([]param, 0, len(values))
	for i, v := range values {
		if v != notApplicable {
			params = append(params, param{keys[i], v})
		}
	}
	return encodeParams(params)
}

const (
	notApplicable = "N/A" // a table's value for a parameter that the benchmark does not have
	jointKey      = "+"
)

func (t *trial) hasJointKey() bool {
	return strings.Contains(t.params, jointKey) && slices.ContainsFunc(decodeParams(t.params), func(p param) bool { return strings.Contains(p.key, jointKey) })
}

// values splits text into one value for each key. If it cannot, it returns the words.
func (t *tableReader) values(text string, modeWidth int) ([]string, bool) {
	bare := strings.Trim(text, " ")
	for _, bar := range []string{"|", "\t"} {
		if strings.HasPrefix(bare, bar) && strings.HasSuffix(bare, bar) && strings.Count(bare, bar) == len(t.keys)+1 {
			return trimAll(strings.Split(bare, bar)[1 : len(t.keys)+1]), true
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
