package resultfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/results"
)

// A maker writes the outputs of programs. No two samples have one time, so each can be traced.
type maker struct {
	t    *rapid.T
	want map[float64]string // each time's case and configuration
	// mayWarn has the samples that may be left out, because no header gives their wrapper away.
	mayWarn map[float64]bool
}

func newMaker(t *rapid.T) *maker {
	return &maker{t: t, want: map[float64]string{}, mayWarn: map[float64]bool{}}
}

func draw[T any](m *maker, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(m.t, label)
}

func (m *maker) sample(name string, conf config) float64 {
	time := float64(len(m.want) + 1)
	m.want[time] = fmt.Sprint(name, conf.facts())
	return time
}

func (m *maker) names(choices ...string) []string {
	return rapid.SliceOfN(rapid.SampledFrom(choices), 1, 3).Draw(m.t, "names")
}

func (m *maker) goTest(pkg string) string {
	procs := draw(m, "procs", 1, 2, 16)
	conf := config{"goos": "linux", "goarch": "amd64", "pkg": pkg, "cpu": draw(m, "cpu", "", "Fast CPU", "Slow CPU"), "gomaxprocs": strconv.Itoa(procs)}
	text := strings.ReplaceAll(strings.Replace(header(pkg), "cpu: C", "cpu: "+conf["cpu"], 1), "cpu: \n", "")
	verbose := draw(m, "verbose", false, true)
	for _, name := range append(m.names("A", "B/mode=ss", "Fill/len-10", "Fill/len-2"), "Sum") {
		full := fmt.Sprintf("Benchmark%s-%d", name, procs)
		if procs == 1 {
			full = "Benchmark" + name
		}
		figures := fmt.Sprintf("%8d\t%10v ns/op\n", 100, m.sample(name, conf))
		printed := draw(m, "printed", "", "ready\n", "2026/01/02 03:04:05 loaded 5 rows\n", "rows: 100\n", "{\"level\":\"info\"}\n")
		if verbose {
			text += "Benchmark" + name + "\n" + printed + full + "  \t" + figures
		} else {
			text += full + "  \t" + printed + figures
		}
	}
	return text + draw(m, "ending", "", "PASS\n", "PASS\nok  \t"+pkg+"\t1.2s\n")
}

func (m *maker) savedRun() string {
	conf := config{"fencebench-format": "1", "goos": "linux", "cpu": draw(m, "cpu", "Fast CPU", "Slow CPU"), "gomaxprocs": "2", "order": "interleaved"}
	var out bytes.Buffer
	_ = results.WriteHeader(&out, conf.facts()[:1])
	out.WriteString("goos: linux\ngomaxprocs: 2\norder: interleaved\n# planned: 1 rounds\n")
	for _, name := range m.names("A", "Store/mode=plain") {
		fmt.Fprintf(&out, "Benchmark%s-2\t1\t%v ns/op\n", name, m.sample(name, conf))
	}
	return out.String() + draw(m, "ending", "", "# finished: 1 rounds\n")
}

// java names its class after the part, so that no part repeats another's run.
func (m *maker) java(class string) string {
	conf := config{"source": "f.txt", "jmh-mode": "avgt", "jmh-run": "1"}
	row := func(format string) string { return fmt.Sprintf(format, class+".get", m.sample(class+".get", conf)) }
	switch draw(m, "format", "imported", "table", "log", "csv", "json") {
	case "imported":
		conf["source"] = class + ".json"
		return "source: " + conf["source"] + row("\njmh-mode: avgt\njmh-run: 1\n\nBenchmark%s 1 %v ns/op\n")
	case "table":
		return row("Benchmark  Mode  Cnt  Score  Error  Units\n%s  avgt  %.3f  ns/op\n")
	case "csv":
		return row(`"Benchmark","Mode","Samples","Score","Score Error (99.9%%)","Unit"` + "\n" + `"%s","avgt",1,%f,NaN,"ns/op"` + "\n")
	case "json":
		return row("[\n  {\n    \"benchmark\" : %q,\n    \"mode\" : \"avgt\",\n    \"primaryMetric\" : {\n      \"score\" : %v,\n      \"scoreUnit\" : \"ns/op\"\n    }\n  }\n]\n")
	}
	conf["jvm"] = "JDK " + class
	return "# JMH version: 1.37\n# VM version: " + conf["jvm"] + row("\n# Benchmark mode: Average time, time/op\n# Benchmark: %s\n\n# Fork: 1 of 1\nIteration   1: %.3f ns/op\n")
}

