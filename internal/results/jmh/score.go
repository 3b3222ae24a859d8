package jmh

import (
	"math"
	"slices"
	"strings"
)

// A reading is the text "score ± error unit" with its numbers not yet settled.
type reading struct {
	value, err number
	unit       string
}

var noNumber = number{value: math.NaN()}

// maxScoreWords bounds the words of "count score ± error", however the sign was mangled.
const maxScoreWords = 8

// cutReading parses words of the form "[count] score [± error] unit", where counted says whether
// a count may lead. Anything may follow the unit, and anything or nothing may stand for the ± sign.
func cutReading(words []string, counted bool) (reading, bool) {
	words = words[:min(len(words), maxScoreWords+1)]
	// A time unit is certain. Any other unit is the word after the last number.
	end := slices.IndexFunc(words, func(w string) bool { _, ok := cutResidue(w); return ok })
	if end < 0 {
		for end = len(words) - 1; end > 0; end-- {
			if startsNumeric(words[end-1]) && !startsNumeric(words[end]) && strings.ContainsFunc(words[end], isUnitRune) {
				break
			}
		}
	}
	if end <= 0 {
		return reading{}, false
	}
	r, ok := parseFigures(words[:end], counted)
	r.unit, _ = cutResidue(words[end])
	return r, ok
}

func isUnitRune(r rune) bool { return r > ' ' && r < 0x7f && r != '?' }

func startsNumeric(word string) bool {
	_, ok := parseNumber(word)
	_, _, tail := splitGlued(word)
	return ok || tail != "" || strings.HasPrefix(word, "10")
}

// parseFigures parses the words before a unit.
func parseFigures(words []string, counted bool) (reading, bool) {
	numbers := make([]number, 0, maxScoreWords)
	sign := -1 // how many numbers precede the ± or ≈ sign
	signText := ""
	add := func(word string) bool {
		n, ok := parseNumber(word)
		if ok {
			numbers = append(numbers, n)
		}
		return ok
	}
	for _, word := range words {
		if add(word) {
			continue
		}
		head, middle, tail := "", word, ""
		if word != "±" {
			head, middle, tail = splitGlued(word)
		}
		add(head)
		if sign >= 0 && sign != len(numbers) {
			return reading{}, false
		}
		sign, signText = len(numbers), signText+middle
		add(tail)
	}

	if value, ok := approximation(words, signText, counted); ok {
		return reading{value: number{value: value}, err: noNumber}, true
	}
	if len(numbers) == 0 || sign == 0 {
		return reading{}, false
	}
	if n := len(numbers); sign < 0 && n > 2 && !numbers[n-3].integer && numbers[n-2].integer {
		numbers, sign = slices.Delete(numbers, n-2, n-1), n-2 // without its top bit, ± is the digit 1
	}
	if sign < 0 { // the sign was lost, or there is no error
		sign = 1
		if counted && (len(numbers) == 3 || len(numbers) == 2 && numbers[0].integer) {
			sign = 2
		}
	}
	if sign > 2 || sign == 2 && !counted || len(numbers) > sign+1 {
		return reading{}, false
	}
	r := reading{value: numbers[sign-1], err: noNumber}
	if len(numbers) > sign {
		r.err = numbers[sign]
	} else if signText != "" && r.value.integer {
		return reading{}, false // a count, then something that is no score
	}
	return r, true
}

// approximation recognises "≈ 10⁻⁵" and "≈ 0" by their digits, since the other characters seldom survive.
// JMH prints the second for zero and for any negative score, whose logarithm it cannot take.
func approximation(words []string, sign string, counted bool) (float64, bool) {
	if counted && len(words) > 1 && strings.TrimFunc(words[0], isDigit) == "" {
		words = words[1:]
	}
	if len(words) == 0 || len(words) > 3 || strings.Contains(sign, "±") {
		return 0, false
	}
	for _, word := range words[:len(words)-1] {
		if _, ok := parseNumber(word); ok {
			return 0, false
		}
	}
	last := strings.TrimLeft(words[len(words)-1], "≈~")
	switch {
	case last == "0":
		return atMostZero, true
	case strings.HasPrefix(last, "10") && !strings.ContainsFunc(last, isMark):
		return approximate, sign != "" || last == "10"
	}
	return 0, false
}

// splitGlued splits off the decimal fractions at either end of a word such as "3.952±0.051".
func splitGlued(word string) (head, middle, tail string) {
	numeric := func(r rune) bool { return isDigit(r) || isMark(r) }
	fraction := func(s string) string {
		if s = strings.TrimFunc(s, isMark); strings.ContainsFunc(s, isMark) {
			return s
		}
		return ""
	}
	rest := strings.TrimLeftFunc(word, numeric)
	middle = strings.TrimRightFunc(rest, numeric)
	return fraction(word[:len(word)-len(rest)]), middle, fraction(rest[len(middle):])
}

// findTime finds a time or throughput score in words that may start with other output.
// It is clean if nothing comes before it.
func findTime(words []string) (r reading, clean, ok bool) {
	for end := len(words) - 1; end > 0; end-- {
		unit, isTime := cutResidue(words[end])
		if !isTime {
			continue
		}
		if end <= maxScoreWords {
			if r, ok = parseFigures(words[:end], false); ok && (end == 1 || hasErrorOrSign(words[:end], r)) {
				r.unit = unit
				return r, true, true
			}
		}
		// Only "score", "≈ power" and "score ±(99.9%) error" can be told from what precedes them.
		figures := words[end-1 : end]
		if end > 2 && strings.HasSuffix(words[end-2], "%)") {
			figures = words[end-3 : end]
		}
		if _, isNumber := parseNumber(figures[0]); !isNumber {
			if _, _, tail := splitGlued(figures[0]); tail != "" {
				figures = append([]string{tail}, figures[1:]...)
			}
		}
		// JMH's scores have decimals, so a whole number here is the benchmark's own output.
		if r, ok = parseFigures(figures, false); ok && !r.value.integer {
			r.unit = unit
			return r, false, true
		}
	}
	return reading{}, false, false
}

// hasErrorOrSign reports whether several words are all one score, as a log prints it.
func hasErrorOrSign(words []string, r reading) bool {
	return math.IsNaN(r.err.value) && len(words) == 2 && r.value.mark == 0 && !r.value.integer ||
		len(words) > 2 && strings.HasSuffix(words[len(words)-2], "%)")
}
