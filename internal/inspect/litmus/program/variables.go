package program

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A usage is what the parser knows of a variable beyond the program.
type usage struct {
	line        int  // where it is first named
	size        Size // of the widest instruction that uses it
	initialised bool
}

const stackPointer = 4

// registerNames has each register's names by size, in the order of their numbers in machine code.
var registerNames = func() map[Size][]string {
	names := map[Size][]string{
		1: strings.Fields("al cl dl bl spl bpl sil dil"),
		2: strings.Fields("ax cx dx bx sp bp si di"),
		4: strings.Fields("eax ecx edx ebx esp ebp esi edi"),
		8: strings.Fields("rax rcx rdx rbx rsp rbp rsi rdi"),
	}
	for size, suffix := range map[Size]string{1: "b", 2: "w", 4: "d", 8: ""} {
		for n := 8; n < 16; n++ {
			names[size] = append(names[size], "r"+strconv.Itoa(n)+suffix)
		}
	}
	return names
}()

// lookUpRegister returns a size of 0 for a name that is no register's.
func lookUpRegister(name string) (number int, size Size) {
	for size, names := range registerNames {
		if number := slices.Index(names, name); number >= 0 {
			return number, size
		}
	}
	return 0, 0
}

// wordSize is the size of the architecture's registers.
func (p *parser) wordSize() Size {
	if p.intel {
		return 4
	}
	return 8
}

// cased writes a mnemonic or a register in the syntax's usual letter case.
func (p *parser) cased(s string) string {
	if p.intel {
		return strings.ToUpper(s)
	}
	return strings.ToLower(s)
}

// register returns the thread's register of this name, with the size that the name implies.
func (p *parser) register(thread int, name token) View {
	number, size := lookUpRegister(name.lower())
	switch {
	case size == 0:
		fail(name.line, "%v is not a register that is covered; use one such as %s, and put a cell's name in brackets", name, p.cased("eax"))
	case number == stackPointer:
		fail(name.line, "%v is the stack pointer, which a test may not use; choose another register", name)
	case p.intel && (size == 8 || number >= 8):
		fail(name.line, "X86 has no register %v; start the file with X86_64 and use AT&T syntax", name)
	}
	index := slices.IndexFunc(p.Variables, func(v Variable) bool { return v.Thread == thread && v.Register == number })
	if index < 0 {
		index = p.add(Variable{Name: p.cased(registerNames[p.wordSize()][number]), Thread: thread, Register: number}, name.line)
	}
	return View{Variable{Name: p.cased(name.text), Thread: thread, Size: size}, index}
}

// cell returns the cell of this name, in any letter case. herd7 would take x and X for two
// cells, so a part of the file that has both is ambiguous.
func (p *parser) cell(name token) View {
	if _, size := lookUpRegister(name.lower()); size >= 4 || !name.isName() {
		fail(name.line, "expected a cell's name, but found %v; a test cannot compute an address, and a register in a condition is written 0:%s", name, p.cased("eax"))
	}
	if other, ok := p.spellings[name.lower()]; ok && other != name.text {
		fail(name.line, "%q and %v differ only in letter case; spell one cell one way, or give two cells different names", other, name)
	}
	p.spellings[name.lower()] = name.text
	index := slices.IndexFunc(p.Variables, func(v Variable) bool { return v.Thread == Memory && strings.EqualFold(v.Name, name.text) })
	if index < 0 {
		index = p.add(Variable{Name: name.text, Thread: Memory}, name.line)
	}
	return View{Variable{Name: p.Variables[index].Name, Thread: Memory, Size: 8}, index}
}

func (p *parser) add(v Variable, line int) (index int) {
	siblings := 0
	for _, other := range p.Variables {
		if other.Thread == v.Thread {
			siblings++
		}
	}
	if v.Thread == Memory && siblings == MaxCells {
		fail(line, "the test is over the limit of %d cells", MaxCells)
	} else if v.Thread != Memory && siblings == MaxRegisters {
		fail(line, "P%d is over the limit of %d registers", v.Thread, MaxRegisters)
	}
	p.Variables, p.uses = append(p.Variables, v), append(p.uses, usage{line: line})
	return len(p.Variables) - 1
}

// location reads "x", "[x]", "0:rax" or "P0:rax".
func (p *parser) location() View {
	if p.accept("[") {
		v := p.cell(p.next())
		p.expect("]", "after the cell's name")
		return v
	}
	t := p.next()
	if !p.accept(":") {
		return p.cell(t)
	}
	thread, err := strconv.Atoi(strings.TrimPrefix(t.lower(), "p"))
	if err != nil || thread >= MaxThreads {
		fail(t.line, "%v is not the number of a thread, from 0 to %d", t, MaxThreads-1)
	}
	p.accept("%")
	v := p.register(thread, p.next())
	v.Name = fmt.Sprintf("%d:%s", thread, v.Name)
	return v
}

// settleSizes gives a size to each instruction that states none, and then to each variable.
func (p *parser) settleSizes() {
	for _, thread := range p.Threads {
		for i := range thread {
			in := &thread[i]
			if in.Size == 0 && in.Dst.Kind == Cell {
				in.Size = cmp.Or(p.uses[in.Dst.Index].size, p.Variables[in.Dst.Index].Size, 4)
				p.use(*in)
			}
			if in.Src.Kind != Constant {
				continue
			}
			if !in.Size.holds(in.Src.Value) {
				fail(in.Line, "the constant in %s does not fit in %d bits", in.Text, 8*in.Size)
			}
			if in.Size == 8 && (in.Dst.Kind == Cell || in.Op != Mov) && Size(4).Signed(in.Src.Value) != int64(in.Src.Value) {
				fail(in.Line, "x86 has no %s, since the constant needs over 32 signed bits; move it to a register first", in.Text)
			}
		}
	}
	for index := range p.Variables {
		p.settleSize(index)
	}
}

// settleSize makes a variable as wide as its type and its instructions need.
func (p *parser) settleSize(index int) {
	v, u := &p.Variables[index], p.uses[index]
	if v.Thread >= len(p.Threads) {
		fail(u.line, "%d:%s belongs to no thread; the last is P%d", v.Thread, v.Name, len(p.Threads)-1)
	}
	typed := v.Size != 0
	v.Size = max(v.Size, u.size)
	if v.Size == 0 || !typed && v.Thread != Memory && !v.Size.holds(v.Initial) {
		v.Size = p.wordSize()
	}
	if !v.Size.holds(v.Initial) {
		fail(u.line, "the initial value of %s does not fit in its %d bits", v.Name, 8*v.Size)
	}
	v.Initial = v.Size.Cut(v.Initial)
}

// use records the size at which an instruction uses its variables.
func (p *parser) use(in Instruction) {
	for _, o := range []Operand{in.Dst, in.Src, in.Accumulator} {
		if o.Kind != Cell && o.Kind != Register {
			continue
		}
		u := &p.uses[o.Index]
		if o.Kind == Cell && u.size != 0 && u.size != in.Size {
			fail(in.Line, "%s uses %d bits of %s, and another instruction uses %d; x86-TSO does not cover mixed sizes, so use one",
				in.Text, 8*in.Size, p.Variables[o.Index].Name, 8*u.size)
		}
		u.size = max(u.size, in.Size)
	}
}
