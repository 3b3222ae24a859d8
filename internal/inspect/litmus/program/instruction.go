package program

import (
	"regexp"
	"slices"
	"strconv"
)

// A form is the kinds of an instruction's destination and source.
type form [2]Kind

var (
	unary     = []form{{Cell, None}, {Register, None}}
	binary    = []form{{Cell, Register}, {Cell, Constant}, {Register, Cell}, {Register, Register}, {Register, Constant}}
	mnemonics = map[string]struct {
		op    Op
		forms []form
	}{
		"mov":     {Mov, binary},
		"mfence":  {Mfence, []form{{None, None}}},
		"xchg":    {Xchg, []form{{Cell, Register}, {Register, Register}}},
		"add":     {Add, binary},
		"sub":     {Sub, binary},
		"and":     {And, binary},
		"or":      {Or, binary},
		"xor":     {Xor, binary},
		"inc":     {Inc, unary},
		"dec":     {Dec, unary},
		"neg":     {Neg, unary},
		"not":     {Not, unary},
		"xadd":    {Xadd, []form{{Cell, Register}}},
		"cmpxchg": {Cmpxchg, []form{{Cell, Register}}},
	}
	suffixSizes = map[byte]Size{'b': 1, 'w': 2, 'l': 4, 'q': 8}
)

const (
	covered    = "a test may use MOV, MFENCE, XCHG, ADD, SUB, AND, OR, XOR, INC, DEC, NEG, NOT, XADD and CMPXCHG"
	noBranches = "a test cannot branch; write the one path that matters, or write the protocol as a Go test and run fencebench check (see docs/check.md)"
)

var branching = regexp.MustCompile(`^(j[a-z]{1,4}|loop[a-z]*|cmov[a-z]+|set[a-z]{1,3}|(cmp|test)[bwlq]?)$`)

func (p *parser) instruction(thread int) Instruction {
	lock := p.accept("lock")
	if lock {
		p.accept(";")
	}
	word := p.next()
	if p.at(":") {
		fail(word.line, "the label %v is not covered, since %s", word, noBranches)
	}
	if branching.MatchString(word.lower()) {
		fail(word.line, "the instruction %v is not covered, since %s", word, noBranches)
	}
	in := Instruction{Line: word.line, Text: p.cased(word.text)}
	m, known := mnemonics[word.lower()]
	if name := word.lower(); !known && name != "" {
		m, known = mnemonics[name[:len(name)-1]]
		in.Size = suffixSizes[name[len(name)-1]]
		known = known && in.Size != 0 && in.Size <= p.wordSize() && m.op != Mfence
	}
	if !known {
		fail(word.line, "the instruction %v is not covered; %s", word, covered)
	}
	if in.Op = m.op; lock {
		in.Text = p.cased("lock ") + in.Text
	}
	if in.Op != Mfence {
		p.operands(thread, &in)
	}

	in.Unlocked = in.Op > Xchg && !lock
	switch {
	case in.Op >= Xadd && in.Dst.Kind == Register && in.Src.Kind == Register:
		fail(in.Line, "%s is not covered; give it a cell as its destination", in.Text)
	case !slices.Contains(m.forms, form{in.Dst.Kind, in.Src.Kind}):
		fail(in.Line, "x86 has no instruction %s; %s", in.Text, p.syntax())
	case lock && !in.Locked():
		fail(in.Line, "%s cannot have the LOCK prefix; that is for XCHG or arithmetic with a cell as its destination", in.Text)
	case in.Op == Cmpxchg:
		in.Accumulator = Operand{Kind: Register, Index: p.register(thread, token{text: "eax", line: in.Line}).Index}
	}
	if in.Size != 0 {
		p.use(in)
	}
	return in
}

func (p *parser) syntax() string {
	if p.intel {
		return "an X86 test puts the destination first, as in MOV [x],$1 and MOV EAX,[x]"
	}
	return "an X86_64 test puts the destination last, as in movl $1,(x) and movl (x),%eax"
}

// operands reads one or two operands into in, and takes its size from their registers.
func (p *parser) operands(thread int, in *Instruction) {
	first, text := p.operand(thread, in)
	in.Dst, in.Text = first, in.Text+" "+text
	if !p.accept(",") {
		return
	}
	second, text := p.operand(thread, in)
	in.Src, in.Text = second, in.Text+","+text
	if !p.intel {
		in.Dst, in.Src = in.Src, in.Dst
	}
	// herd7 puts the cell of a CMPXCHG first in both syntaxes. Only one order is an instruction.
	if (in.Op == Xchg || in.Op == Cmpxchg) && in.Src.Kind == Cell {
		in.Dst, in.Src = in.Src, in.Dst
	}
}

func (p *parser) operand(thread int, in *Instruction) (_ Operand, text string) {
	t := p.peek()
	switch {
	case p.accept("(", "["):
		p.accept("%") // so that the refusal names the register
		v := p.cell(p.next())
		p.expect(map[string]string{"(": ")", "[": "]"}[t.text], "after the cell's name, since a test cannot compute an address")
		if p.intel {
			return Operand{Kind: Cell, Index: v.Index}, "[" + v.Name + "]"
		}
		return Operand{Kind: Cell, Index: v.Index}, "(" + v.Name + ")"

	case p.at("|", ";", ",", ""):
		fail(in.Line, "%s lacks an operand; %s", in.Text, p.syntax())

	case t.isName() || t.text == "%":
		// The wrong syntax would silently turn a load into a store.
		if p.accept("%") == p.intel {
			fail(t.line, "%v does not start an operand in this syntax; %s", t, p.syntax())
		}
		v := p.register(thread, p.next())
		if in.Size != 0 && in.Size != v.Size {
			fail(t.line, "%s has %d bits, but the rest of the instruction has %d; use one size", v.Name, 8*v.Size, 8*in.Size)
		}
		in.Size = v.Size
		if !p.intel {
			v.Name = "%" + v.Name
		}
		return Operand{Kind: Register, Index: v.Index}, v.Name
	}
	p.accept("$")
	value := p.number()
	if p.at("(", "[") {
		fail(t.line, "a test cannot compute an address; name a cell without an offset")
	}
	return Operand{Kind: Constant, Value: value}, "$" + strconv.FormatInt(int64(value), 10)
}
