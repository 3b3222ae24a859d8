package program

import (
	"cmp"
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
	Proposition string           // in one spelling, however the file has it
	Holds       func(State) bool // whether the proposition is true of a state
	Comparisons []Comparison
}

// A Comparison is a place where the proposition compares a variable with a number.
type Comparison struct {
	View
	Value uint64
	Line  int
}

type proposition = func(State) bool

// connectives go from the loosest to the tightest. As in herd7, that is implication.
var connectives = []struct {
	word string
	join func(a, b bool) bool
}{
	{`\/`, func(a, b bool) bool { return a || b }},
	{`/\`, func(a, b bool) bool { return a && b }},
	{`=>`, func(a, b bool) bool { return !a || b }},
}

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
	switch {
	case p.at("") && len(p.Observed) > 0:
		p.Condition.Quantifier = ForAll
		p.tokens = append([]token{{text: "true"}}, start)
	case p.at("filter"):
		fail(start.line, `filter is not covered; join its proposition to the condition with /\`)
	case p.accept("final"), p.at("("):
		p.Condition.Quantifier = Exists
	default:
		p.Condition.Quantifier = p.quantifier()
	}
	var text strings.Builder
	p.Condition.Holds = p.proposition(0, &text)
	p.Condition.Proposition = text.String()
	if p.accept(";"); p.accept("with") {
		p.expectations()
	}
	if !p.at("") {
		fail(p.peek().line, `found %v after the condition; a file holds one test, and a condition is joined by /\, \/, => and not`, p.peek())
	}
	if len(p.Observed) == 0 {
		fail(start.line, "the condition names no register or cell, so there is nothing to observe")
	}

	named := slices.Clone(p.Observed)
	slices.SortStableFunc(p.Observed, func(a, b View) int {
		return cmp.Or(cmp.Compare(uint(a.Thread), uint(b.Thread)), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	for _, v := range named {
		p.places = append(p.places, slices.Index(p.Observed, v))
	}
}

func (p *parser) quantifier() Quantifier {
	switch {
	case p.accept("exists"):
		return Exists
	case p.accept("forall"):
		return ForAll
	case !p.accept("~", "not") || !p.accept("exists"):
		fail(p.peek().line, "expected a condition that starts with exists, ~exists or forall, but found %v", p.peek())
	}
	return NotExists
}

// expectations reads what an older file expects of each model, as in "tso: ~exists; default: exists".
func (p *parser) expectations() {
	byModel := map[string]Quantifier{}
	for p.second().text == ":" {
		model := p.next().lower()
		p.next()
		byModel[model] = p.quantifier()
		p.accept(";")
	}
	p.Condition.Quantifier = cmp.Or(byModel["x86tso"], byModel["tso"], byModel["default"], p.Condition.Quantifier)
}

// observe reads a location, and returns it with a function that finds its value in a state.
func (p *parser) observe() (View, func(State) uint64) {
	line, known := p.peek().line, len(p.Variables)
	v := p.location()
	if v.Index == known {
		p.settleSize(v.Index)
		p.Unused = append(p.Unused, Mention{line, v.Name})
	}
	v.Size, v.Unsigned = min(v.Size, p.Variables[v.Index].Size), p.Variables[v.Index].Unsigned
	i := slices.IndexFunc(p.Observed, func(o View) bool { return o.Index == v.Index && o.Size == v.Size })
	if i < 0 {
		i, p.Observed = len(p.Observed), append(p.Observed, v)
	}
	return p.Observed[i], func(s State) uint64 { return s[p.places[i]] }
}

// proposition reads terms that are joined by the connective of this level, or by tighter ones.
func (p *parser) proposition(level int, text *strings.Builder) proposition {
	if level == len(connectives) {
		return p.term(text)
	}
	left, c := p.proposition(level+1, text), connectives[level]
	if !p.accept(c.word) {
		return left
	}
	text.WriteString(" " + c.word + " ")
	right := p.proposition(level, text)
	return func(s State) bool { return c.join(left(s), right(s)) }
}

func (p *parser) term(text *strings.Builder) proposition {
	switch t := p.peek(); {
	case p.accept("not", "~"):
		text.WriteString("not ")
		inner := p.term(text)
		return func(s State) bool { return !inner(s) }
	case p.accept("("):
		text.WriteString("(")
		inner := p.proposition(0, text)
		p.expect(")", `or /\ or \/ in the condition`)
		text.WriteString(")")
		return inner
	case p.accept("true", "false"):
		text.WriteString(t.lower())
		truth := t.lower() == "true"
		return func(State) bool { return truth }
	}
	return p.comparison(text)
}

// comparison reads "x=1", "x!=1" or "0:rax=1:rbx".
func (p *parser) comparison(text *strings.Builder) proposition {
	line := p.peek().line
	v, value := p.observe()
	equal, sign := !p.accept("!=", "<>"), "!="
	if equal {
		if sign = "="; !p.accept("==") {
			p.expect("=", "or != after "+v.Name)
		}
	}
	if p.at("[") || p.second().text == ":" {
		w, other := p.observe()
		if w.Size != v.Size {
			fail(line, "%s has %d bits and %s has %d; compare values of one size", v.Name, 8*v.Size, w.Name, 8*w.Size)
		}
		if w.Thread == Memory {
			w.Name = "[" + w.Name + "]" // a bare name would be the cell's address
		}
		text.WriteString(v.Name + sign + w.Name)
		return func(s State) bool { return (value(s) == other(s)) == equal }
	}
	want := p.number()
	if !v.Size.holds(want) {
		fail(line, "%s has %d bits, so it can never be %d", v.Name, 8*v.Size, int64(want))
	}
	text.WriteString(v.Name + sign + v.Number(want))
	p.Condition.Comparisons = append(p.Condition.Comparisons, Comparison{v, v.Size.Cut(want), line})
	return func(s State) bool { return (value(s) == v.Size.Cut(want)) == equal }
}
