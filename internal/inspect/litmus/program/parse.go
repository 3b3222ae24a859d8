package program

import (
	"fmt"
	"strconv"
	"strings"
)

type parser struct {
	scanner
	Program
	intel bool    // X86 is written in Intel's syntax, and X86_64 in AT&T's
	uses  []usage // for each of Variables
	// spellings holds how the part of the file being read spells each cell.
	spellings map[string]string
	// places holds where each observed variable stands in a State, in the order they were first named.
	places []int
}

// Parse reads one test. Its error is an [*Error], unless the text is over the limit.
func Parse(text string) (_ *Program, err error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the file is over the limit of %d KiB; a .litmus file holds one small test", MaxBytes>>10)
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	p := parser{scanner: scan(text)}
	for _, part := range []func(){p.header, p.initialState, p.code, p.settleSizes, p.condition} {
		p.spellings = map[string]string{}
		part()
	}
	return &p.Program, nil
}

// header reads "X86 name" and the description, and skips the Key=value lines of generators.
func (p *parser) header() {
	arch := p.next()
	p.intel = arch.lower() == "x86"
	if !p.intel && arch.lower() != "x86_64" {
		fail(arch.line, "a test starts with X86 or X86_64 and its name, but found %v; no other architecture is covered", arch)
	}
	for t := p.peek(); t.line == arch.line && !p.at("{", "") && t.text[0] != '"' && (p.Name == "" || !t.spaced); t = p.peek() {
		p.Name += p.next().text
	}
	if p.Name == "" {
		fail(arch.line, "the test has no name; write one after %s", arch.text)
	}
	for !p.accept("{") {
		t := p.next()
		if t.text == "" {
			fail(t.line, "the initial state is missing; write { } before the threads if everything starts at zero")
		}
		if t.text[0] == '"' && p.Description == "" {
			p.Description = strings.Trim(t.text, `"`)
		}
	}
}

var typeSizes = map[string]Size{
	"char": 1, "int8_t": 1, "uint8_t": 1, "short": 2, "int16_t": 2, "uint16_t": 2,
	"int": 4, "int32_t": 4, "uint32_t": 4, "long": 8, "int64_t": 8, "uint64_t": 8,
}

// initialState reads items such as "x=1", "uint64_t 0:rax" and "int y=2" up to the closing brace.
func (p *parser) initialState() {
	for !p.accept("}") {
		if p.accept(";") {
			continue
		}
		first := p.peek()
		size := typeSizes[first.lower()]
		if size != 0 {
			p.next()
		} else if first.isName() && p.second().isName() && p.second().line == first.line {
			fail(first.line, "the type %v is not covered; use int, int64_t, uint64_t or another integer type", first)
		}
		index := p.location().Index
		v, u := &p.Variables[index], &p.uses[index]
		v.Declared = true
		if size != 0 {
			v.Size, v.Unsigned = size, first.lower()[0] == 'u'
		}
		if p.accept("=") {
			if u.initialised {
				fail(first.line, "%s is given two initial values; keep one", v.Name)
			}
			v.Initial, u.initialised = p.number(), true
		}
		if !p.at("}") {
			p.expect(";", "or } after an item of the initial state")
		}
	}
}

// code reads the table of instructions, which has a column for each thread.
func (p *parser) code() {
	p.accept(";")
	for more := true; more; more = p.accept("|") {
		if len(p.Threads) == MaxThreads {
			fail(p.peek().line, "the test is over the limit of %d threads", MaxThreads)
		}
		p.expect("P"+strconv.Itoa(len(p.Threads)), "to head the next thread")
		p.Threads = append(p.Threads, nil)
	}
	p.expect(";", "after the names of the threads")
	for !p.at("exists", "forall", "~", "not", "final", "(", "locations", "filter", "") {
		line := p.peek().line
		for t := range p.Threads {
			if !p.at("|", ";", "") {
				if len(p.Threads[t]) == MaxInstructions {
					fail(line, "P%d is over the limit of %d instructions", t, MaxInstructions)
				}
				p.Threads[t] = append(p.Threads[t], p.instruction(t))
			}
			end := "|"
			if t == len(p.Threads)-1 {
				end = ";"
			}
			if !p.accept(end) {
				fail(line, "expected %s after P%d's column, but found %v; a row has one column for each thread, and ends with ;", end, t, p.peek())
			}
		}
	}
}
