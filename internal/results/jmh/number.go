package jmh

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A number is a numeral whose reading may depend on the rest of the file:
// 1,234 has a decimal comma in JMH's own output, but may be grouped in a spreadsheet's.
type number struct {
	value   float64 // with a lone mark read as the decimal mark
	mark    byte    // the decimal mark that the numeral implies, or 0; if open, the mark in doubt
	open    bool    // the mark may as well group thousands
	grouped bool
	integer bool
}

// parseNumber reads a numeral in any locale's digits, with either decimal mark and any grouping by thousands.
func parseNumber(s string) (number, bool) {
	switch s {
	case "NaN", "Infinity", "-Infinity", "+INF", "-INF", "∞":
		return number{value: math.NaN()}, true
	}
	if last, _ := utf8.DecodeLastRuneInString(s); !isDigit(last) {
		return number{}, false
	}
	if n, ok := parseDecimal(s); ok {
		return n, true
	}
	s = strings.Map(asciiNumeral, s)
	digits, exponent := s, ""
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		digits, exponent = s[:i], s[i:]
	}
	digits, negative := strings.CutPrefix(digits, "-")
	if digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return !isDigit(r) && !isMark(r) && r != '\'' }) || !isDigit(rune(digits[len(digits)-1])) {
		return number{}, false
	}

	var n number
	whole, fraction := digits, ""
	if i := strings.LastIndexAny(digits, ".,"); i >= 0 && strings.IndexByte(digits, digits[i]) == i {
		whole, fraction, n.mark = digits[:i], digits[i+1:], digits[i]
	}
	if i := strings.IndexAny(whole, ".,'"); i >= 0 {
		groups := strings.Split(whole, whole[i:i+1])
		if !thousands(groups...) {
			return number{}, false
		}
		if n.mark == 0 && whole[i] != '\'' {
			n.mark = otherMark(whole[i])
		}
		whole, n.grouped = strings.Join(groups, ""), true
	}
	value, err := strconv.ParseFloat(whole+"."+fraction+exponent, 64)
	if err != nil {
		return number{}, false
	}
	if negative {
		value = -value
	}
	n.value, n.integer = value, fraction == "" && exponent == ""
	n.open = !n.grouped && exponent == "" && thousands(whole, fraction)
	return n, true
}

// parseDecimal is the quick way for nearly every numeral: ASCII digits with at most one mark.
// Up to 15 digits and their power of ten are exact in a float64, so the quotient is correctly rounded.
func parseDecimal(s string) (n number, ok bool) {
	mark := len(s)
	for i := range len(s) {
		switch c := s[i]; {
		case '0' <= c && c <= '9' && i < 15:
			n.value = 10*n.value + float64(c-'0')
		case (c == '.' || c == ',') && n.mark == 0:
			n.mark, mark = c, i
		default:
			return number{}, false
		}
	}
	fraction := s[min(mark+1, len(s)):]
	n.value, n.integer, n.open = n.value/math.Pow10(len(fraction)), fraction == "", thousands(s[:mark], fraction)
	return n, true
}

// thousands reports whether runs of digits could be the groups of one whole number.
func thousands(groups ...string) bool {
	for _, g := range groups[1:] {
		if len(g) != 3 {
			return false
		}
	}
	first := groups[0]
	return len(first) >= 1 && len(first) <= 3 && first[0] != '0'
}

func otherMark(mark byte) byte {
	if mark == ',' {
		return '.'
	}
	return ','
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' || r > unicode.MaxASCII && unicode.IsDigit(r) }

func isMark(r rune) bool { return r == '.' || r == ',' || r == '٫' }

// asciiNumeral maps the digits and marks of Java's locales to ASCII, and each mark that can only group to an apostrophe.
func asciiNumeral(r rune) rune {
	switch {
	case r > ' ' && r <= unicode.MaxASCII:
	case r == '٫':
		return '.'
	case r == '’' || r == '٬' || unicode.IsSpace(r):
		return '\''
	case isDigit(r):
		// Unicode keeps each script's digits in order, from zero.
		zero := r
		for isDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

// leadingInt returns the whole number at the start of s, or 0.
func leadingInt(s string) int {
	s = strings.TrimSpace(s)
	n, _ := strconv.Atoi(strings.Map(asciiNumeral, s[:len(s)-len(strings.TrimLeftFunc(s, isDigit))]))
	return n
}

// A notation gathers what the numbers of a table say about its decimal mark.
type notation struct {
	point, comma bool // some number can only be read with that decimal mark
	grouped      bool // some number has groups of thousands
}

func (nt *notation) observe(n number) {
	if !n.open {
		nt.point = nt.point || n.mark == '.'
		nt.comma = nt.comma || n.mark == ','
		nt.grouped = nt.grouped || n.grouped
	}
}

// read returns the value of n, unless the table leaves it open to two readings.
// Where no number tells the decimal mark, it is taken to be usual.
func (nt *notation) read(n number, usual byte) (float64, bool) {
	switch {
	case nt.point && nt.comma:
		// 27.518.365 beside 0.017595 is what a spreadsheet makes of 27.518365 when it expects a decimal comma.
		misread := n.grouped && n.integer && n.mark != 0
		return n.value, !n.open && !misread
	case !n.open:
		return n.value, true
	case !nt.point && !nt.comma:
		return n.value, n.mark == usual
	case nt.point == (n.mark == '.'):
		return n.value, true
	}
	return n.whole(), true
}

// whole returns the value of an open number with its mark read as grouping thousands.
func (n number) whole() float64 { return math.Round(n.value * 1000) }

// settleNumbers decides what the marks in each table mean, now that the whole file has been seen.
func (p *Parser) settleNumbers() error {
	for _, t := range p.trials {
		t.latest, t.unindexed = nil, nil
		if t.format != csvFormat && (t.format != tableFormat || !t.notation.grouped) {
			continue // as JMH printed it
		}
		for _, m := range append(slices.Clip(t.secondary), &t.primary) {
			for _, n := range []*number{&m.mean, &m.err} {
				value, ok := t.notation.read(*n, t.usual)
				if !ok && !n.open {
					return p.Errorf(m.meanLine, "%s is grouped by the mark that other scores use for decimals, so a spreadsheet "+
						"may have misread it; import the file that JMH wrote", plain(n.value))
				} else if !ok {
					return p.Errorf(m.meanLine, "%s may mean %s or %s, and the rest of the file does not tell; import the file that "+
						"JMH wrote, or save this one without thousands separators and with six decimals",
						strings.Replace(strconv.FormatFloat(n.value, 'f', 3, 64), ".", string(n.mark), 1), plain(n.value), plain(n.whole()))
				}
				n.value = value
			}
		}
	}
	return nil
}
