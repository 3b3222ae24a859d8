// Package disasm disassembles the functions of a Go binary for linux/amd64. It needs neither a
// symbol table nor debug information, so stripped binaries and those of go run and go test serve.
//
// Tests that inspect their own binary use package asmtest, which shows how.
package disasm

import (
	"debug/elf"
	"regexp"
	"slices"
	"sort"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

// A Binary is an executable file, held in memory.
type Binary struct {
	Path      string
	GoVersion string
	BuildID   string // the GNU build ID in hexadecimal, if there is one
	PIE       bool

	image   image
	pclntab *pclntab
	symbols symbols
}

// Address returns the address of the code at an offset in the file, or zero.
func (b *Binary) Address(offset uint64) uint64 {
	for _, s := range b.image {
		if s.Flags&elf.PF_X != 0 && offset >= s.Off && offset-s.Off < s.Filesz {
			return s.Vaddr + offset - s.Off
		}
	}
	return 0
}

// HasInlining reports whether the table of inlined calls was found. A newer Go may move it.
func (b *Binary) HasInlining() bool { return b.pclntab.funcdata != nil }

// Funcs disassembles the Go functions whose names match, in address order.
func (b *Binary) Funcs(name *regexp.Regexp) []Func {
	var funcs []Func
	for i := range b.pclntab.count {
		if name.MatchString(b.pclntab.name(i)) {
			funcs = append(funcs, b.goFunc(i))
		}
	}
	return funcs
}

// FuncAt disassembles the function that holds addr. A C function needs the symbol table.
func (b *Binary) FuncAt(addr uint64) (Func, bool) {
	if i, ok := b.index(addr); ok {
		return b.goFunc(i), true
	}
	if s, ok := b.symbols.at(addr); ok && elf.ST_TYPE(s.Info) == elf.STT_FUNC {
		return b.disassemble(s.Name, s.Value, s.Size, func(uint64) []Frame { return nil }), true
	}
	return Func{}, false
}

// SourceAt returns the position and inlining chain of the Go code at addr, innermost first.
func (b *Binary) SourceAt(addr uint64) []Frame {
	i, ok := b.index(addr)
	if !ok {
		return nil
	}
	sources, _ := b.pclntab.sources(i)
	return sources(addr - b.pclntab.entry(i))
}

// Symbol returns the name and address of the function or variable that holds addr, or "" and 0.
func (b *Binary) Symbol(addr uint64) (string, uint64) {
	if i, ok := b.index(addr); ok {
		return b.pclntab.name(i), b.pclntab.entry(i)
	}
	s, _ := b.symbols.at(addr)
	return s.Name, s.Value
}

// Format writes an instruction, with short names for what it refers to.
func (b *Binary) Format(in Inst, syntax x86.Syntax) string {
	return in.Format(syntax, func(addr uint64) (string, uint64) {
		name, start := b.Symbol(addr)
		return ShortName(name), start
	})
}

var importDirs = regexp.MustCompile(`[\w.~%+-]+/|go\.shape\.`)

// ShortName drops the directories from a function's name, and type arguments too long to read.
func ShortName(name string) string {
	const maxArguments = 32
	var short []byte
	depth, open := 0, 0
	for _, c := range []byte(importDirs.ReplaceAllString(name, "")) {
		switch c {
		case '[':
			if depth++; depth == 1 {
				open = len(short) + 1
			}
		case ']':
			if depth--; depth == 0 && len(short)-open > maxArguments {
				short = append(short[:open], "..."...)
			}
		}
		short = append(short, c)
	}
	return string(short)
}

func (b *Binary) index(addr uint64) (int, bool) {
	t := b.pclntab
	i := sort.Search(t.count, func(i int) bool { return addr < t.entry(i+1) })
	return i, i < t.count && addr >= t.entry(i)
}

func (b *Binary) goFunc(i int) Func {
	t := b.pclntab
	sources, size := t.sources(i)
	if room := t.entry(i+1) - t.entry(i); size == 0 || size > room { // C code that Go's linker placed has no lines
		size = room
	}
	return b.disassemble(t.name(i), t.entry(i), size, sources)
}

func (b *Binary) disassemble(name string, entry, size uint64, sources func(off uint64) []Frame) Func {
	f := Func{Name: name, Entry: entry}
	code := b.image.at(entry)
	code = code[:min(uint64(len(code)), size)]
	for off := 0; off < len(code); {
		in := Inst{Source: sources(uint64(off))}
		var ok bool
		if in.Inst, ok = x86.Decode(code[off:], entry+uint64(off)); !ok {
			// Decoding on from the next byte would invent instructions. A new line starts a real one.
			end := off + 1
			for end < len(code) && slices.Equal(sources(uint64(end)), in.Source) {
				end++
			}
			for chunk := range slices.Chunk(code[off:end], 8) {
				in.Inst = x86.Inst{Addr: entry + uint64(off), Bytes: chunk}
				in.Text = b.Format(in, x86.Go)
				f.Insts, off = append(f.Insts, in), off+len(chunk)
			}
			continue
		}
		if in.Op != "CALL" && in.Target-entry < size {
			in.Jump = in.Target
		} else if in.Target != 0 {
			in.Call, _ = b.Symbol(in.Target)
		}
		in.Text = b.Format(in, x86.Go)
		f.Insts, off = append(f.Insts, in), off+len(in.Bytes)
	}
	return f
}
