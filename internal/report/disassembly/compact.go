package disassembly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

const compactLines = 40

// Compact lists the hot instructions of the hottest region or two in at most 40 lines of plain
// text, with cold runs left out. The analysis may come from a file: nothing in it is trusted.
func Compact(a *perfasm.Analysis) string {
	regions := compactRegions(a)
	var parts []string
	budget := compactLines
	for i, r := range regions {
		// A short second region leaves its lines to the first.
		lines := budget
		if i == 0 && len(regions) > 1 {
			lines -= min(compactLines/2, len(regions[1].Instructions)+2)
		}
		rows := compactRows(r, lines-1)
		parts = append(parts, fmt.Sprintf("%s of samples in %s\n%s", percent(r.Percent), shortName(r.Function), layOut(rows)))
		budget -= len(rows) + 2
	}
	return strings.Join(parts, "\n")
}

// compactRegions picks the hottest region, and a second that says something new: another
// goroutine's, or else the one with the program's hottest fence, or else the next if it is hot.
func compactRegions(a *perfasm.Analysis) []perfasm.Region {
	if len(a.Regions) < 2 {
		return a.Regions
	}
	first, rest, fences := a.Regions[0], a.Regions[1:], a.OwnFences()
	for _, wanted := range []func(perfasm.Region) bool{
		func(r perfasm.Region) bool {
			return len(first.Goroutines) > 0 && len(r.Goroutines) > 0 && !slices.Contains(first.Goroutines, r.Goroutines[0])
		},
		func(r perfasm.Region) bool {
			return len(fences) > 0 && slices.ContainsFunc(r.Instructions, func(in perfasm.Instruction) bool { return in.Address == fences[0].Address })
		},
		func(r perfasm.Region) bool { return r.Percent >= perfasm.BusyPercent },
	} {
		if i := slices.IndexFunc(rest, wanted); i >= 0 {
			return []perfasm.Region{first, rest[i]}
		}
	}
	return a.Regions[:1]
}

// compactRows gives one row to each instruction that is kept, and one to each gap between them.
func compactRows(region perfasm.Region, lines int) []row {
	all := region.Instructions
	keep := hottest(all, lines)
	var rows []row
	var previous disasm.Frame
	for i := 0; i < len(all); i++ {
		r := instructionRow(&all[i])
		if !keep[i] && i+1 < len(all) && !keep[i+1] { // a gap of one would save nothing
			start := i
			for i+1 < len(all) && !keep[i+1] {
				i++
				r.percent += all[i].Percent
			}
			r = row{percent: r.percent, code: fmt.Sprintf("... %d instructions", i+1-start)}
		} else if source := all[i].Source; len(source) > 0 && source[0] != previous {
			r.comment, previous = position(source[0], region), source[0]
		}
		rows = append(rows, r)
	}
	return rows
}

// hottest marks the instructions nearest to most samples, as many as fit in lines with their gaps.
func hottest(all []perfasm.Instruction, lines int) []bool {
	const reach = 16
	heat, order := make([]float64, len(all)), make([]int, len(all))
	for i := range all {
		order[i] = i
		for j := max(0, i-reach); j < min(len(all), i+reach+1); j++ {
			// The instruction before a sample is the one that pays, so both are at the centre.
			distance := max(i-j, j-1-i)
			heat[i] += float64(all[j].Samples) / float64(1+distance)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(heat[j], heat[i]) })

	keep := make([]bool, len(all))
	used := 1 // one gap covers everything
	for _, i := range order {
		cost := 0 // it takes over its gap's row, and leaves a gap on each side that has one
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < len(all) && !keep[j] {
				cost++
			}
		}
		if len(all) <= lines || used+cost <= lines {
			keep[i], used = true, used+cost
		}
	}
	return keep
}
