package disassembly

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/plaintext"
)

const (
	fenceMark   = "  <- fence"
	hottestMark = "  <- hottest"
	wrapperMark = "  <- fence inside"
	// An instruction wider than this pushes its own comment aside, not everyone's.
	maxCodeWidth = 46
	maxNameWidth = 120
)

// A row is a line of a disassembly: an instruction, more of its inlining chain, or a gap.
type row struct {
	in            *perfasm.Instruction
	cost          string
	code, comment string
}

func instructionRow(in *perfasm.Instruction, cost string) row {
	r := row{in: in, cost: cost, code: clip(in.Text, 2*maxNameWidth)}
	switch {
	case in.Fence && in.Call != "":
		r.code += wrapperMark
	case in.Fence:
		r.code += fenceMark
	}
	return r
}

// fullRows gives every instruction, with its line and its chain of callers where they change.
func fullRows(region perfasm.Region, costs []string) []row {
	var rows []row
	var previous []disasm.Frame
	for i := range region.Instructions {
		in := &region.Instructions[i]
		r, source := instructionRow(in, costs[i]), in.Source
		switch {
		case len(source) == 0 || slices.Equal(source, previous):
			rows = append(rows, r)
		case len(previous) > 0 && source[0].Function == previous[0].Function && slices.Equal(source[1:], previous[1:]):
			r.comment = position(source[0], region)
			rows = append(rows, r)
		default:
			r.comment = position(source[0], region)
			rows = append(rows, r)
			for _, caller := range source[1:] {
				rows = append(rows, row{comment: "  in " + position(caller, region)})
			}
		}
		previous = source
	}
	return rows
}

// position names a frame's line, and its function unless that is the region's own.
func position(f disasm.Frame, region perfasm.Region) string {
	s := fmt.Sprintf("%s:%d", clip(f.File, maxNameWidth), f.Line)
	if f.Function != region.Function {
		s += " " + shortName(f.Function)
	}
	return s
}

// layOut returns a line for each row. With samples, each also has its share of them and its address.
func layOut(rows []row, withSamples bool) []string {
	instructions := make([]*perfasm.Instruction, len(rows))
	addressWidth, costWidth, codeWidth := 0, 0, 0
	for i, r := range rows {
		if instructions[i] = r.in; r.in != nil {
			addressWidth = max(addressWidth, len(r.in.Address.String()))
			codeWidth = max(codeWidth, min(maxCodeWidth, utf8.RuneCountInString(r.code)))
		}
		costWidth = max(costWidth, len(r.cost))
	}
	lines := make([]string, len(rows))
	for i, gutter := range drawArrows(instructions) {
		r, share, address := rows[i], "", ""
		if r.in != nil {
			address = r.in.Address.String()
			if r.in.Percent != 0 {
				share = percent(r.in.Percent)
			}
		}
		line := fmt.Sprintf("%*s", costWidth, r.cost)
		if withSamples {
			line += fmt.Sprintf("%*s  %*s", 7+min(1, costWidth), share, addressWidth, address)
		}
		line += fmt.Sprintf(" %s %-*s", gutter, codeWidth, r.code)
		if r.comment != "" {
			line += "  ; " + r.comment
		}
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

func percent(p float64) string { return fmt.Sprintf("%.2f%%", min(max(p, 0), 100)) }

func shortName(name string) string { return clip(disasm.ShortName(name), maxNameWidth) }

// clip returns s as one printable line of at most n characters.
func clip(s string, n int) string {
	if utf8.RuneCountInString(s) > n {
		s = fmt.Sprintf("%.*s…", n-1, s)
	}
	return plaintext.Line(s)
}
