package perfasm

import (
	"fmt"
	"path"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

// A match is a profile together with the binary that wrote it.
type match struct {
	binary *disasm.Binary
	main   *profile.Mapping // the runtime lists the executable first
}

func newMatch(b *disasm.Binary, p *profile.Profile) (match, error) {
	m := match{b, new(profile.Mapping)}
	if len(p.Mapping) > 0 {
		m.main = p.Mapping[0]
	}
	if why := m.difference(p); why != "" {
		return m, fmt.Errorf("the profile comes from another binary, not %s: %s; name the very file that ran, or profile again", b.Path, why)
	}
	return m, nil
}

// difference says how the profile shows that it is not the binary's, or returns "".
func (m match) difference(p *profile.Profile) string {
	if ours, theirs := m.binary.BuildID, m.main.BuildID; ours != "" && theirs != "" {
		if ours == theirs {
			return ""
		}
		return fmt.Sprintf("it was written by %s with build ID %.12s, and this has %.12s", path.Base(m.main.File), theirs, ours)
	}
	// Before Go 1.24 the linker wrote no GNU build ID. The source lines must agree instead.
	for _, l := range p.Location {
		if len(l.Line) == 0 || l.Line[0].Line == 0 || l.Line[0].Function == nil || path.Ext(l.Line[0].Function.Filename) != ".go" {
			continue
		}
		file, line := l.Line[0].Function.Filename, int(l.Line[0].Line)
		same := func(f disasm.Frame) bool { return f.Line == line && f.File == file }
		if m.holds(l) && !slices.ContainsFunc(m.binary.SourceAt(m.address(l)), same) {
			return fmt.Sprintf("it has %s:%d at %#x, and this binary does not", path.Base(file), line, l.Address)
		}
	}
	return ""
}

func (m match) holds(l *profile.Location) bool {
	return l.Mapping == nil || l.Mapping.File == m.main.File
}

// address returns where a location lies in the binary as linked, or zero if it lies elsewhere.
func (m match) address(l *profile.Location) uint64 {
	switch {
	case !m.holds(l):
		return 0
	case m.binary.PIE && l.Mapping != nil:
		return m.binary.Address(l.Address - l.Mapping.Start + l.Mapping.Offset)
	}
	return l.Address
}

// function names the innermost function at a location.
func (m match) function(l *profile.Location) string {
	if len(l.Line) > 0 && l.Line[0].Function != nil && l.Line[0].Function.Name != "" {
		return l.Line[0].Function.Name
	}
	if name, _ := m.binary.Symbol(m.address(l)); name != "" {
		return name
	}
	if l.Mapping != nil && l.Mapping.File != "" {
		return "[" + path.Base(l.Mapping.File) + "]"
	}
	return unknown
}

const unknown = "<unknown>"
