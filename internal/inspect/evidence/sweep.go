package evidence

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fencebench/fencebench/internal/core/meter"
	"github.com/fencebench/fencebench/internal/lab"
)

// A Sweep is a grid with the cost of each cell.
type Sweep struct {
	lab.Grid
	Maps []HeatMap `json:"maps"`
}

// A HeatMap is one subject of a sweep.
type HeatMap struct {
	Name   string    `json:"name"`
	Cycles []float64 `json:"cycles"` // in the order of Grid.Cells
	Shared int       `json:"shared"` // cells for which the core was never free
}

// slicesPerCell is three visits, so that the median survives a bad one.
const slicesPerCell = 15

// sweep measures the cells in a random order, so that a change in the machine cannot draw a pattern.
func sweep(ctx context.Context, s lab.Sweep, budget time.Duration) (Sweep, error) {
	if why := meter.Unavailable(); why != "" {
		return Sweep{}, errors.New(why)
	}
	cells := s.Cells()
	order := rand.Perm(len(cells) * len(s.Subjects))
	subjects := make([]meter.Subject, len(order))
	for i, subject := range s.Subjects {
		if subject.Skip != "" {
			return Sweep{}, errors.New(subject.Skip)
		}
		for j, cell := range cells {
			w := subject.Open(cell)
			subjects[order[i*len(cells)+j]] = meter.Subject{Before: w.Before, Step: w.Step, After: w.Check}
		}
	}
	done := make(chan []meter.Reading, 1)
	go func() { done <- meter.Measure(subjects, slicesPerCell, budget) }() // it cannot be stopped, but ends with its budget
	var readings []meter.Reading
	select {
	case readings = <-done:
	case <-ctx.Done():
		return Sweep{}, ctx.Err()
	}
	measured := Sweep{Grid: s.Grid}
	for i, subject := range s.Subjects {
		m := HeatMap{Name: subject.Name}
		for _, at := range order[i*len(cells):][:len(cells)] {
			m.Cycles = append(m.Cycles, math.Round(readings[at].Cycles*10)/10)
			if readings[at].Shared {
				m.Shared++
			}
		}
		measured.Maps = append(measured.Maps, m)
	}
	return measured, nil
}

// whole reports whether every map has a positive cost for each cell.
func (s Sweep) whole() bool {
	const longestAxis = 1 << 10
	for _, a := range []lab.Axis{s.X, s.Y} {
		if a.Count < 2 || a.Count > longestAxis || a.Step < 1 {
			return false
		}
	}
	return len(s.Maps) > 0 && !slices.ContainsFunc(s.Maps, func(m HeatMap) bool {
		return len(m.Cycles) != s.X.Count*s.Y.Count || slices.Min(m.Cycles) <= 0
	})
}
