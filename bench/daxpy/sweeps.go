package daxpy

import (
	"github.com/fencebench/fencebench/bench/internal/arena"
	"github.com/fencebench/fencebench/internal/lab"
)

const (
	pageBytes    = 4096
	lineBytes    = 64
	elementBytes = 8
)

// subjects opens C2's loop and ours at each cell.
func subjects(open func(arena.Kernel, lab.Cell) lab.Workload) []lab.SweepSubject {
	var all []lab.SweepSubject
	for _, k := range []arena.Kernel{c2, arena.Auto} {
		all = append(all, lab.SweepSubject{Name: k.Name, Skip: k.Skip, Open: func(c lab.Cell) lab.Workload { return open(k, c) }})
	}
	return all
}

// everyDistance splits each of the 512 distances into whole cache lines and the bytes left over.
func everyDistance() lab.Sweep {
	grid := lab.Grid{
		Title: "All 512 distances between x and y, at 1,024 elements",
		Caption: "A cell's distance is its column plus its row. A slow row is the cost of straddling lines. " +
			"A slow patch at the right, where x lies just behind y, is 4K aliasing. A single dark cell met unlucky pages, or noise. " +
			"Rings mark the ten published placements.",
		X: lab.Axis{Label: "x − y modulo 4096, in whole lines (bytes)", Count: pageBytes / lineBytes, Step: lineBytes},
		Y: lab.Axis{Label: "bytes into a line", Count: lineBytes / elementBytes, Step: elementBytes},
	}
	arena.ListingRows(func(size, offset int) {
		p := arena.Listing(size, offset)
		distance := (p.X - p.Y) % pageBytes
		grid.Marks = append(grid.Marks, lab.Cell{X: distance - distance%lineBytes, Y: distance % lineBytes})
	})
	return lab.Sweep{Grid: grid, Subjects: subjects(func(k arena.Kernel, c lab.Cell) lab.Workload {
		return k.Workload(arena.Apart(sweepSize, 0, c.X+c.Y).Copies()...)
	})}
}

// pagePairs keeps each vector within one page, at the distance of the listing's first row.
func pagePairs() lab.Sweep {
	const pages, yStart = 16, 2 * lineBytes
	first := arena.Listing(1000, 0)
	xStart := (yStart + first.X - first.Y) % pageBytes
	return lab.Sweep{
		Grid: lab.Grid{
			Title: "One placement on 256 pairs of pages",
			Caption: "Every cell has the distance and alignment of the first published placement, at 496 elements. Only the pages differ. " +
				"Dark cells suggest that the penalty depends on physical addresses too, which the system chooses anew in each run. " +
				"Each cell is measured once, so some may be noise.",
			X: lab.Axis{Label: "page of x", Count: pages, Step: 1},
			Y: lab.Axis{Label: "page of y", Count: pages, Step: 1},
		},
		Subjects: subjects(func(k arena.Kernel, c lab.Cell) lab.Workload {
			return k.Workload(arena.Placement{
				Size: (pageBytes - yStart) / elementBytes, Y: c.Y*pageBytes + yStart, X: (pages+c.X)*pageBytes + xStart,
			})
		}),
	}
}
