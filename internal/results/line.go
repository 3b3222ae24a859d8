package results

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// CutProcs splits off the "-4" that go test adds to a name for GOMAXPROCS. Without one, procs is "".
func CutProcs(name string) (stem, procs string) {
	digits := strings.TrimRight(name, "0123456789")
	if digits == name || !strings.HasSuffix(digits, "-") {
		return name, ""
	}
	return digits[:len(digits)-1], name[len(digits):]
}

// A Line is one result in Go's benchmark format.
type Line struct {
	Name    string // without "Benchmark", but with any suffix for GOMAXPROCS
	Iters   int
	Figures []Figure
}

// A Figure is a value with its unit, as it was printed, except that sec/op becomes [TimeUnit].
type Figure struct {
	Value float64
	Unit  string
}

// ParseLine reads a name, a count of iterations, and any number of figures.
// Package benchfmt reads only whole files, and converts their units.
func ParseLine(text string) (Line, error) {
	fields := strings.Fields(text)
	if len(fields) < 2 {
		return Line{}, errors.New("no iteration count")
	}
	iters, err := strconv.Atoi(fields[1])
	if err != nil {
		return Line{}, fmt.Errorf("%q is no iteration count", fields[1])
	}
	l := Line{Name: strings.TrimPrefix(fields[0], "Benchmark"), Iters: iters}
	for fields = fields[2:]; len(fields) > 0; fields = fields[2:] {
		value, err := strconv.ParseFloat(fields[0], 64)
		switch {
		case err != nil || len(fields) == 1:
			return Line{}, fmt.Errorf("%q is no number with a unit", fields[0])
		case fields[1] == "sec/op":
			value, fields[1] = value*1e9, TimeUnit
		}
		l.Figures = append(l.Figures, Figure{value, fields[1]})
	}
	return l, nil
}
