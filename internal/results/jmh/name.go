package jmh

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unique"

	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/textfile"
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
func (t *trial) goName() string { return escapeEnd(t.name) + t.params }

type param struct{ key, value string }

// encodeParams spells parameters as the parts of a Go name, sorted by key.
func encodeParams(params []param) string {
	slices.SortStableFunc(params, func(a, b param) int { return strings.Compare(a.key, b.key) })
	var buf [128]byte
	out := buf[:0]
	for _, p := range params {
		out = append(out, "/"+escape(p.key, "/=")+"="+escapeEnd(p.value)...)
	}
	return string(out)
}

func decodeParams(encoded string) []param {
	var params []param
	for part := range strings.SplitSeq(encoded, "/") {
		if key, value, ok := strings.Cut(part, "="); ok {
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
			params = append(params, param{key, value})
		}
	}
	return params
}

// escape makes s one printable word without the reserved characters.
func escape(s, reserved string) string { return plaintext.Escape(s, "% "+reserved) }

// escapeEnd escapes what may end a name, where benchstat would take a final -4 for GOMAXPROCS.
func escapeEnd(s string) string {
	s = escape(s, "/")
	if stem, procs := results.CutProcs(s); procs != "" {
		return stem + "%2D" + procs
	}
	return s
}

// oneLine makes s fit to be the value of a configuration key.
func oneLine(s string) string {
	return intern(textfile.Printable(strings.Join(strings.Fields(s), " ")))
}

// intern returns a shared copy of s, which does not keep its line in memory.
func intern(s string) string { return unique.Make(s).Value() }

// dropPackages takes the package off each name, unless the class's name is used in more than one package.
func dropPackages(trials []*trial) {
	// A benchmark's trials mostly follow each other, and one of them speaks for the rest.
	var distinct []*trial
	for i, t := range trials {
		if i == 0 || t.name != trials[i-1].name || t.section != trials[i-1].section {
			distinct = append(distinct, t)
		}
	}
	fullest := map[string]*trial{}
	for _, t := range distinct {
		pkg, class, _ := splitName(t.name)
		best := fullest[class]
		// A summary table shortens or drops the package.
		if best == nil || best.format == tableFormat && (t.format != tableFormat || len(pkg) > len(best.pkg())) {
			fullest[class] = t
		}
	}
	clash := map[string]bool{}
	for _, t := range distinct {
		pkg, class, _ := splitName(t.name)
		best := fullest[class]
		// One table shortens one package in one way.
		if pkg != best.pkg() && (t.format != tableFormat || t.section == best.section || !abbreviates(pkg, best.pkg())) {
			clash[class] = true
		}
	}
	for _, t := range trials {
		if pkg, class, _ := splitName(t.name); !clash[class] {
			t.name = strings.TrimPrefix(t.name[len(pkg):], ".")
		}
	}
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
