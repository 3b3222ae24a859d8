package disassembly

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
)

// maxLanes bounds the width of the arrows. The longest jumps go undrawn past it.
const maxLanes = 8

// An arrow joins every jump to one target. Its fields are row numbers.
type arrow struct {
	top, bottom, target int
	sources             []int
}

// joined gives what a cell becomes when a horizontal line runs through it.
var joined = map[rune]rune{0: '─', '╭': '┬', '├': '┼', '╰': '┴'}

// drawArrows returns the gutter of each row. A row without an instruction has a nil entry.
func drawArrows(rows []*perfasm.Instruction) []string {
	grid := make([][maxLanes + 1]rune, len(rows)) // column 0 is next to the code
	width := 0
	for _, a := range findArrows(rows) {
		lane := 1
		for lane <= maxLanes && slices.ContainsFunc(grid[a.top:a.bottom+1], func(row [maxLanes + 1]rune) bool { return row[lane] != 0 && row[lane] != '─' }) {
			lane++
		}
		if lane > maxLanes {
			continue
		}
		width = max(width, lane+1)
		for y := a.top; y <= a.bottom; y++ {
			grid[y][lane] = '│'
		}
		for _, y := range append(a.sources, a.target) {
			grid[y][lane] = '├'
			for x := range lane {
				grid[y][x] = cmp.Or(joined[grid[y][x]], grid[y][x])
			}
		}
		grid[a.top][lane], grid[a.bottom][lane], grid[a.target][0] = '╭', '╰', '>'
	}
	gutters := make([]string, len(rows))
	for y, row := range grid {
		var s strings.Builder
		for _, r := range slices.Backward(row[:width]) {
			s.WriteRune(cmp.Or(r, ' '))
		}
		gutters[y] = s.String()
	}
	return gutters
}

// findArrows returns the jumps that have both ends in rows, shortest first so that they nest.
func findArrows(rows []*perfasm.Instruction) []arrow {
	sources := make(map[perfasm.Address][]int)
	for y, in := range rows {
		if in != nil && in.Jump != 0 && in.Jump != in.Address {
			sources[in.Jump] = append(sources[in.Jump], y)
		}
	}
	var arrows []arrow
	for y, in := range rows {
		if in == nil {
			continue
		}
		if from := sources[in.Address]; from != nil {
			arrows = append(arrows, arrow{min(y, from[0]), max(y, from[len(from)-1]), y, from})
			delete(sources, in.Address)
		}
	}
	slices.SortStableFunc(arrows, func(a, b arrow) int { return (a.bottom - a.top) - (b.bottom - b.top) })
	return arrows
}
