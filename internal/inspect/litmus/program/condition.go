package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Quantifier says what the test's author expects of the proposition.
type Quantifier string

// The quantifiers.
const (
	Exists    Quantifier = "exists"
	NotExists Quantifier = "~exists"
	ForAll    Quantifier = "forall"
)

// A Condition is a test's question about its final states.
type Condition struct {
	Quantifier  Quantifier
	Proposition string
	Holds       func(State) bool // whether the proposition is true of a state
}

// A proposition is parsed before the observed variables are sorted, so it reads them by the
// order in which they were first named.
type proposition func(value func(named int) uint64) bool

// condition reads the locations line and the condition, which end the file.
func (p *parser) condition() {
	if p.accept("locations") {
		p.expect("[", "after locations")
		for !p.accept("]") {
			if !p.accept(";") {
				p.observe()
			}
		}
	}
	start := p.peek()
	var text strings.Builder
	var holds proposition
	switch {
	case start.text == "" && len(p.Observed) > 0:
		p.Condition.Quantifier, holds = ForAll, func(func(int) uint64) bool { return true }
		text.WriteString("true")
	case p.at("filter"):
		fail(start.line, `filter is not covered; join its proposition to the condition with /\`)
	case p.accept("exists"):
		p.Condition.Quantifier = Exists
	case p.accept("forall"):
		p.Condition.Quantifier = ForAll
	case p.accept("~", "not") && p.accept("exists"):
		p.Condition.Quantifier = NotExists
	default:
		fail(start.line, "expected a condition that starts with exists, ~exists or forall, but found %v", p.peek())
	}
	if holds == nil {
		holds = p.disjunction(&text)
	}
	if p.accept(";"); !p.at("") {
		fail(p.peek().line, `found %v after the condition; a file holds one test, and a condition is joined by /\, \/ and not`, p.peek())
	}
	if len(p.Observed) == 0 {
		fail(start.line, "the condition names no register or cell, so there is nothing to observe")
	}

	named := slices.Clone(p.Observed)
	slices.SortStableFunc(p.Observed, func(a, b View) int {
		return cmp.Or(cmp.Compare(uint(a.Thread), uint(b.Thread)), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	places := make([]int, len(named))
	for i, v := range named {
		places[i] = slices.Index(p.Observed, v)
	}
	p.Condition.Proposition = text.String()
	p.Condition.Holds = func(s State) bool { return holds(func(i int) uint64 { return s[places[i]] }) }
}

// observe reads a location, and returns its index in Observed.
func (p *parser) observe() int {
	line, known := p.peek().line, len(p.Variables)
	v := p.location()
	if v.Index == known {
		p.settleSize(v.Index)
		p.Warnings = append(p.Warnings, fmt.Sprintf("Line %d names %s, which the test neither declares nor uses, so it is always 0.", line, v.Name))
	}
	v.Size, v.Unsigned = min(v.Size, p.Variables[v.Index].Size), p.Variables[v.Index].Unsigned
	if i := slices.IndexFunc(p.Observed, func(o View) bool { return o.Index == v.Index && o.Size == v.Size }); i >= 0 {
		return i
	}
	p.Observed = append(p.Observed, v)
	return len(p.Observed) - 1
}

// The three functions below also write what they read to text, in one spelling.

func (p *parser) disjunction(text *strings.Builder) proposition {
	left := p.conjunction(text)
	if !p.accept(`\/`) {
		return left
	}
	text.WriteString(` \/ `)
	right := p.disjunction(text)
	return func(value func(int) uint64) bool { return left(value) || right(value) }
}

func (p *parser) conjunction(text *strings.Builder) proposition {
	left := p.term(text)
	if !p.accept(`/\`) {
		return left
	}
	text.WriteString(` /\ `)
	right := p.conjunction(text)
	return func(value func(int) uint64) bool { return left(value) && right(value) }
}

func (p *parser) term(text *strings.Builder) proposition {
	switch t := p.peek(); {
	case p.accept("not", "~"):
		text.WriteString("not ")
		inner := p.term(text)
		return func(value func(int) uint64) bool { return !inner(value) }
	case p.accept("("):
		text.WriteString("(")
		inner := p.disjunction(text)
		p.expect(")", `or /\ or \/ in the condition`)
		text.WriteString(")")
		return inner
	case p.accept("true", "false"):
		text.WriteString(t.lower())
		truth := t.lower() == "true"
		return func(func(int) uint64) bool { return truth }
	}
	line := p.peek().line
	i := p.observe()
	v := p.Observed[i]
	equal := !p.accept("!=", "<>")
	if equal && !p.accept("==") {
		p.expect("=", "or != after "+v.Name)
	}
	want := p.number()
	if !v.Size.holds(want) {
		fail(line, "%s has %d bits, so it can never be %d", v.Name, 8*v.Size, int64(want))
	}
	want = v.Size.Cut(want)
	if !equal {
		v.Name += "!"
	}
	text.WriteString(v.Format(want))
	return func(value func(int) uint64) bool { return (value(i) == want) == equal }
}
