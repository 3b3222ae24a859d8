package resultfile

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// maxResult keeps a line within the 64 KiB that benchstat reads.
const maxResult = 65_000

// A goParser reads Go's benchmark format. It decides what one line cannot tell:
// which figures belong to a name, and which configuration to a result.
type goParser struct {
	*collector
	streams map[string]*stream
	order   []*stream
	latest  *stream // that had a header or a result
	held    int     // cases in the parts that have not ended
}

// A stream is the lines that have one wrapper. Its parts follow each other.
type stream struct {
	part
	id      string
	unended map[string]bool // the packages whose results gave way to another header
	// open is a name that awaits its figures, because go test prints it before the benchmark runs and prints.
	open struct {
		name    string
		line    int
		problem string // the warning if no figures come; none for the announcement of go test -v
	}
}

func (g *goParser) stream(l textfile.Line) *stream {
	s := g.streams[l.Stream]
	if s == nil {
		s = &stream{id: l.Stream}
		g.streams[l.Stream], g.order = s, append(g.order, s)
		g.limit(len(g.order), maxStreams, "different prefixes before its lines", "")
	}
	if s.pkg = cmp.Or(l.Package, s.pkg); s.headed() {
		g.latest = s
	}
	return s
}

// untag moves a line to the stream of a running go test, if the rest of its wrapper is a tag such as "[db]"
// that never had a header. A benchmark printed that, with no line break after it.
func (g *goParser) untag(l textfile.Line) textfile.Line {
	host, own := g.latest, g.streams[l.Stream]
	if strings.HasSuffix(l.Stream, "]") && (own == nil || !own.headed() && !own.used()) &&
		host != nil && host.config[results.KeyOS] != "" && !host.ended && strings.HasPrefix(l.Stream, host.id) {
		l.Stream = host.id
	}
	return l
}

var (
	// figuresStart matches from the last digit of an iteration count, with go test's tab or else with a time.
	figuresStart = regexp.MustCompile(`\d\t *[-+]?\d[\d.e+-]* \S|\d\s+\d[\d.e+-]*\s+ns/op`)
	paddedName   = regexp.MustCompile(`^Benchmark\S+ *\t`)
	noteLine     = regexp.MustCompile(`^# (skipped|failed|disturbed|unchanged|brief|warning|version|planned|finished)(?: Benchmark(\S+))?: (.*)`)
	packageLine  = regexp.MustCompile(`^(?:ok|FAIL)\s+(\S+)\s+(?:\d[\d.]*s|\(cached\)|\[)`)
	verdictLine  = regexp.MustCompile(`--- (FAIL|SKIP): Benchmark(\S+)`)
)

func findFigures(text string) []int {
	if !strings.Contains(text, "\t") && !strings.Contains(text, "ns/op") {
		return nil
	}
	return figuresStart.FindStringIndex(text)
}

// figures reads the line if it ends with the figures of an open name.
func (g *goParser) figures(l textfile.Line) bool {
	s := g.streams[g.untag(l).Stream]
	return s != nil && s.open.name != "" && !strings.Contains(l.Text, "Benchmark") && g.complete(s, l, l.Text, len(l.Wrapper))
}

// complete gives the open name the figures at the end of text, which starts in the given column.
func (g *goParser) complete(s *stream, l textfile.Line, text string, column int) bool {
	at := findFigures(text)
	if at == nil {
		return false
	}
	// The benchmark may print numbers too, but hardly a time, or a count that is padded as go test pads it.
	const padding = 8
	result, err := parse("Benchmark" + s.open.name + " " + text[at[0]:])
	if err != nil || !timed(result) && column+at[0]+1 < padding {
		return false
	}
	s.open.name = ""
	g.sample(s, l, result)
	return true
}

// parse reads a line that starts with "Benchmark" and has at least one figure.
func parse(text string) (results.Line, error) {
	if len(text) > maxResult {
		return results.Line{}, errors.New("the line is too long")
	}
	l, err := results.ParseLine(text)
	if err == nil && l.Figures == nil {
		err = errors.New("no figures")
	}
	return l, err
}

func timed(l results.Line) bool {
	return slices.ContainsFunc(l.Figures, func(f results.Figure) bool { return f.Unit == results.TimeUnit })
}

