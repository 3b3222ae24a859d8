package chart

import (
	"fmt"
	"image/color"
	"testing"

	"gonum.org/v1/plot"

	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results"
)

func cost(v float64) report.Cost { return report.Cost{Estimate: results.Estimate{Value: v}} }

func linesAt(y float64, labels ...string) (p report.Panel) {
	for _, label := range labels {
		p.Lines = append(p.Lines, report.Line{Label: label, X: []float64{1}, Y: []report.Cost{cost(y)}})
	}
	return p
}

func TestNoTwoSeriesOfALessonShareAColour(t *testing.T) {
	var last []string
	for i := range 30 {
		last = append(last, fmt.Sprint(i))
	}
	plots := func(labels ...string) (figures []report.Figure) {
		for _, label := range labels {
			figures = append(figures, report.Figure{Panels: []report.Panel{linesAt(1, label)}})
		}
		return figures
	}
	styles, seen := NewStyles(plots(last...)), map[color.Color]string{}
	for _, label := range last {
		c := color.RGBAModel.Convert(styles.colour(label))
		if other, taken := seen[c]; taken {
			t.Errorf("%s and %s are both %v", label, other, c)
		}
		seen[c] = label
	}
}

func TestScalesCoverEveryMachineAndSayWhatTheyAre(t *testing.T) {
	for _, c := range []struct {
		log        bool
		least, min float64
		label      string
	}{{false, 2, 0, "ns/op"}, {true, 2, 1, "ns/op (log scale)"}, {true, 0, 0, "ns/op"}} {
		p := plot.New()
		setScales(p, report.Figure{Unit: "ns/op", LogY: c.log, Panels: []report.Panel{linesAt(c.least, "a"), linesAt(50, "a")}})
		if p.Y.Min != c.min || p.Y.Max < 50 || p.Y.Label.Text != c.label {
			t.Errorf("%+v gives %q from %v to %v", c, p.Y.Label.Text, p.Y.Min, p.Y.Max)
		}
	}
}

func TestBarsStartAtZero(t *testing.T) {
	p, bars := plot.New(), []report.Bar{{Label: "a", Cost: cost(100)}, {Label: "b", Cost: cost(101)}}
	if err := drawBars(p, report.Figure{Panels: []report.Panel{{Bars: bars}}}, []string{"a", "b"}, Wide, nil); err != nil || p.X.Min != 0 || p.X.Max < 101 {
		t.Errorf("the axis runs from %v to %v (%v)", p.X.Min, p.X.Max, err)
	}
}

func TestLinesThatShareTheirPlacesSpanTheAxis(t *testing.T) {
	line := report.Line{X: []float64{2, 8}, Y: []report.Cost{cost(1), cost(1)}}
	p := plot.New()
	setScales(p, report.Figure{Panels: []report.Panel{{Lines: []report.Line{line, line}}}})
	if p.X.Min != 2 || p.X.Max != 8 {
		t.Errorf("the axis runs from %v to %v", p.X.Min, p.X.Max)
	}
}

// A map's colours follow its own cells, however slow they all are, and one stray cell neither hides nor washes out the rest.
func TestAHeatMapShowsItsOwnPattern(t *testing.T) {
	for _, scale := range []float64{1, 10} {
		bands, places := Bands([]float64{170 * scale, 171 * scale, 203 * scale, 1057 * scale})
		if fmt.Sprint(places) != "[0 0 2 6]" || bands[0].Cells != 2 || bands[6].Cells != 1 {
			t.Errorf("the colours are %v, and the key is %v", places, bands)
		}
	}
}
