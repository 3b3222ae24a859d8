// Package lesson reads a lesson's text and the code that it quotes.
package lesson

import (
	"errors"
	"strings"
)

// Text is a lesson's Markdown, in the parts between which the report puts code and results.
type Text struct {
	Question, Introduction, Expectation, Exercise, Answer string
}

// Parse splits a lesson at its headings.
func Parse(markdown string) (Text, error) {
	rest, titled := strings.CutPrefix(strings.ReplaceAll(markdown, "\r\n", "\n"), "# ")
	question, rest, _ := strings.Cut(rest, "\n")
	introduction, rest, expects := strings.Cut(rest, "\n## What to expect\n")
	expectation, exercise, sets := strings.Cut(rest, "\n## Exercise\n")
	exercise, answer, _ := strings.Cut(exercise, "\n## Answer\n")
	if !titled || !expects || !sets {
		return Text{}, errors.New(`a lesson needs the headings "# QUESTION", "## What to expect" and "## Exercise", in that order`)
	}
	return Text{question, strings.TrimSpace(introduction), strings.TrimSpace(expectation), strings.TrimSpace(exercise), strings.TrimSpace(answer)}, nil
}
