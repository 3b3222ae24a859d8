package page

import (
	"fmt"
	"html/template"
	"math"

	"github.com/fencebench/fencebench/internal/report"
)

// A strip is the logarithmic axis on which the runs' ratios for one claim are plotted.
type strip struct{ Low, High float64 }

// newStrip covers 1×, the threshold and every ratio.
func newStrip(f report.Finding) strip {
	s := strip{min(1, f.Threshold), max(1, f.Threshold)}
	for _, j := range f.Runs {
		if j.Ratio != nil && j.Ratio.Value > 0 {
			s = strip{min(s.Low, j.Ratio.Value), max(s.High, j.Ratio.Value)}
		}
	}
	const margin = 1.1
	return strip{s.Low / margin, s.High * margin}
}

// At places a ratio along the strip.
func (s strip) At(ratio float64) template.CSS {
	return template.CSS(fmt.Sprintf("left:%.1f%%", 100*math.Log(max(ratio, s.Low)/s.Low)/math.Log(s.High/s.Low)))
}
