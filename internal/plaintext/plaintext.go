// Package plaintext keeps text from files as text, wherever it is shown.
package plaintext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one printable line. White space becomes a space, and the rest is as by [Escape].
func Line(s string) string { return clean(s, "", true) }

// Lines is Line for text that may keep its line breaks.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// Escape encodes escape sequences, direction overrides, invalid bytes and the reserved
// characters as a URL does. They lose their power, and different strings stay different.
func Escape(s, reserved string) string { return clean(s, reserved, false) }

func clean(s, reserved string, spaces bool) string {
	unsafe := func(r rune) bool {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' { // never reserved, and most of any text
			return false
		}
		return r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune(reserved, r)
	}
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case spaces && unicode.IsSpace(r):
			b.WriteByte(' ')
		case unsafe(r):
			for _, c := range []byte(s[:size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}
