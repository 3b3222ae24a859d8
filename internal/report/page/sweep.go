package page

import (
	"errors"
	"fmt"
	"html/template"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/chart"
	"github.com/fencebench/fencebench/internal/results"
)

// slowCell is how many times as long as its map's fastest a cell must take to count as slow.
const slowCell = 1.2

// A sweep is the heat maps of one title from every machine, on one scale.
type sweep struct {
	Title, Caption string
	Maps           []*heatMap
}

type heatMap struct {
	drawing
	Summary string
	grid    lab.Grid
	cycles  []float64
}

func sweeps(r *report.Report, experiment string, byRun map[string]*evidence.File) ([]sweep, error) {
	var all []sweep
	for _, run := range r.Runs {
		saved := byRun[run.Label].Lesson(experiment)
		if saved == nil {
			continue
		}
		for _, s := range saved.Sweeps {
			i := slices.IndexFunc(all, func(other sweep) bool { return other.Title == s.Title })
			if i < 0 {
				i, all = len(all), append(all, sweep{Title: s.Title, Caption: s.Caption})
			}
			for _, m := range s.Maps {
				if len(r.Runs) > 1 {
					m.Name += " on " + run.Name
				}
				all[i].Maps = append(all[i].Maps, &heatMap{Summary: summarise(m), grid: s.Grid, cycles: m.Cycles})
			}
		}
	}
	var errs []error
	for _, s := range all {
		errs = append(errs, s.draw())
	}
	return all, errors.Join(errs...)
}

func (s sweep) draw() error {
	var cycles []float64
	for _, m := range s.Maps {
		cycles = append(cycles, m.cycles...)
	}
	scale := chart.NewScale(cycles)
	for _, m := range s.Maps {
		var err error
		if m.drawing, err = newDrawing(func(size chart.Size) (template.HTML, error) { return chart.Heat(m.grid, m.cycles, scale, size) }); err != nil {
			return err
		}
	}
	return nil
}

func summarise(m evidence.HeatMap) string {
	fastest, slow := slices.Min(m.Cycles), 0
	for _, cycles := range m.Cycles {
		if cycles > slowCell*fastest {
			slow++
		}
	}
	text := fmt.Sprintf("%s takes from %.0f to %.0f cycles, with a median of %.0f. %d of %d cells (%.1f%%) take over %v× as long as the fastest.",
		m.Name, fastest, slices.Max(m.Cycles), results.Median(m.Cycles).Value, slow, len(m.Cycles), 100*float64(slow)/float64(len(m.Cycles)), slowCell)
	if m.Shared > 0 {
		text += fmt.Sprintf(" Cells that may read too high, since the core was never free for them: %d.", m.Shared)
	}
	return text
}
