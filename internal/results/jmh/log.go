package jmh

import (
	"cmp"
	"regexp"
	"strings"
	"unique"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A logReader follows JMH's console output. It finds JMH's phrases anywhere
// in a line, since a progress bar or the benchmark itself may have printed before them.
type logReader struct {
	p       *Parser
	next    setup // what the header has said before naming its benchmark
	planned int   // the measured iterations of a fork, likewise
	orphans bool  // iterations without a header have been reported

	t        *trial // the benchmark being run
	perFork  int    // t's planned iterations
	running  bool   // past t's header
	warmup   bool   // in a fork that only warms up
	measured int    // iterations of t that have begun
	it       iteration
	summary  *metric // awaits the score under its "Result" heading
}

// An iteration is the stretch of a log from one "Iteration" to the next.
type iteration struct {
	number        int // within its fork; 0 outside any iteration
	measured      bool
	indent        int
	spaced        bool // the log has kept its runs of spaces
	scored, clean bool // a clean score has no other output before it
	done          bool // the secondary results have begun
}

// precedes reports whether JMH could print the given measured iteration next.
func (it iteration) precedes(number int) bool {
	return it.number == 0 || it.scored && (number == it.number+1 && it.measured || number == 1 && !it.measured)
}

// line reports whether the line was JMH's own.
func (l *logReader) line(line textfile.Line) bool {
	text := line.Text
	if strings.Contains(text, ":") && (l.iterationLine(line) || l.headerLine(line.Number, text) || l.resultLine(line.Number, text)) {
		return l.t != nil
	}
	switch {
	case l.t == nil:
	case strings.HasPrefix(text, "Benchmark") && strings.ContainsAny(text, "/\t"):
		l.it, l.summary = iteration{}, nil // Go's results follow a log that was cut short
	case isFailure(text):
		l.t.failed, l.it = true, iteration{}
	case l.summary != nil:
		l.summaryLine(line.Number, text)
	case l.it.number > 0:
		return l.iterationOutput(line)
	}
	return false
}

func isFailure(text string) bool {
	return strings.Contains(text, "<") && (strings.Contains(text, "<failure>") || strings.Contains(text, "<forked VM failed") ||
		strings.Contains(text, "<failed to invoke the VM") || strings.Contains(text, "<host VM has been interrupted"))
}

func (l *logReader) closeTrial() { l.t, l.it, l.summary = nil, iteration{}, nil }

// headerLine reads the lines that start with "#", which rendered Markdown has lost.
func (l *logReader) headerLine(n int, text string) bool {
	// What was printed before the phrase may have a few colons of its own.
	for end, tries := 0, 0; tries < 8; tries++ {
		colon := strings.IndexByte(text[end:], ':')
		if end += colon + 1; colon < 0 {
			break
		}
		if l.headerField(n, text[:end], strings.TrimSpace(text[end:])) {
			return true
		}
	}
	return false
}

func (l *logReader) headerField(n int, text, rest string) bool {
	has := func(phrase string) bool { return strings.HasSuffix(text, phrase) }
	switch inHeader := l.t != nil && !l.running; {
	case has("Benchmark:"):
		name, _, _ := strings.Cut(rest, " ")
		if !strings.Contains(name, ".") || !isJavaName(name) || l.next.mode == "" && !strings.Contains(text, "#") {
			return false
		}
		l.openTrial(n, name)
	case has("Benchmark mode:"):
		l.closeTrial()
		for short, long := range modes {
			if strings.HasPrefix(rest, long) {
				l.next.mode = short
			}
		}
	case has("VM version:"):
		l.next.jvm = oneLine(rest)
	case has("VM invoker:") && inHeader: // before version 1.0, this alone names the JVM
		own := *l.t.setup
		own.jvm = cmp.Or(own.jvm, oneLine(rest))
		l.t.setup = &own
	case has("VM invoker:"):
		l.next.jvm = cmp.Or(l.next.jvm, oneLine(rest))
	case has("Threads:") && strings.Contains(rest, "thread") && leadingInt(rest) > 0:
		l.next.threads = leadingInt(rest)
	case has("Measurement:") && strings.Contains(rest, "iteration"):
		_, batch, _ := strings.Cut(rest, "each,")
		l.planned, l.next.batch = leadingInt(rest), leadingInt(batch)
	case has("Parameters:") && inHeader && strings.HasPrefix(rest, "("):
		if end := strings.LastIndexByte(rest, ')'); end > 0 {
			rest = rest[:end]
		}
		l.t.params = encodeParams(parseParams(rest[1:]))
	case has("Fork:") && l.t != nil && (leadingInt(rest) > 0 || strings.HasPrefix(rest, "N/A")):
		l.running, l.warmup, l.it = true, strings.Contains(text, "Warmup Fork:"), iteration{}
		if _, forks, _ := strings.Cut(rest, "of"); !l.warmup {
			l.t.planned = int32(l.perFork * max(leadingInt(forks), 1))
		}
	case has("Run complete. Total time:"):
		l.closeTrial()
		l.next = setup{}
	default:
		return false
	}
	return true
}

func (l *logReader) openTrial(n int, name string) {
	if l.next.section == nil {
		l.next.section = &section{format: logFormat}
	}
	l.next.mode = cmp.Or(l.next.mode, "unknown")
	t := l.p.open(n, name, "", l.next)
	t.planned = int32(l.planned)
	*l = logReader{p: l.p, next: setup{section: t.section}, t: t, perFork: l.planned}
}

// paramKey matches the start of each parameter in "a = 1, b = 2".
var paramKey = regexp.MustCompile(`(?:^|,\s)([\pL_$][\pL\pN_$]*)\s=`)

// parseParams splits a list of parameters. JMH sorts the keys, so one out of order is part of a value.
func parseParams(list string) []param {
	var params []param
	start := 0
	end := func(at int) {
		if len(params) > 0 {
			params[len(params)-1].value = strings.TrimPrefix(list[start:at], " ")
		}
	}
	for _, m := range paramKey.FindAllStringSubmatchIndex(list, -1) {
		if key := list[m[2]:m[3]]; len(params) == 0 || key > params[len(params)-1].key {
			end(m[0])
			params, start = append(params, param{key: key}), m[1]
		}
	}
	end(len(list))
	return params
}

// iterationLine reads "Iteration 3:" and whatever follows it.
func (l *logReader) iterationLine(line textfile.Line) bool {
	before, rest, found := strings.Cut(line.Text, "Iteration")
	if !found {
		return false
	}
	counter, rest, ok := strings.Cut(rest, ":")
	number := leadingInt(counter)
	if !ok || number == 0 || strings.TrimFunc(strings.TrimSpace(counter), isDigit) != "" {
		return false
	}
	warmup := l.warmup || strings.HasSuffix(strings.TrimSpace(before), "Warmup")
	// Before version 1.12, sample mode prints "n = 9, mean = 52 us/op, p{0.00, …} = …".
	if mean, _, ok := strings.Cut(rest, ", p{"); ok {
		_, rest, _ = strings.Cut(mean, "mean =")
	}
	r, clean, scored := findTime(strings.Fields(rest))
	switch {
	case l.t == nil:
		if scored && !warmup && !l.orphans {
			l.p.Warnf(line.Number, `left out iterations with no "# Benchmark:" line above them`)
			l.orphans = true
		}
		return true
	case isFailure(rest), !clean && !warmup && !l.it.precedes(number): // the benchmark's own output
		return false
	}
	l.running, l.summary = true, nil
	l.it = iteration{number: number, measured: !warmup, indent: line.Indent(), spaced: len(counter) > 3 && counter[0] != '\t'}
	if l.it.measured {
		l.measured++
	}
	if scored {
		l.primaryScore(r, clean)
	}
	return true
}

// iterationOutput reads a later line of an iteration: a secondary result, or
// the score if the benchmark's own output has pushed it there.
func (l *logReader) iterationOutput(line textfile.Line) bool {
	if l.it.scored && l.it.measured && l.secondaryScore(line) {
		return true
	}
	if l.it.done && l.it.clean || !strings.Contains(line.Text, "op") {
		return false
	}
	r, clean, ok := findTime(strings.Fields(line.Text))
	if ok = ok && !r.value.integer && (clean || !l.it.clean); ok {
		l.primaryScore(r, clean)
	}
	return ok
}

// primaryScore records the iteration's score, in place of earlier output that looked like one.
func (l *logReader) primaryScore(r reading, clean bool) {
	if u, _ := parseTimeUnit(r.unit); isMode(l.t.mode) && u.throughput != (l.t.mode == "thrpt") {
		return
	}
	if m := &l.t.primary; l.it.measured && l.it.scored && len(m.samples) == 1 {
		m.samples = nil // so that the unit may change too
	}
	if !l.it.measured || l.record(&l.t.primary, r) {
		l.it.scored, l.it.clean = true, clean
	}
}

// secondaryScore reads the line "label: score unit".
func (l *logReader) secondaryScore(line textfile.Line) bool {
	label, rest, _ := strings.Cut(line.Text, ": ")
	r, ok := cutReading(strings.Fields(rest), false)
	if !ok || label == "" || r.value.integer {
		return false
	}
	// JMH indents these lines. Where the log has lost that, the benchmark's own output may look the same.
	first, _, several := strings.Cut(label, " ")
	dotted := strings.Contains(strings.TrimRight(first, "."), ".")
	if several && !dotted || line.Indent() < l.it.indent+2 && (!l.it.clean || l.it.spaced && !dotted && !strings.Contains(r.unit, "op")) {
		return false
	}
	l.it.done = true
	if m := l.p.metric(l.t, label); len(m.samples) < l.measured {
		l.record(m, r)
	}
	return true
}

// record sets the iteration's sample of m. Its unit must be that of the others.
func (l *logReader) record(m *metric, r reading) bool {
	if m.samples == nil {
		m.unit = unique.Make(r.unit)
	} else if m.unit.Value() != r.unit {
		return false
	}
	l.p.put(m, l.measured-1, r.value.value)
	return true
}

// resultHeading matches `Result "name":`, `Secondary result "name:label":` and, before version 1.0, `Result: score`.
var resultHeading = regexp.MustCompile(`(?:Result|Secondary result)\s*(?:["“]([^"”]*)["”])?:`)

func (l *logReader) resultLine(n int, text string) bool {
	if l.t == nil || !strings.Contains(text, "esult") {
		return false
	}
	m := resultHeading.FindStringSubmatchIndex(text)
	if m == nil || m[2] < 0 && !strings.Contains(text[m[1]:], "%)") { // the benchmark's own output
		return false
	}
	label := ""
	if m[2] >= 0 {
		if name := text[m[2]:m[3]]; text[m[0]] == 'S' || l.t.primary.meanLine > 0 {
			label = strings.TrimPrefix(name, l.t.name+":")
		} else if strings.Contains(name, ".") && strings.HasPrefix(l.t.name, name) {
			l.t.name = l.t.name[:len(name)] // a short header line may end in a progress bar's residue
		}
	}
	l.it, l.summary = iteration{}, l.p.metric(l.t, label)
	l.p.scores++
	l.summaryLine(n, text[m[1]:])
	return true
}

// summaryLine reads the line under a "Result" heading.
func (l *logReader) summaryLine(n int, text string) {
	words := strings.Fields(text)
	if len(words) == 0 || strings.Contains(text, "N = ") {
		return
	}
	m := l.summary
	l.summary = nil
	// A profiler may print anything here. A score has an error, or is all that the line holds.
	r, ok := cutReading(words, false)
	alone := strings.Contains(text, "%)") || len(words) == 2
	if ok && !r.value.integer && m.meanLine == 0 && (m.unit == none && alone || m.unit.Value() == r.unit) {
		l.p.summarise(m, n, r)
	}
}