// asEvents splits each line in two, as go test -json splits a result.
func (m *maker) asEvents(text, pkg string) string {
	var out bytes.Buffer
	for line := range strings.Lines(text) {
		cut := rapid.IntRange(0, len(line)).Draw(m.t, "cut")
		for _, piece := range []string{line[:cut], line[cut:]} {
			_ = json.NewEncoder(&out).Encode(struct{ Action, Package, Output string }{"output", pkg, piece})
		}
	}
	return out.String()
}

// part returns the lines of one program. The wrapper has %d for a number that changes from line to line.
func (m *maker) part(n int, wrapper string) (lines []string) {
	var text string
	switch pkg := fmt.Sprint("example.com/p", n); draw(m, "kind", "go test", "events", "run", "java") {
	case "go test":
		text = m.goTest(pkg)
	case "events":
		text = m.asEvents(m.goTest(pkg), pkg)
	case "run":
		text = m.savedRun()
	default:
		text = m.java(fmt.Sprint("Class", n))
		m.mayWarn[float64(len(m.want))] = strings.ContainsAny(wrapper, "#|") && (text[0] == '[' || strings.HasPrefix(text, "source"))
	}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.ReplaceAll(wrapper, "%d", strconv.Itoa(len(lines)+8))+line)
	}
	return lines
}

func (m *maker) check(file string) {
	runs, err := Read(strings.NewReader(strings.ReplaceAll(file, "\n", draw(m, "line end", "\n", "\r\n"))), "f.txt")
	missing := maps.Clone(m.want)
	for _, run := range runs {
		for _, s := range run.Series {
			for _, time := range s.Values[results.TimeUnit] {
				if got := fmt.Sprint(s.Name, run.Facts); got != missing[time] {
					m.t.Fatalf("read %v as %s, want %q in\n%s", time, got, missing[time], file)
				}
				delete(missing, time)
			}
		}
	}
	said := fmt.Sprint(err, warnings(runs))
	if strings.Count(said, "left out") != len(missing) || slices.ContainsFunc(slices.Collect(maps.Keys(missing)), func(time float64) bool { return !m.mayWarn[time] }) {
		m.t.Fatalf("lost %v and said %s of\n%s", missing, said, file)
	}
}

func TestEverySampleKeepsItsConfiguration(t *testing.T) {
	t.Run("joined", rapid.MakeCheck(func(t *rapid.T) {
		m, file := newMaker(t), ""
		for n := range rapid.IntRange(1, 4).Draw(t, "parts") {
			wrapper := draw(m, "wrapper", "", "    ", "\t", "> ", "> > ", "// ", "2026-01-02T03:04:%d.5Z ", "[info] ", "#7 %d.25 ", "app | ")
			file += draw(m, "title", "", "\nBenchmarks from my laptop:\n\n", "```\n") + strings.Join(m.part(n, wrapper), "")
		}
		m.check(file)
	}))
	t.Run("interleaved", rapid.MakeCheck(func(t *rapid.T) {
		m, file := newMaker(t), ""
		wrapper := draw(m, "wrapper", "[jobN] ", "jobN  | ", "2026-01-02T03:04:%d.5Z [jobN] ", "#N %d.25 ")
		var parts [][]string
		for n := range rapid.IntRange(2, 3).Draw(t, "parts") {
			parts = append(parts, m.part(n, strings.ReplaceAll(wrapper, "N", strconv.Itoa(n))))
		}
		for len(parts) > 0 {
			i := rapid.IntRange(0, len(parts)-1).Draw(t, "next")
			file, parts[i] = file+parts[i][0], parts[i][1:]
			parts = slices.DeleteFunc(parts, func(lines []string) bool { return len(lines) == 0 })
		}
		m.check(file)
	}))
}

// FuzzRead checks that any input gives usable runs, or an error that is safe to print.
func FuzzRead(f *testing.F) {
	for _, e := range examples {
		f.Add(e.in[:min(len(e.in), 1000)])
	}
	f.Fuzz(func(t *testing.T, in string) {
		runs, err := Read(strings.NewReader(in), "f")
		if err == nil && len(runs) == 0 {
			t.Fatal("no runs and no error")
		}
		if text := fmt.Sprint(err); strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' }) {
			t.Fatalf("unprintable error %q", text)
		}
		for _, run := range runs {
			for _, s := range run.Series {
				if s.Name == "" || slices.ContainsFunc(s.Values[results.TimeUnit], func(v float64) bool { return !isTime(v) }) {
					t.Fatalf("unusable series %+v", s)
				}
			}
		}
	})
}
