package jmh

import (
	"net/url"
	"slices"
	"strings"
)

// Matches reports whether a Go benchmark is a port of an imported Java one.
// Both names come without the Benchmark prefix and the -N suffix.
//
// Ignoring case and underscores, one of these must hold:
//   - the Java method is the Go base name;
//   - the Java method is the value of the Go name's op key;
//   - the Java class, less any Benchmark or Bench suffix, and then the method make the Go base name.
//
// Each Java parameter must also be in the Go name with exactly its value. The Go name may have more keys.
func Matches(javaName, goName string) bool {
	return parseJavaName(javaName).matches(parseGoName(goName))
}

// A matchName is a name in the form that the naming rule compares.
type matchName struct {
	base  string // the Go base name, or the Java method
	other string // the Go name's op, or the Java class and method
	keys  []param
}

func fold(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }

// splitParts returns a name's base and its keys, with each value spelt as go test spells it.
func splitParts(name string, escaped bool) (string, []param) {
	parts := strings.Split(name, "/")
	var keys []param
	for _, part := range parts[1:] {
		key, value, ok := strings.Cut(part, "=")
		if plain, err := url.PathUnescape(value); escaped && err == nil {
			value = strings.ReplaceAll(plain, " ", "_")
		}
		if ok {
			keys = append(keys, param{fold(key), value})
		}
	}
	return parts[0], keys
}

func parseJavaName(name string) matchName {
	base, keys := splitParts(name, true)
	_, class, method := splitName(base)
	class = fold(class[strings.LastIndexByte(class, '.')+1:])
	if short, ok := strings.CutSuffix(class, "benchmark"); ok {
		class = short
	} else {
		class = strings.TrimSuffix(class, "bench")
	}
	return matchName{fold(method), class + fold(method), keys}
}

func parseGoName(name string) matchName {
	base, keys := splitParts(name, false)
	n := matchName{base: fold(base), keys: keys}
	if i := slices.IndexFunc(keys, func(p param) bool { return p.key == "op" }); i >= 0 {
		n.other = fold(keys[i].value)
	}
	return n
}

func (java matchName) matches(port matchName) bool {
	if java.base == "" || java.base != port.base && java.base != port.other && java.other != port.base {
		return false
	}
	return !slices.ContainsFunc(java.keys, func(p param) bool { return !slices.Contains(port.keys, p) })
}
