package disasm

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

// symbols name what the pclntab does not: variables, C functions and calls into shared libraries.
// They are sorted by address.
type symbols []elf.Symbol

func readSymbols(f *elf.File) symbols {
	all, _ := f.Symbols() // a stripped binary has none
	all = slices.DeleteFunc(all, func(s elf.Symbol) bool {
		kind := elf.ST_TYPE(s.Info)
		return s.Size == 0 || s.Value == 0 || kind != elf.STT_FUNC && kind != elf.STT_OBJECT
	})
	all = append(all, linkageStubs(f)...)
	slices.SortStableFunc(all, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return all
}

// linkageStubs names each entry of the procedure linkage table after the slot that it jumps through.
func linkageStubs(f *elf.File) []elf.Symbol {
	const stubSize = 16
	imports, _ := f.DynamicSymbols()
	slots := make(map[uint64]string)
	for r := range relocations(f) {
		if i := uint64(elf.R_SYM64(r.Info)) - 1; i < uint64(len(imports)) {
			slots[r.Off] = imports[i].Name
		}
	}
	var stubs []elf.Symbol
	for _, s := range f.Sections {
		if s.Name != ".plt" && s.Name != ".plt.sec" {
			continue
		}
		code, _ := s.Data()
		for off := 0; off < len(code); {
			in, ok := x86.Decode(code[off:], s.Addr+uint64(off))
			if name := slots[in.Reference()]; ok && name != "" {
				stubs = append(stubs, elf.Symbol{Name: name + "@plt", Value: in.Addr &^ (stubSize - 1), Size: stubSize})
			}
			off += max(1, len(in.Bytes))
		}
	}
	return stubs
}

func (list symbols) at(addr uint64) (elf.Symbol, bool) {
	i := sort.Search(len(list), func(i int) bool { return list[i].Value > addr }) - 1
	if i < 0 || addr-list[i].Value >= list[i].Size {
		return elf.Symbol{}, false
	}
	return list[i], true
}
