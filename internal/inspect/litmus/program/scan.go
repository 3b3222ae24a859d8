package program

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A token is a word, a quoted string or an operator. The end of the file is an empty one.
type token struct {
	text   string
	line   int
	spaced bool // whether a space or a comment comes before it
}

func (t token) String() string {
	if t.text == "" {
		return "the end of the file"
	}
	return fmt.Sprintf("%.40q", t.text)
}

func (t token) lower() string { return strings.ToLower(t.text) }

func (t token) isName() bool {
	return t.text != "" && (t.text[0] == '_' || unicode.IsLetter([]rune(t.text)[0]))
}

// A scanner hands out tokens. The parser above it stops at the first fault, by a panic with an
// *Error that Parse recovers.
type scanner struct {
	tokens []token
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	lexeme   = regexp.MustCompile(`^(?s:[\pL\d_]+|"[^"\n]*"|/\\|\\/|==|!=|<>|=>|.)`)
)

func scan(text string) scanner {
	var s scanner
	text = lineEnds.Replace(text)
	for line, spaced := 1, true; text != ""; {
		n := skippable(text, line)
		if n == 0 {
			word := lexeme.FindString(text)
			s.tokens = append(s.tokens, token{word, line, spaced})
			text, spaced = text[len(word):], false
			continue
		}
		line += strings.Count(text[:n], "\n")
		text, spaced = text[n:], true
	}
	end := token{line: 1, spaced: true}
	if len(s.tokens) > 0 {
		end.line = s.tokens[len(s.tokens)-1].line
	}
	s.tokens = append(s.tokens, end)
	return s
}

// skippable returns the length of the space or comment that text starts with.
func skippable(text string, line int) int {
	if strings.HasPrefix(text, "//") || text[0] == '#' {
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment)
	}
	for _, marks := range [][2]string{{"(*", "*)"}, {"/*", "*/"}, {"<<", ">>"}} {
		if !strings.HasPrefix(text, marks[0]) {
			continue
		}
		for i, depth := 2, 1; i+2 <= len(text); i++ {
			switch text[i : i+2] {
			case marks[0]:
				depth, i = depth+1, i+1
			case marks[1]:
				if depth, i = depth-1, i+1; depth == 0 {
					return i + 1
				}
			}
		}
		fail(line, "the comment that starts here never ends; close it with %s", marks[1])
	}
	return len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
}

func fail(line int, format string, args ...any) {
	panic(&Error{line, fmt.Sprintf(format, args...)})
}

func (s *scanner) peek() token { return s.tokens[0] }

// second returns the token after the next.
func (s *scanner) second() token { return s.tokens[min(1, len(s.tokens)-1)] }

func (s *scanner) next() token {
	t := s.peek()
	if t.text != "" {
		s.tokens = s.tokens[1:]
	}
	return t
}

// at reports whether the next token is one of the words, in any letter case.
func (s *scanner) at(words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(s.peek().text, word) {
			return true
		}
	}
	return false
}

func (s *scanner) accept(words ...string) bool {
	found := s.at(words...)
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(word, purpose string) {
	if !s.accept(word) {
		fail(s.peek().line, "expected %s %s, but found %v", word, purpose, s.peek())
	}
}

// number reads a decimal or hexadecimal integer, signed or unsigned, as 64 bits.
func (s *scanner) number() uint64 {
	negative := s.accept("-")
	t := s.next()
	digits, hex := strings.CutPrefix(t.lower(), "0x")
	base := 10
	if hex {
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case t.isName():
		fail(t.line, "expected a number, but found %v; a value cannot be an address", t)
	case err != nil, negative && n > 1<<63:
		fail(t.line, "expected a whole number of at most 64 bits, but found %v", t)
	case negative:
		return -n
	}
	return n
}
