package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fencebench/fencebench/internal/report"
)

var (
	// The first six colours are Okabe and Ito's, for colour-blind readers. All show on white and on black.
	colours = []color.RGBA{
		{0x00, 0x72, 0xb2, 255}, {0xe6, 0x9f, 0x00, 255}, {0x00, 0x9e, 0x73, 255}, {0xcc, 0x79, 0xa7, 255},
		{0xd5, 0x5e, 0x00, 255}, {0x56, 0xb4, 0xe9, 255}, {0x8a, 0x5c, 0xd6, 255}, {0x99, 0x99, 0x33, 255},
		{0x88, 0x88, 0x88, 255}, {0xd6, 0x27, 0x6b, 255}, {0x9c, 0x66, 0x44, 255}, {0x6c, 0xc6, 0x44, 255},
	}
	// Markers differ as well, for print.
	markers = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
	// Each line of a plot has wider gaps than the one under it, so that lines which coincide all show.
	dashes = [][]vg.Length{nil, {16, 5}, {9, 7}, {5, 8}, {3, 7}, {2, 8}}
)

// Styles gives each series of a lesson its own colour and marker, by its label. A series is a line, or a machine among bars.
type Styles map[string]int

// NewStyles takes one lesson's figures.
func NewStyles(figures []report.Figure) Styles {
	s := Styles{}
	add := func(label string) {
		if _, known := s[label]; !known {
			s[label] = len(s)
		}
	}
	for _, f := range figures {
		for _, p := range f.Panels {
			if f.HasBars() && len(f.Panels) > 1 {
				add(p.Machine)
			}
			for _, l := range p.Lines {
				add(l.Label)
			}
		}
	}
	return s
}

func (s Styles) colour(label string) color.Color {
	i := s[label]
	if i < len(colours) {
		return colours[i]
	}
	// Steps of the golden ratio round the hue circle never repeat.
	return palette.HSVA{H: math.Mod(float64(i)*math.Phi, 1), S: 0.7, V: 0.75, A: 1}
}

func (s Styles) marker(label string) draw.GlyphDrawer { return markers[s[label]%len(markers)] }
