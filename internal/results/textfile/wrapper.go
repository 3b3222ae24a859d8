package textfile

import (
	"encoding/json"
	"slices"
	"strings"
)

// Bounds on the work that one line may cause.
const (
	maxWrapper = 300
	maxLearnt  = 16
)

// unwrap splits a line into its wrapper and its text, and delivers it.
//
// Common wrappers are known by their look. Any other is learnt from what stands before the first
// line of a header: after "app | goos: linux", every line that starts with "app |" loses those words.
func (s *scanner) unwrap(l Line) error {
	whole := l.Text
	text := cutKnown(whole)
	for _, learnt := range s.learnt {
		if rest, ok := cutShape(text, learnt); ok {
			text = cutKnown(rest)
			break
		}
	}
	var joined Line
	switch at := findHeader(text); {
	case at <= 0:
	case !isBlank(text[at-1]):
		// The file before this header lacked its last line break.
		joined = l
		joined.Text, text, whole, l.Unended = text[at:], text[:at], whole[:len(whole)-len(text)+at], true
	case at <= maxWrapper && text[0] != '"' && !strings.HasPrefix(text, "# "): // a JSON string or a note may quote a header
		s.learnt = slices.Insert(s.learnt[:min(len(s.learnt), maxLearnt-1)], 0, shape(text[:at]))
		text = text[at:]
	}
	l.Wrapper, l.Text = whole[:len(whole)-len(text)], text
	l.Stream = l.Package + shape(l.Wrapper)
	s.stream = l.Stream
	if err := s.deliver(l); err != nil || joined.Text == "" {
		return err
	}
	joined.Wrapper, joined.Stream = l.Wrapper, l.Stream
	return s.each(joined)
}

// findHeader returns where the first line of Go's or JMH's output, or an event of go test -json, starts in text, or -1.
func findHeader(text string) int {
	// Looking for one byte is far quicker than for a phrase, and rules out most lines.
	has := func(c byte) bool { return strings.IndexByte(text, c) >= 0 }
	if has('{') && strings.Contains(text, `"Action":"`) {
		return strings.Index(text, `{"`)
	}
	if colon := strings.LastIndexByte(text, ':') + 1; strings.HasPrefix(text[colon:], " ") {
		for _, key := range [...]string{"goos:", "fencebench-format:"} {
			if strings.HasSuffix(text[:colon], key) && !strings.Contains(strings.TrimSpace(text[colon:]), " ") {
				return colon - len(key)
			}
		}
	}
	if has('#') {
		for _, phrase := range [...]string{"# JMH ", "# VM version:", "# Benchmark mode:", "# Benchmark: "} {
			if at := strings.Index(text, phrase); at >= 0 {
				return at
			}
		}
	}
	if !has('M') || !has('B') {
		return -1
	}
	if at := strings.Index(text, `"Benchmark"`); at > 0 && strings.HasPrefix(text[min(at+len(`"Benchmark",`), len(text)):], `"Mode"`) && isBlank(text[at-1]) {
		return at
	}
	if before, titles, ok := strings.Cut(text, "Benchmark "); ok && strings.Contains(titles, "Mode ") && strings.Contains(titles, " Units") &&
		!strings.Contains(titles, "|") {
		return len(before)
	}
	return -1
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutWord returns the first word of text, and what follows it.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := 0
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// cutKnown removes indentation, quote and comment marks, time stamps and tags such as "[info]".
func cutKnown(text string) string {
	for {
		if text = strings.TrimLeft(text, " \t"); text == "" {
			return text
		}
		n := markLength(text)
		if n == 0 {
			return text
		}
		text = text[n:]
	}
}

func markLength(text string) int {
	switch {
	case text[0] == '>', text == "*", strings.HasPrefix(text, "* "):
		return 1
	case strings.HasPrefix(text, "//"):
		return 2
	case text[0] == '[':
		tag := text[:strings.IndexByte(text[:min(len(text), maxWrapper)], ']')+1]
		if tag != "" && !strings.ContainsAny(tag[1:], `"[{`) && !json.Valid([]byte(tag)) {
			return len(tag)
		}
	case isDigit(text[0]):
		word, _ := cutWord(text)
		isTime := strings.Contains(word, ":") || strings.Count(word, "-") == 2 || strings.Count(word, "/") == 2
		if isTime && strings.Trim(word, "0123456789-/:.,+TZ") == "" {
			return len(word)
		}
	}
	return 0
}

// shape returns what stays the same in a wrapper from line to line.
func shape(wrapper string) string {
	var buf [64]byte
	out := buf[:0]
	for word, rest := cutWord(wrapper); word != ""; word, rest = cutWord(rest) {
		out = appendShape(out, word)
	}
	return string(out)
}

// appendShape turns each number of a time or a count into 0. A name such as "job2" or "#2" stays as it is.
func appendShape(out []byte, word string) []byte {
	if bare := strings.TrimLeft(word, "[(+"); bare == "" || !isDigit(bare[0]) {
		return append(out, word...)
	}
	for i := range len(word) {
		if !isDigit(word[i]) {
			out = append(out, word[i])
		} else if i == 0 || !isDigit(word[i-1]) {
			out = append(out, '0')
		}
	}
	return out
}

// cutShape removes the first words of text if they have the wanted shape.
func cutShape(text, want string) (string, bool) {
	var buf [64]byte
	for want != "" {
		var word string
		word, text = cutWord(text)
		got := appendShape(buf[:0], word[:min(len(word), maxWrapper)])
		if word == "" || len(got) > len(want) || string(got) != want[:len(got)] {
			return "", false
		}
		want = want[len(got):]
	}
	return text, true
}
