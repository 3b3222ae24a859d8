package jmh

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A logReader follows JMH's console output. It finds JMH's phrases anywhere
// in a line, since a build tool or a logger may have put anything before them.
type logReader struct {
	f       *file
	section int
	next    trial  // what the header has said before naming its benchmark
	t       *trial // the benchmark being run
	perFork int    // measured iterations
	running bool   // past t's header
	warmup  bool   // in a fork that only warms up
	orphans bool   // iterations without a header have been reported

	it      iteration
	summary *metric // awaits the score under its "Result" heading
}

// An iteration is the stretch of a log from one "Iteration" to the next.
type iteration struct {
	number        int // within its fork; 0 outside any iteration
	measured      bool
	prefix        int  // words before JMH's own on each line
	indented      bool // the log has kept its runs of spaces
	scored, clean bool
	done          bool // the secondary results have begun
}

// precedes reports whether JMH could print the given iteration next.
func (it iteration) precedes(number int, measured bool) bool {
	if it.number == 0 {
		return true
	}
	return it.scored && (number == it.number+1 && measured == it.measured || number == 1 && measured != it.measured)
}

func (l *logReader) line(n int, line string) {
	if strings.Contains(line, ":") && (l.iterationLine(n, line) || l.headerLine(n, line) || l.resultLine(line)) {
		return
	}
	switch {
	case l.t == nil:
	case isFailure(line):
		l.t.failed, l.it = true, iteration{}
	case l.summary != nil:
		l.summaryLine(line)
	case l.it.number > 0:
		l.iterationOutput(line)
	}
}

func isFailure(line string) bool {
	return strings.Contains(line, "<failure>") || strings.Contains(line, "<forked VM failed") ||
		strings.Contains(line, "<failed to invoke the VM") || strings.Contains(line, "<host VM has been interrupted")
}

func (l *logReader) closeTrial() {
	l.t, l.it, l.summary = nil, iteration{}, nil
}

// field returns the text after a header's phrase, such as "Threads:".
func field(line, phrase string) (string, bool) {
	_, rest, ok := strings.Cut(line, phrase)
	return strings.TrimSpace(rest), ok
}

// headerLine reads the lines that start with "#", which rendered Markdown has lost.
func (l *logReader) headerLine(n int, line string) bool {
	inHeader := l.t != nil && !l.running
	if rest, ok := field(line, "Benchmark:"); ok {
		name, _, _ := strings.Cut(rest, " ")
		if !strings.Contains(name, ".") || !isJavaName(name) || l.next.mode == "" && !strings.Contains(line, "#") {
			return false
		}
		l.openTrial(n, name)
	} else if rest, ok := field(line, "Benchmark mode:"); ok {
		l.closeTrial()
		for short, long := range modes {
			if strings.HasPrefix(rest, long) {
				l.next.mode = short
			}
		}
	} else if rest, ok := field(line, "VM version:"); ok {
		l.next.jvm = jvmName(rest)
	} else if rest, ok := field(line, "VM invoker:"); ok {
		// Before version 1.0 this is all that names the JVM, and it follows the benchmark's name.
		if inHeader {
			l.t.jvm = cmp.Or(l.t.jvm, jvmName(rest))
		} else {
			l.next.jvm = cmp.Or(l.next.jvm, jvmName(rest))
		}
	} else if rest, ok := field(line, "Threads:"); ok && strings.Contains(rest, "thread") && leadingInt(rest) > 0 {
		l.next.threads = strconv.Itoa(leadingInt(rest))
	} else if rest, ok := field(line, "Measurement:"); ok && strings.Contains(rest, "iteration") {
		_, batch, _ := strings.Cut(rest, "each,")
		l.next.planned, l.next.batch = leadingInt(rest), leadingInt(batch)
	} else if rest, ok := field(line, "Parameters:"); ok && inHeader && strings.HasPrefix(rest, "(") {
		if end := strings.LastIndexByte(rest, ')'); end > 0 {
			rest = rest[:end]
		}
		l.t.params = parseParams(strings.Clone(rest[1:]))
	} else if rest, ok := field(line, "Fork:"); ok && l.t != nil && (leadingInt(rest) > 0 || strings.HasPrefix(rest, "N/A")) {
		l.running, l.warmup, l.it = true, strings.Contains(line, "Warmup Fork:"), iteration{}
		if _, forks, _ := strings.Cut(rest, "of"); !l.warmup {
			l.t.planned = l.perFork * max(leadingInt(forks), 1)
		}
	} else if strings.Contains(line, "Run complete. Total time:") {
		l.closeTrial()
		l.section = 0
	} else {
		return false
	}
	return true
}

func jvmName(s string) string { return strings.Clone(printable(strings.Join(strings.Fields(s), " "))) }

