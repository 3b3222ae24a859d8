package x86

import (
	"fmt"
	"strings"
)

// A Syntax is a way of writing instructions.
type Syntax string

// The syntaxes. AT&T and Intel are as GNU objdump writes them.
const (
	Go    Syntax = "go"
	ATT   Syntax = "att"
	Intel Syntax = "intel"
)

// Symbols gives the name and start of the symbol that holds an address, or "".
type Symbols func(addr uint64) (name string, start uint64)

// Format writes the instruction. Symbols may be nil.
func (in Inst) Format(syntax Syntax, symbols Symbols) string {
	p := printer{in, symbols}
	switch {
	case in.Op == "" && syntax == Go:
		return p.bytes("BYTE $%#02x", "; ")
	case in.Op == "":
		return ".byte " + p.bytes("%#02x", ", ")
	case syntax == ATT:
		return p.att()
	case syntax == Intel:
		return p.intel()
	}
	return p.plan9()
}

type printer struct {
	Inst
	symbols Symbols
}

func (p printer) bytes(format, separator string) string {
	parts := make([]string, len(p.Bytes))
	for i, b := range p.Bytes {
		parts[i] = fmt.Sprintf(format, b)
	}
	return strings.Join(parts, separator)
}

// symbol writes addr as a name and an offset, or returns "". Exact leaves an offset unnamed.
func (p printer) symbol(addr uint64, exact bool) string {
	if p.symbols == nil {
		return ""
	}
	switch name, start := p.symbols(addr); {
	case name == "" || addr == start:
		return name
	case exact:
		return ""
	default:
		return fmt.Sprintf("%s+%d", name, addr-start)
	}
}

// target writes a branch's target. Within a function an address is easier to find than an offset.
func (p printer) target(suffix string) string {
	if name := p.symbol(p.Target, p.Op != "CALL"); name != "" {
		return name + suffix
	}
	return fmt.Sprintf("%#x", p.Target)
}

func join(mnemonic string, operands []string, separator string) string {
	return strings.TrimSpace(mnemonic + " " + strings.Join(operands, separator))
}

var sizeSuffixes = map[int]string{8: "B", 16: "W", 32: "L", 64: "Q"}

func sizeSuffix(bits int) string { return sizeSuffixes[bits] }
