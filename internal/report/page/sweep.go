package page

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/chart"
	"github.com/fencebench/fencebench/internal/results"
)

// A sweep is the heat maps of one title from every machine.
type sweep struct {
	Title, Caption string
	Maps           []heatMap
}

type heatMap struct {
	drawing
	Name, Summary string
}

func sweeps(r *report.Report, e report.Experiment, byRun map[string]*evidence.File) ([]sweep, error) {
	var all []sweep
	for _, s := range e.Definition.Sweeps { // today's captions are better than a saved file's
		all = append(all, sweep{Title: s.Title, Caption: s.Caption})
	}
	for _, run := range r.Runs {
		saved := byRun[run.Label].Lesson(e.Name)
		if saved == nil {
			continue
		}
		for _, s := range saved.Sweeps {
			i := slices.IndexFunc(all, func(other sweep) bool { return other.Title == s.Title })
			if i < 0 {
				i, all = len(all), append(all, sweep{Title: s.Title, Caption: s.Caption})
			}
			for n, m := range s.Maps {
				d, err := newDrawing(func(size chart.Size) (template.HTML, error) { return chart.Heat(s.Grid, m.Cycles, size) })
				if err != nil {
					return nil, err
				}
				if len(r.Runs) > 1 {
					m.Name += " on " + run.Name
				}
				all[i].Maps = append(all[i].Maps, heatMap{d, m.Name, summarise(s.Maps, n)})
			}
		}
	}
	return slices.DeleteFunc(all, func(s sweep) bool { return s.Maps == nil }), nil
}

// summarise describes the n-th map by the colours that it is drawn in, and sets it against the first.
func summarise(maps []evidence.HeatMap, n int) string {
	m := maps[n]
	bands, _ := chart.Bands(m.Cycles)
	text := fmt.Sprintf("takes from %.0f to %.0f cycles, with a median of %.0f.", slices.Min(m.Cycles), slices.Max(m.Cycles), results.Median(m.Cycles).Value)
	if n > 0 {
		faster := 0
		for i, cycles := range m.Cycles {
			if cycles < maps[0].Cycles[i] {
				faster++
			}
		}
		text += fmt.Sprintf(" It is faster than %s in %d of the %d cells.", maps[0].Name, faster, len(m.Cycles))
	}
	if bands[0].Cells == len(m.Cycles) {
		text += fmt.Sprintf(" The map is one colour, since no cell takes %v× as long as the fastest.", bands[1].Factor)
	}
	if m.Shared > 0 {
		text += fmt.Sprintf(" Cells that may read too high, since the core was never free for them: %d.", m.Shared)
	}
	return text
}
