package report

import (
	"cmp"
	"math"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

// A Listing sets published Java figures beside Go's. They come from
// different machines, so it compares shapes and gives no ratio of speeds.
type Listing struct {
	Title   string   `json:"title"`
	Source  string   `json:"source"`
	Machine string   `json:"machine"`
	Scores  []Score  `json:"scores,omitempty"`
	Go      []Column `json:"go,omitempty"`
	Shares  []Share  `json:"fence_shares,omitempty"`
}

// A Score is one published row.
type Score struct {
	Row   string  `json:"row"`
	Score float64 `json:"score"`
	Error float64 `json:"error"`
	Unit  string  `json:"unit"`
	Point
}

// A Point is a cost, and that cost against the best of its column. All is zero if it was not measured.
type Point struct {
	Nanos float64 `json:"ns_per_op,omitempty"`
	Shape float64 `json:"shape,omitempty"`

	cost Cost // in the unit of its column
}

// A Column holds one Go point for each score.
type Column struct {
	Label  string  `json:"label"`
	Run    string  `json:"run"`
	Unit   string  `json:"unit"` // in which the shapes were taken
	Points []Point `json:"points"`
}

// A Share is the part of the listing's samples that followed one fence.
type Share struct {
	After   string  `json:"after"`
	Percent float64 `json:"percent"`
}

func listing(l lab.Listing, runs []*results.Run) *Listing {
	if l.Source == "" {
		return nil
	}
	out := &Listing{Title: l.Title, Source: l.Source, Machine: l.Machine}
	for _, s := range l.Shares {
		out.Shares = append(out.Shares, Share(s))
	}
	points := make([]Point, len(l.Scores))
	for i, s := range l.Scores {
		points[i].Nanos, points[i].cost.Value = s.Nanos(), s.Nanos()
	}
	divideByBest(points)
	for i, s := range l.Scores {
		out.Scores = append(out.Scores, Score{s.Row, s.Value, s.Error, s.Unit, points[i]})
	}
	for _, run := range runs {
		for i, label := range l.Columns {
			var names []string
			for _, s := range l.Scores {
				names = append(names, s.Cases[i])
			}
			if measured := (Run{source: run}).measured(names); len(measured) > 0 {
				out.Go = append(out.Go, column(label, run, run.CostUnit(measured...), names))
			}
		}
	}
	return out
}

func column(label string, run *results.Run, unit string, names []string) Column {
	points := make([]Point, len(names))
	for i, name := range names {
		if cost, ok := costOf(run, unit, name); ok {
			points[i] = Point{Nanos: cmp.Or(cost.Nanos, cost.Value), cost: cost}
		}
	}
	divideByBest(points)
	return Column{label, run.Label, unit, points}
}

func divideByBest(points []Point) {
	best := math.Inf(1)
	for _, p := range points {
		if p.cost.Value > 0 {
			best = min(best, p.cost.Value)
		}
	}
	for i, p := range points {
		points[i].Shape = p.cost.Value / best
	}
}