// line reads a line that is neither JMH's nor the figures of an open name.
func (g *goParser) line(l textfile.Line) {
	text := l.Text
	switch at := strings.Index(text, "Benchmark"); {
	case text == "":
		if s := g.streams[l.Stream]; s != nil {
			s.blank = l.Number
		}
	case text[0] == '#' && g.note(l), at >= 0 && g.verdict(l):
	case at == 0:
		g.result(g.untag(l), text)
	case at > 0 && (findFigures(text[at:]) != nil || paddedName.MatchString(text[at:])):
		// Output with no line break may precede a result. An unknown wrapper would stand before the header too.
		s, before := g.stream(l), strings.TrimSpace(text[:at])
		if s.config[results.KeyArch] != "" && !s.ended && paddedName.MatchString(text[at:]) && strings.TrimRight(before, "#+-:|") == before {
			g.result(l, text[at:])
		} else {
			g.Warnf(l.Number, "left out a result that has other text before it; remove that text, or keep the goos line above it: %s", text)
		}
	case strings.Contains(text, "/op") && findFigures(text) != nil:
		g.Warnf(l.Number, "left out figures that have no benchmark's name before them: %s", text)
	case g.ending(l):
	default:
		if key, value, ok := cutKey(text); ok && (toolKeys[key] || len(g.order) < maxStreams/2 || g.streams[l.Stream] != nil) {
			g.configure(g.stream(l), l.Number, key, value)
		}
	}
}

// result reads text that starts with "Benchmark".
func (g *goParser) result(l textfile.Line, text string) {
	name, rest := text[len("Benchmark"):], ""
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, rest = name[:end], name[end:]
	}
	stem, procs := results.CutProcs(name)
	if stem == "" && findFigures(rest) != nil { // func Benchmark, with no more to its name
		name, text = "Benchmark"+name, "Benchmark"+text
	}
	result, err := parse(text)
	first, _ := utf8.DecodeRuneInString(name)
	if prose := name == "" || unicode.IsLower(first) && !strings.Contains(name, "."); prose && (name == "" || !timed(result)) {
		if findFigures(rest) != nil {
			g.Warnf(l.Number, "left out a line that is not in Go's benchmark format: %s", text)
		}
		return
	}
	s := g.stream(l)
	g.abandon(s)
	// go test puts a tab after the name and another after the count. With only the first, the benchmark is printing.
	if err == nil && (timed(result) || strings.Count(rest, "\t") != 1) {
		g.sample(s, l, result)
		return
	}
	s.open.name, s.open.line, s.open.problem = strings.Clone(name), l.Number, ""
	if strings.Contains(rest, "\t") || strings.ContainsAny(rest, "0123456789") || rest != "" && procs != "" {
		s.open.problem = cmp.Or(err, errors.New("no iteration count")).Error()
	}
	if _, output, ok := strings.Cut(rest, "\t"); ok && !g.complete(s, l, output, 0) {
		l.Text = output
		if key, _, ok := cutKey(output); !g.ending(l) && ok {
			s.print(key, l.Number)
		}
	}
}

// abandon gives up waiting for figures.
func (g *goParser) abandon(s *stream) {
	if s.open.name != "" && s.open.problem != "" {
		g.Warnf(s.open.line, "left out Benchmark%s, whose figures are missing or cannot be read (%s)", s.open.name, s.open.problem)
	}
	s.verbose = s.verbose || s.open.name != "" && s.open.problem == ""
	s.open.name = ""
}

func (g *goParser) sample(s *stream, l textfile.Line, result results.Line) {
	name, values := result.Name, result.Figures
	for _, v := range values {
		if v.Unit == results.TimeUnit && !isTime(v.Value) {
			g.Warnf(l.Number, "left out a sample of Benchmark%s, whose time is %v", name, v.Value)
			return
		}
	}
	// An imported result has one iteration, so any other is Go's.
	if s.ended || s.java() && result.Iters != 1 && s.groups != nil {
		g.restart(s)
	}
	group := g.group(s)
	for i, v := range values {
		switch value, unit := v.Value, v.Unit; {
		case math.IsNaN(value) || math.IsInf(value, 0):
			g.Warnf(l.Number, "left out %s of Benchmark%s, which is %v", unit, name, value)
		case l.Unended && i == len(values)-1 && isCutUnit(unit, group.Case(name)):
			g.Warnf(l.Number, "left out the last figure of Benchmark%s, because the file ends within its unit", name)
		default:
			g.add(&group.Run, &g.held, name, unit, value)
		}
	}
}

