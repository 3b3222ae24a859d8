package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
)

// At about a second a case, this many keep go test -bench . to three minutes.
const mostDefaultCases = 170

var (
	wellFormed = regexp.MustCompile(`^[A-Z]\w*(/[a-z]+=[a-z0-9]+)+$`)
	values     = regexp.MustCompile(`=[^/]*`)
)

func TestCaseNamesSuitBenchstat(t *testing.T) {
	seen, keys, defaults := map[string]bool{}, map[string]string{}, 0
	for _, c := range lab.AllCases(bench.Experiments()) {
		if !wellFormed.MatchString(c.Name) || seen[c.Name] {
			t.Errorf("%s is repeated, or is not Name/key=value/…", c.Name)
		}
		own := values.ReplaceAllString(c.Name, "")
		if other, ok := keys[lab.Family(c.Name)]; ok && other != own {
			t.Errorf("%s has other keys than %s", c.Name, other)
		}
		seen[c.Name], keys[lab.Family(c.Name)] = true, own
		if !c.Full {
			defaults++
		}
	}
	if defaults > mostDefaultCases {
		t.Errorf("the default set has %d cases; mark some Full to keep go test -bench . to three minutes", defaults)
	}
}

func TestExperimentsReferToTheirOwnDefaultCases(t *testing.T) {
	for _, e := range bench.Experiments() {
		defaults := []string{""} // an unset Profile or Minus
		for _, c := range e.Cases {
			if !c.Full {
				defaults = append(defaults, c.Name)
			}
		}
		names := []string{e.Profile}
		for _, c := range e.Claims {
			names = slices.Concat(names, c.Slow, c.Fast)
			if len(c.Slow) == 0 || (len(c.Fast) == 0) != (c.Bound == lab.Flat) || !strings.HasSuffix(c.Because, ".") || !strings.HasSuffix(c.Otherwise, ".") {
				t.Errorf("%s: the claim %q lacks a side, or an explanation in whole sentences", e.Name, c.Statement)
			}
		}
		for _, p := range e.Parts {
			names = append(names, p.Case, p.Minus)
		}
		for _, s := range e.Java.Scores {
			if names = append(names, s.Cases...); len(s.Cases) != len(e.Java.Columns) {
				t.Errorf("%s: the score %s needs a case for each column", e.Name, s.Row)
			}
		}
		for _, name := range names {
			if !slices.Contains(defaults, name) {
				t.Errorf("%s: %s is not one of its default cases", e.Name, name)
			}
		}
		for _, p := range e.Plots {
			for _, b := range p.Bars {
				if i := slices.IndexFunc(b.Cases, func(name string) bool {
					return !slices.Contains(defaults, name) || p.PerElement && e.Elements[name] == 0
				}); i >= 0 {
					t.Errorf("%s: the plot %q cannot draw %s", e.Name, p.Title, b.Cases[i])
				}
			}
			if wanted := regexp.MustCompile(p.Cases); !slices.ContainsFunc(e.Cases, func(c lab.Case) bool { return wanted.MatchString(c.Name) }) {
				t.Errorf("%s: the plot %q matches no case", e.Name, p.Title)
			}
		}
	}
}

func TestLessonsAreWholeInTheBinary(t *testing.T) {
	for _, e := range bench.Experiments() {
		if text, err := lesson.Parse(e.Lesson); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		} else if text.Answer == "" {
			t.Errorf(`%s: the exercise needs a section "## Answer"`, e.Name)
		}
		if n := utf8.RuneCountInString(e.Java.Headline); e.Java.Source != "" && (n == 0 || n > 60) {
			t.Errorf("%s: the summary needs a Java headline of at most 60 characters, not %q", e.Name, e.Java.Headline)
		}
		if quoted := lesson.Quoted(e.Quoted); len(quoted) != len(e.Code) {
			t.Errorf("%s quotes %d files, want %d; run make generate", e.Name, len(quoted), len(e.Code))
		}
	}
}
