package jmh

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isIdentifier(s string) bool {
	for i, r := range s {
		letter := unicode.IsLetter(r) || r == '_' || r == '$' || r == utf8.RuneError
		if !letter && (i == 0 || !isDigit(r) && !unicode.IsMark(r)) {
			return false
		}
	}
	return s != ""
}

// isJavaName reports whether s is one or more identifiers joined by dots.
func isJavaName(s string) bool {
	for part := range strings.SplitSeq(s, ".") {
		// A console without the character prints a question mark.
		if !isIdentifier(strings.ReplaceAll(part, "?", "_")) {
			return false
		}
	}
	return strings.Trim(s, "?") != ""
}

// splitName splits a benchmark's name. As in JMH, the package ends before the first
// part with a capital letter, so the class of a nested benchmark is Outer.Inner.
func splitName(name string) (pkg, class, method string) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return "", "", name
	}
	class, method = name[:dot], name[dot+1:]
	capital := strings.IndexFunc(class, unicode.IsUpper)
	if capital < 0 {
		capital = len(class)
	}
	if dot = strings.LastIndexByte(class[:capital], '.'); dot < 0 {
		return "", class, method
	}
	return class[:dot], class[dot+1:], method
}

// shortName returns the trial's class and method.
func (t *trial) shortName() string {
	pkg, _, _ := splitName(t.name)
	return strings.TrimPrefix(t.name[len(pkg):], ".")
}

// goName returns the trial's name in Go's benchmark format.
func (t *trial) goName(withPackage bool) string {
	name := t.name
	if !withPackage {
		name = t.shortName()
	}
	var b strings.Builder
	b.WriteString(escapePart(name, "/"))
	for _, p := range slices.SortedStableFunc(slices.Values(t.params), func(a, b param) int { return strings.Compare(a.key, b.key) }) {
		b.WriteString("/" + escape(p.key, "/=") + "=" + escapePart(p.value, "/"))
	}
	return b.String()
}

// escapePart escapes what may end a name, where benchstat would take a final -4 for GOMAXPROCS.
func escapePart(s, reserved string) string {
	s = escape(s, reserved)
	if stem := trimProcs(s); stem != s {
		return stem + "%2D" + s[len(stem)+1:]
	}
	return s
}

// trimProcs drops the -N suffix of a benchmark's name.
func trimProcs(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	if stem != name && strings.HasSuffix(stem, "-") {
		return stem[:len(stem)-1]
	}
	return name
}

// escape makes s one printable word without the reserved characters.
// It percent-encodes as URLs do, so that different strings stay different.
func escape(s, reserved string) string {
	return percentEncode(s, "% "+reserved)
}

// printable makes s safe to show on one line, and short enough for a message.
func printable(s string) string {
	const most = 1000
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most/2]+"…"+s[len(s)-most/2:], "")
	}
	return percentEncode(s, "")
}

func percentEncode(s, reserved string) string {
	needsCode := func(r rune) bool {
		return r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune(reserved, r)
	}
	if !strings.ContainsFunc(s, needsCode) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if needsCode(r) {
			for _, c := range []byte(s[:size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// homonyms returns the classes whose name is used in more than one package.
func homonyms(trials []*trial) map[string]bool {
	fullest := map[string]*trial{}
	for _, t := range trials {
		pkg, class, _ := splitName(t.name)
		best := fullest[class]
		if best == nil || best.dense && (!t.dense || len(pkg) > len(best.pkg())) {
			fullest[class] = t
		}
	}
	clash := map[string]bool{}
	for _, t := range trials {
		pkg, class, _ := splitName(t.name)
		best := fullest[class]
		// One table shortens one package in one way.
		if pkg != best.pkg() && (!t.dense || t.section == best.section || !abbreviates(pkg, best.pkg())) {
			clash[class] = true
		}
	}
	return clash
}

func (t *trial) pkg() string {
	pkg, _, _ := splitName(t.name)
	return pkg
}

// abbreviates reports whether a summary table could show the package full as short,
// by dropping it or by cutting its leading parts to their initials.
func abbreviates(short, full string) bool {
	return short == "" || slices.EqualFunc(strings.Split(short, "."), strings.Split(full, "."), func(s, f string) bool {
		return s == f || utf8.RuneCountInString(s) == 1 && strings.HasPrefix(f, s)
	})
}