func (l *logReader) openTrial(n int, name string) {
	if l.section == 0 {
		l.f.section++
		l.section = l.f.section
	}
	t := l.next
	t.name, t.mode, t.line, t.section, t.logged = strings.Clone(name), cmp.Or(t.mode, "unknown"), n, l.section, true
	*l = logReader{f: l.f, section: l.section, t: &t, perFork: t.planned}
	l.f.trials = append(l.f.trials, &t)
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
func (l *logReader) iterationLine(n int, line string) bool {
	before, rest, _ := strings.Cut(line, "Iteration")
	counter, rest, ok := strings.Cut(rest, ":")
	if !ok || leadingInt(counter) == 0 || strings.TrimFunc(strings.TrimSpace(counter), isDigit) != "" {
		return false
	}
	prefix := strings.Fields(before)
	warmup := l.warmup || len(prefix) > 0 && strings.HasSuffix(prefix[len(prefix)-1], "Warmup")
	// Before version 1.12, sample mode prints "n = 9, mean = 52 us/op, p{0.00, …} = …".
	if mean, _, ok := strings.Cut(rest, ", p{"); ok {
		_, rest, _ = strings.Cut(mean, "mean =")
	}
	r, clean, scored := findTime(strings.Fields(rest))
	switch {
	case l.t == nil:
		if scored && !warmup && !l.orphans {
			l.f.warnf(n, `left out iterations with no "# Benchmark:" line above them`)
			l.orphans = true
		}
		return true
	case isFailure(rest):
		return false
	case !clean && !warmup && !l.it.precedes(leadingInt(counter), true):
		return false // the benchmark's own output
	}
	l.running, l.summary = true, nil
	l.it = iteration{number: leadingInt(counter), measured: !warmup, prefix: len(prefix), indented: len(counter) > 3 && counter[0] != '\t'}
	if l.it.measured {
		l.t.iterations++
	}
	if scored {
		l.primaryScore(r, clean)
	}
	return true
}

// iterationOutput reads a later line of an iteration: its score, if the
// benchmark's own output has pushed it there, or a secondary result.
func (l *logReader) iterationOutput(line string) {
	if !l.it.scored && !strings.Contains(line, "op") {
		return
	}
	words := strings.Fields(line)
	if l.it.scored && l.it.measured && l.secondaryScore(line, words) || l.it.done && l.it.clean {
		return
	}
	r, clean, ok := findTime(words[min(l.it.prefix, len(words)):])
	if !clean && l.it.prefix > 0 { // not every line need have the prefix
		r, clean, ok = findTime(words)
	}
	if ok && !r.value.integer && (clean || !l.it.clean) {
		l.primaryScore(r, clean)
	}
}

// primaryScore records the iteration's score, in place of earlier output that looked like one.
func (l *logReader) primaryScore(r reading, clean bool) {
	if u, _ := parseTimeUnit(r.unit); isMode(l.t.mode) && u.throughput != (l.t.mode == "thrpt") {
		return
	}
	if m := &l.t.primary; l.it.measured {
		if l.it.scored && len(m.samples) > 0 && m.samples[len(m.samples)-1].iteration == l.t.iterations-1 {
			m.samples = m.samples[:len(m.samples)-1]
		}
		if !l.record(m, r) {
			return
		}
	}
	l.it.scored, l.it.clean = true, clean
}

// secondaryScore reads the line "label: score unit".
func (l *logReader) secondaryScore(line string, words []string) bool {
	for _, i := range []int{l.it.prefix, 0} {
		if i+2 >= len(words) {
			continue
		}
		label, ok := strings.CutSuffix(words[i], ":")
		if !ok || label == "" {
			continue
		}
		before, _, _ := strings.Cut(line, words[i])
		r, ok := cutReading(words[i+1:], false)
		if !ok || r.value.integer {
			continue
		}
		// JMH indents these lines. Where the log has lost that, the benchmark's own output may look the same.
		indent := len(before) - len(strings.TrimRightFunc(before, unicode.IsSpace))
		if indent >= 2 || l.it.clean && (!l.it.indented || strings.Contains(label, ".") || strings.Contains(r.unit, "op")) {
			l.it.done = true
			l.record(l.t.metric(label), r)
			return true
		}
	}
	return false
}

// record adds the iteration's sample to m. Its unit must be that of the others.
func (l *logReader) record(m *metric, r reading) bool {
	if len(m.samples) == 0 {
		m.unit = strings.Clone(r.unit)
	} else if m.unit != r.unit || m.samples[len(m.samples)-1].iteration == l.t.iterations-1 {
		return false
	}
	m.samples = append(m.samples, sample{l.t.iterations - 1, r.value.value})
	l.f.scores++
	return true
}

// resultHeading matches `Result "name":`, `Secondary result "name:label":` and, before version 1.0, `Result: score`.
var resultHeading = regexp.MustCompile(`(?:Result|Secondary result)\s*(?:["“]([^"”]*)["”])?:`)

func (l *logReader) resultLine(line string) bool {
	if l.t == nil || !strings.Contains(line, "esult") {
		return false
	}
	m := resultHeading.FindStringSubmatchIndex(line)
	if m == nil {
		return false
	}
	rest, label := line[m[1]:], ""
	if m[2] < 0 && !strings.Contains(rest, "%)") {
		return false // the benchmark's own output
	}
	if m[2] >= 0 {
		if name := line[m[2]:m[3]]; line[m[0]] == 'S' || l.t.primary.summary != nil {
			label = strings.TrimPrefix(name, l.t.name+":")
		} else if strings.Contains(name, ".") && strings.HasPrefix(l.t.name, name) {
			l.t.name = l.t.name[:len(name)] // a short header line may end in a progress bar's residue
		}
	}
	l.it, l.summary = iteration{}, l.t.metric(label)
	l.f.scores++
	if strings.TrimSpace(rest) != "" {
		l.summaryLine(rest)
	}
	return true
}

// summaryLine reads the line under a "Result" heading.
func (l *logReader) summaryLine(line string) {
	words := strings.Fields(line)
	if len(words) == 0 || strings.Contains(line, "N = ") {
		return
	}
	m := l.summary
	l.summary = nil
	for i := range min(len(words), maxPrefixWords) {
		r, ok := cutReading(words[i:], false)
		// A profiler may print anything here. A score has an error, or is all that the line holds.
		alone := strings.Contains(line, "%)") || i+2 == len(words)
		if ok && !r.value.integer && (m.unit == "" && alone || m.unit == r.unit) && m.summary == nil {
			m.summary, m.unit = r.score(), strings.Clone(r.unit)
		}
	}
}

// maxPrefixWords bounds what a logger may put before JMH's own words.
const maxPrefixWords = 12
