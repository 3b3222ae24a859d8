package textfile

import (
	"fmt"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
)

const maxWarnings = 1000

// A Log gathers the warnings about a file. Each names the file and the line, and is safe to print.
type Log struct {
	Source   string
	warnings []string
	omitted  int
}

// at names a line of the file, or the whole file for line 0.
func (l *Log) at(line int) string {
	if line == 0 {
		return Printable(l.Source)
	}
	return fmt.Sprintf("%s: line %d", Printable(l.Source), line)
}

// Errorf returns an error that names the file and the line.
func (l *Log) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", l.at(line), fmt.Errorf(format, args...))
}

// Warnf adds a warning, or only counts it if there are too many.
func (l *Log) Warnf(line int, format string, args ...any) {
	if len(l.warnings) == maxWarnings {
		l.omitted++
		return
	}
	l.warnings = append(l.warnings, l.at(line)+": "+Printable(strings.ReplaceAll(fmt.Sprintf(format, args...), "\t", " ")))
}

// Warnings returns the warnings so far.
func (l *Log) Warnings() []string {
	if l.omitted > 0 {
		return append(l.warnings, fmt.Sprintf("%s: and %d more warnings", l.at(0), l.omitted))
	}
	return l.warnings
}

// Printable makes s safe to show on one line, and short enough for a message.
func Printable(s string) string {
	const most = 1000
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most/2]+"…"+s[len(s)-most/2:], "")
	}
	return plaintext.Escape(s, "")
}
