package disasm

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"sort"
)

// A pclntab is the runtime's table of functions, lines and inlined calls, which stripping leaves
// in place. debug/gosym reads neither inlining nor the start of a cgo binary's Go text. The layouts
// are those of pcHeader, moduledata, _func and inlinedCall in package runtime.
type pclntab struct {
	layout
	text                           uint64
	count                          int
	names, units, files, pcs, ftab table
	funcdata                       table // moduledata.gofunc; nil if it was not found
}

// A layout holds the offsets that changed between Go 1.18 and Go 1.20.
type layout struct {
	funcSize                             uint32
	inlineSize, inlineName, inlineParent uint32
}

var layouts = map[uint32]layout{
	0xfffffff0: {funcSize: 40, inlineSize: 20, inlineName: 12, inlineParent: 16},
	0xfffffff1: {funcSize: 44, inlineSize: 16, inlineName: 4, inlineParent: 8},
}

const (
	// Byte offsets in _func.
	funcName, funcFile, funcLine, funcNumPCData, funcUnit = 4, 20, 24, 28, 32
	// PCDATA_InlTreeIndex and FUNCDATA_InlTree.
	inlineIndexTable, inlineTreeData = 2, 3
	// Word offsets in moduledata. The field gofunc moves between releases, within this range.
	moduleText, moduleGofuncFirst, moduleGofuncLast = 22, 38, 56
)

// A table reads as zeros past its end, so that a damaged binary cannot cause a panic.
type table []byte

func (t table) from(off uint64) table { return t[min(off, uint64(len(t))):] }

func (t table) u32(off uint32) uint32 {
	if t = t.from(uint64(off)); len(t) < 4 {
		return 0
	}
	return le.Uint32(t)
}

func (t table) word(i uint32) uint64 { return uint64(t.u32(8*i)) | uint64(t.u32(8*i+4))<<32 }

func (t table) str(off uint32) string {
	s, _, _ := bytes.Cut(t.from(uint64(off)), []byte{0})
	return string(s)
}

// findPclntab looks for the moduledata, which begins with pointers to the table and to its names.
func findPclntab(img image) *pclntab {
	for _, s := range img {
		if s.Flags&elf.PF_W == 0 {
			continue
		}
		for module := table(s.data).from(-s.Vaddr % 8); len(module) >= 16; module = module[8:] {
			addr := le.Uint64(module)
			header := table(img.at(addr))
			l, ok := layouts[header.u32(0)]
			if !ok || module.word(1) != addr+header.word(4) {
				continue
			}
			t := &pclntab{
				layout: l, text: module.word(moduleText),
				names: header.from(header.word(4)), units: header.from(header.word(5)),
				files: header.from(header.word(6)), pcs: header.from(header.word(7)), ftab: header.from(header.word(8)),
			}
			t.count = int(min(header.word(1), uint64(len(t.ftab)/8)))
			for i := range t.count {
				if t.entry(i) > t.entry(i+1) {
					return nil
				}
			}
			t.findFuncdata(img, module)
			return t
		}
	}
	return nil
}

// findFuncdata picks the field of the moduledata under which inlining trees make sense.
func (t *pclntab) findFuncdata(img image, module table) {
	for w := uint32(moduleGofuncFirst); w <= moduleGofuncLast; w++ {
		if t.funcdata = img.at(module.word(w)); t.inlineTreesValid() {
			return
		}
	}
	t.funcdata = nil
}

// inlineTreesValid checks the first call in the first few trees. Offset zero is a real
// name, but mostly zeros are some other data.
func (t *pclntab) inlineTreesValid() bool {
	checked, zeros := 0, 0
	for i := 0; i < t.count && checked < 64; i++ {
		tree, ok := t.inlineTree(t.record(i))
		if !ok {
			continue
		}
		checked++
		switch name := tree.u32(t.inlineName); {
		case uint64(tree.u32(t.inlineParent)) >= t.entry(i+1)-t.entry(i):
			return false
		case name == 0:
			zeros++
		case uint64(name) >= uint64(len(t.names)) || t.names[name-1] != 0:
			return false
		}
	}
	return 2*zeros <= checked
}

// entry returns the address of function i, or for i == count the end of the last one.
func (t *pclntab) entry(i int) uint64 { return t.text + uint64(t.ftab.u32(uint32(8*i))) }

func (t *pclntab) record(i int) table { return t.ftab.from(uint64(t.ftab.u32(uint32(8*i + 4)))) }

func (t *pclntab) name(i int) string { return t.names.str(t.record(i).u32(funcName)) }

func (t *pclntab) inlineTree(record table) (table, bool) {
	if record.u32(t.funcSize-4)>>24 <= inlineTreeData { // nfuncdata is the last byte
		return nil, false
	}
	off := record.u32(t.funcSize + 4*(record.u32(funcNumPCData)+inlineTreeData))
	return t.funcdata.from(uint64(off)), off != ^uint32(0)
}

// A run gives a value to the offsets in a function that lie below end and past the previous run.
type run struct {
	end   uint64
	value int32
}

type runs []run

// runs decodes the pc-value table at off: pairs of a zigzag value delta and a pc delta.
func (t *pclntab) runs(off uint32) runs {
	if off == 0 {
		return nil
	}
	var all runs
	r, p := run{value: -1}, t.pcs.from(uint64(off))
	for {
		delta, n := binary.Varint(p)
		if n <= 0 || delta == 0 && all != nil {
			return all
		}
		size, m := binary.Uvarint(p[n:])
		if m <= 0 {
			return all
		}
		p = p[n+m:]
		r = run{r.end + size, r.value + int32(delta)}
		all = append(all, r)
	}
}

func (rs runs) at(off uint64) int32 {
	if i := sort.Search(len(rs), func(i int) bool { return off < rs[i].end }); i < len(rs) {
		return rs[i].value
	}
	return -1
}

// sources returns a function that gives the frames at an offset in function i, innermost first,
// and the size of its code without the padding.
func (t *pclntab) sources(i int) (at func(off uint64) []Frame, size uint64) {
	const maxDepth = 100 // ends a cycle in a damaged tree
	record := t.record(i)
	files, lines := t.runs(record.u32(funcFile)), t.runs(record.u32(funcLine))
	var inlined runs
	tree, ok := t.inlineTree(record)
	if ok && t.funcdata != nil && record.u32(funcNumPCData) > inlineIndexTable {
		inlined = t.runs(record.u32(t.funcSize + 4*inlineIndexTable))
	}
	if len(lines) > 0 {
		size = lines[len(lines)-1].end
	}
	outermost := t.name(i)
	return func(off uint64) []Frame {
		var frames []Frame
		for len(frames) < maxDepth && lines.at(off) >= 0 {
			file := t.files.str(t.units.u32(4 * (record.u32(funcUnit) + uint32(files.at(off)))))
			frame := Frame{Function: outermost, File: file, Line: int(lines.at(off))}
			index := inlined.at(off)
			if index < 0 {
				return append(frames, frame)
			}
			call := tree.from(uint64(index) * uint64(t.inlineSize))
			frame.Function = t.names.str(call.u32(t.inlineName))
			frames = append(frames, frame)
			off = uint64(call.u32(t.inlineParent))
		}
		return frames
	}, size
}