// isCutUnit reports whether unit is only the start of one that the case should have.
func isCutUnit(unit string, s *results.Series) bool {
	known := []string{results.TimeUnit, "B/op", "allocs/op"}
	if s != nil {
		known = append(known, s.Units...)
	}
	return !slices.Contains(known, unit) && slices.ContainsFunc(known, func(k string) bool { return strings.HasPrefix(k, unit) })
}

// note reads one of the notes that results.WriteNotes writes.
func (g *goParser) note(l textfile.Line) bool {
	m := noteLine.FindStringSubmatch(strings.TrimSpace(l.Text))
	if m != nil {
		s := g.stream(l)
		s.notes, s.fresh = append(s.notes, results.Note{Kind: results.NoteKind(m[1]), Case: m[2], Text: m[3]}), nil
		s.ended = s.ended || results.NoteKind(m[1]) == results.Finished
	}
	return m != nil
}

// verdict reads go test's report of a benchmark that failed or was skipped.
func (g *goParser) verdict(l textfile.Line) bool {
	if !strings.Contains(l.Text, "--- ") {
		return false
	}
	m := verdictLine.FindStringSubmatch(l.Text)
	if m == nil {
		return false
	}
	s := g.stream(l)
	if s.open.name == m[2] {
		s.open.problem = ""
	}
	// A first benchmark that fails does so before go test prints its header.
	if g.abandon(s); s.ended || s.java() || s.config[results.KeyOrder] != "" {
		g.restart(s)
	}
	if m[1] == "FAIL" {
		s.failures = append(s.failures, m[2])
	}
	return true
}

// ending reads the lines with which a test binary or go test ends.
func (g *goParser) ending(l textfile.Line) bool {
	s, text := g.streams[l.Stream], strings.TrimSpace(l.Text)
	if m := packageLine.FindStringSubmatch(text); m != nil && strings.HasPrefix(text, "FAIL") && (s == nil || s.failures == nil && (s.groups == nil || s.notes == nil)) {
		g.Warnf(l.Number, "%s%s", results.EndedEarly, text) // and nothing else says so
	}
	switch {
	case s == nil:
		return false
	case strings.HasPrefix(text, "panic: "):
		s.notes = append(s.notes, results.Note{Kind: results.Warning, Text: results.EndedEarly + textfile.Printable(text)})
	case text == "PASS" || text == "FAIL":
		s.ended, s.fresh = s.ended || s.used() && (s.open.name == "" || s.open.problem == ""), nil
	case strings.HasPrefix(text, "ok") || strings.HasPrefix(text, "FAIL"):
		m := packageLine.FindStringSubmatch(text)
		if m == nil {
			return false
		}
		if s.unended[m[1]] && s.config[results.KeyPackage] != m[1] {
			g.Warnf(l.Number, "package %s was still running when another header was printed, so results may stand under "+
				"the wrong one; save each go test in a file of its own", m[1])
		}
		labels := s.labels
		s.pkg, s.fresh = m[1], nil
		g.restart(s)
		s.labels = labels // go test may go on to its next package
	default:
		return false
	}
	return true
}

// foreign forgets what looked like configuration among JMH's lines.
func (g *goParser) foreign(l textfile.Line) {
	if s := g.streams[l.Stream]; s != nil && !s.used() && !s.headed() {
		s.part = part{}
	}
}

func (g *goParser) finish() {
	for _, s := range g.order {
		g.restart(s)
	}
}

// cutKey splits a configuration line. As in benchfmt, a key starts with a small letter and has no capitals or spaces.
func cutKey(text string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(text, ":")
	first, _ := utf8.DecodeRuneInString(key)
	ok = ok && unicode.IsLower(first) && (value == "" || value[0] == ' ' || value[0] == '\t') && len(text) <= maxResult &&
		!strings.ContainsFunc(key, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsUpper(r) }) &&
		!strings.HasPrefix(text, "go: downloading ")
	return key, strings.TrimSpace(value), ok
}
