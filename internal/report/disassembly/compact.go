package disassembly

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
)

const compactLines = 40

// A Line is one line of plain text in a compact disassembly.
type Line struct {
	Text string
	// Pays is set on the one instruction that [Finding] names.
	Pays bool
}

// Lines gives the hot instructions of the hottest region or two in at most 40 lines, with cold
// runs left out. The analysis may come from a file: nothing in it is trusted.
func Lines(a *perfasm.Analysis, cost Cost) []Line {
	regions := compactRegions(a)
	paying, _ := payer(a)
	var lines []Line
	for i, r := range regions {
		if i > 0 {
			lines = append(lines, Line{})
		}
		lines = append(lines, Line{Text: fmt.Sprintf("%s of samples in %s", percent(r.Percent), shortName(r.Function))})
		// A short second region leaves its lines to the first.
		room := compactLines - len(lines)
		if i == 0 && len(regions) > 1 {
			room -= min(compactLines/2, len(regions[1].Instructions)+2)
		}
		rows := compactRows(r, cost.column(a, r), paying, room)
		for j, text := range layOut(rows) {
			lines = append(lines, Line{text, paying != nil && rows[j].in == paying})
		}
	}
	return lines
}

// Compact is Lines as one text, without costs.
func Compact(a *perfasm.Analysis) string {
	var text strings.Builder
	for _, line := range Lines(a, Cost{}) {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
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
func compactRows(region perfasm.Region, costs []string, paying *perfasm.Instruction, lines int) []row {
	all := region.Instructions
	keep := hottest(all, paying, lines)
	var rows []row
	var previous disasm.Frame
	for i := 0; i < len(all); i++ {
		r := instructionRow(&all[i], costs[i])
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
func hottest(all []perfasm.Instruction, paying *perfasm.Instruction, lines int) []bool {
	const reach = 16
	heat, order := make([]float64, len(all)), make([]int, len(all))
	for i := range all {
		order[i] = i
		if &all[i] == paying {
			heat[i] = math.Inf(1)
		}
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
