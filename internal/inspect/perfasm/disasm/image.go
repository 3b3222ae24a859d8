package disasm

import (
	"debug/elf"
	"encoding/binary"
	"io"
	"iter"
)

var le = binary.LittleEndian

// An image is a binary's memory as it would be loaded at its link address.
type image []segment

type segment struct {
	elf.ProgHeader
	data []byte
}

// loadImage reads f's segments from a file of the given size.
func loadImage(f *elf.File, size int64) (image, error) {
	var img image
	budget := 2 * uint64(size) // segments may share a page, but not multiply the file
	for _, p := range f.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		if p.Filesz > budget {
			return nil, io.ErrUnexpectedEOF
		}
		budget -= p.Filesz
		data := make([]byte, p.Filesz)
		if _, err := io.ReadFull(p.Open(), data); err != nil {
			return nil, err
		}
		img = append(img, segment{p.ProgHeader, data})
	}
	// Some linkers leave a position-independent binary's pointers zero until it is loaded.
	for r := range relocations(f) {
		if word := img.at(r.Off); elf.R_X86_64(elf.R_TYPE64(r.Info)) == elf.R_X86_64_RELATIVE && len(word) >= 8 {
			le.PutUint64(word, uint64(r.Addend))
		}
	}
	return img, nil
}

func relocations(f *elf.File) iter.Seq[elf.Rela64] {
	const entrySize = 24
	return func(yield func(elf.Rela64) bool) {
		for _, s := range f.Sections {
			if s.Type != elf.SHT_RELA || s.Flags&elf.SHF_ALLOC == 0 {
				continue
			}
			data, _ := s.Data() // what is missing shows when the function table is not found
			for t := table(data); len(t) >= entrySize; t = t[entrySize:] {
				if !yield(elf.Rela64{Off: t.word(0), Info: t.word(1), Addend: int64(t.word(2))}) {
					return
				}
			}
		}
	}
}

// at returns the bytes from addr to the end of its segment, or nil.
func (img image) at(addr uint64) []byte {
	for _, s := range img {
		if off := addr - s.Vaddr; addr >= s.Vaddr && off < uint64(len(s.data)) {
			return s.data[off:]
		}
	}
	return nil
}
