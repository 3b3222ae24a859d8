package disassembly

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/report/document"
)

const briefLines = 16

// Brief lays out the paying instruction for a lesson: a sentence, at most 16 short lines around it with
// its own line marked, and the warnings. The analysis may come from a file: nothing in it is trusted.
func Brief(a *perfasm.Analysis, cost Cost) document.Document {
	var d document.Document
	if p, ok := findPayer(a); ok {
		d.Paragraphf("%s", p.finding(a, cost))
		rows := briefRows(p, cost.column(a, p.region))
		d.Code(strings.Join(layOut(rows, false), "\n"), slices.IndexFunc(rows, func(r row) bool { return r.in == p.in }))
		d.Paragraphf("This is part of %s, from a profile of %s. %s", shortName(p.region.Function), a.Subject, Summary(a))
	}
	if d.List(a.Warnings...); len(a.Warnings) > 0 {
		d.Paragraphf("`fencebench asm %s` takes a longer profile.", a.Subject)
	}
	return d
}

// briefRows gives one row to each instruction that is kept, and one to each gap between them.
func briefRows(p payer, costs []string) []row {
	all := p.region.Instructions
	keep := hottest(all, p.in, briefLines)
	var rows []row
	for i := 0; i < len(all); i++ {
		r := instructionRow(&all[i], costs[i])
		if r.in == p.in && !r.in.Fence {
			r.code += hottestMark
		}
		if !keep[i] && i+1 < len(all) && !keep[i+1] { // a gap of one would save nothing
			start := i
			for i+1 < len(all) && !keep[i+1] {
				i++
			}
			r = row{code: fmt.Sprintf("... %d instructions", i+1-start)}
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
