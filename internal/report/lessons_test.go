package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
)

var pair = lab.Experiment{
	Name: "pair", Cases: []lab.Case{{Name: "Sum/by=a/size=10"}, {Name: "Sum/by=a/size=20"}},
	Elements: map[string]int{"Sum/by=a/size=10": 10, "Sum/by=a/size=20": 20},
	Claims: []lab.Claim{{
		Statement: "Few are dear", Slow: []string{"Sum/by=a/size=10"}, Fast: []string{"Sum/by=a/size=20"}, PerElement: true,
		Otherwise: "It varies.", OtherwiseOn: map[string]string{"AMD": "Pages.", "Intel": "Designs."},
	}},
	Parts: []lab.Part{{Label: "the rest", Case: "Sum/by=a/size=20", Minus: "Sum/by=a/size=10"}, {Label: "ten", Case: "Sum/by=a/size=10"}},
	Plots: []lab.Plot{{Title: "lines", Cases: "^Sum", X: "size"}, {Title: "bars", Cases: "^Sum"}},
}

func buildPair(t *testing.T, header string, ten, twenty []float64) (*Report, Experiment) {
	r := Build([]lab.Experiment{pair}, read(t, "f", "order: interleaved\nratios: paired\n"+header+samples("Sum/by=a/size=10", ten...)+samples("Sum/by=a/size=20", twenty...)))
	return r, r.Experiments[0]
}

func TestAClaimOnElementsAndItsReasonForThisCPU(t *testing.T) {
	for cpu, want := range map[string]string{"AMD EPYC": " Pages.", "Intel(R) Xeon(R)": " Designs.", "Apple M2": ""} {
		r, e := buildPair(t, "cpu: "+cpu+"\n", []float64{103, 103, 103, 103, 103, 103}, []float64{200, 200, 200, 200, 200, 200})
		if got := e.Findings[0].Explain(e.Findings[0].Runs[0]); got != "It costs only 3.0% more here. It varies."+want {
			t.Errorf("%s: %s", cpu, got)
		}
		wantWords(t, r.Sides(e, 0), "ns/element", "size=10 10.3", "size=20 10.0")
	}
}

func TestFiguresSayWhatTheirMediansHide(t *testing.T) {
	r, e := buildPair(t, "", []float64{100, 100, 100, 300, 300, 300}, []float64{200, 200, 200, 200, 200, 1200})
	wantWords(t, r.Sides(e, 0), "(two speeds: 10.0 and 30.0)", "The ratio, 1.00×, is not 20.0 ÷ 10.0.")
	figures := r.Figures(e)
	if got := fmt.Sprint(figures[1].Notes, figures[1].Stars()); got != "[Every case here has by=a.] [* two speeds: 100 and 300 (size=10)]" {
		t.Error(got)
	}
	if parts := figures[2]; len(parts.Panels[0].Bars) != 1 || !strings.Contains(fmt.Sprint(parts.Notes), "the rest is too small to tell from noise") {
		t.Errorf("a part that may be zero is drawn: %+v", parts)
	}
	if r, e = buildPair(t, "", []float64{100}, nil); r.Figures(e)[0].Title != "bars" {
		t.Error("a line of one point is drawn")
	}
}
