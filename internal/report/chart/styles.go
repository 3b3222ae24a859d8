package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/palette"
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
)

// Styles gives each series its colour and marker, by its label. A series is a line, or a machine among bars.
type Styles map[string]int

// NewStyles takes each lesson's figures. A series has one style in them all, which no other series of its lessons has.
func NewStyles(lessons [][]report.Figure) Styles {
	var order []string
	neighbours := map[string][]string{}
	for _, figures := range lessons {
		labels := seriesOf(figures)
		order = append(order, labels...)
		for _, label := range labels {
			neighbours[label] = append(neighbours[label], labels...)
		}
	}
	s := Styles{}
	for _, label := range order {
		if _, done := s[label]; done {
			continue
		}
		taken, free := map[int]bool{}, 0
		for _, other := range neighbours[label] {
			if style, ok := s[other]; ok {
				taken[style] = true
			}
		}
		for taken[free] {
			free++
		}
		s[label] = free
	}
	return s
}

func seriesOf(figures []report.Figure) []string {
	var labels []string
	add := func(label string) {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	for _, f := range figures {
		for _, p := range f.Panels {
			if f.HasBars() && len(f.Panels) > 1 {
				add(p.Machine)
			}
			for _, l := range p.Lines {
				if !l.Quoted {
					add(l.Label)
				}
			}
		}
	}
	return labels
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
