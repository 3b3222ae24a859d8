package jmh

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	flag.Parse()
	os.Exit(m.Run())
}

var errNoScores = errors.New("no scores")

// read gives every line of a file to a parser.
func read(r io.Reader, source string) (*Import, error) {
	p := NewParser(source)
	if err := textfile.Scan(r, &p.Log, func(l textfile.Line) error { _, err := p.Line(l); return err }); err != nil {
		return nil, err
	}
	im, err := p.Finish()
	if err == nil && !im.Timed() {
		err = fmt.Errorf("%s: %w: %s", source, errNoScores, strings.Join(im.Warnings, "\n"))
	}
	return im, err
}

// reread writes the results and reads them as benchstat would.
func reread(im *Import) []*benchfmt.Result {
	var out bytes.Buffer
	if err := im.Write(&out); err != nil {
		panic(err)
	}
	var results []*benchfmt.Result
	in := benchfmt.NewReader(&out, "out")
	for in.Scan() {
		results = append(results, in.Result().(*benchfmt.Result).Clone()) // panics on a syntax error
	}
	if in.Err() != nil {
		panic(in.Err())
	}
	return results
}

// brief shows each result on a line as "name mode run: values".
func brief(im *Import) string {
	var b strings.Builder
	for _, r := range reread(im) {
		fmt.Fprintf(&b, "%s %s %s:", r.Name, r.GetConfig(KeyMode), r.GetConfig(KeyRun))
		for _, v := range r.Values {
			if v.OrigUnit != "" {
				v.Value, v.Unit = v.OrigValue, v.OrigUnit
			}
			fmt.Fprintf(&b, " %s %s", plain(v.Value), v.Unit)
		}
		b.WriteByte('\n')
	}
	return strings.TrimSpace(b.String())
}

// An example is an input with its results as brief shows them, and a part of each warning.
type example struct {
	name, in, want string
	warnings       []string
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			im, err := read(strings.NewReader(e.in), "in")
			if err != nil {
				t.Fatal(err)
			}
			if got := brief(im); got != e.want {
				t.Errorf("got\n%s\nwant\n%s", got, e.want)
			}
			if len(im.Warnings) != len(e.warnings) {
				t.Fatalf("got warnings %q, want %q", im.Warnings, e.warnings)
			}
			for i, want := range e.warnings {
				if !strings.Contains(im.Warnings[i], want) {
					t.Errorf("got warning %q, want %q", im.Warnings[i], want)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, in, want string
		noScores       bool
	}{
		{"empty", "", "no scores", true},
		{"prose", "The sample took 5 ms/op.\nIteration 1: done\nBenchmark: none yet", "no scores", true},
		{"Go results", "goos: linux\nBenchmarkX/mode=ss-2 100 3.5 ns/op\n", "no scores", true},
		{"other JSON", `{"name": "x"}`, "no scores", true},
		{"empty array", "[\n]\n", "no scores", true},
		{"only a header", tableHeader, "no scores", true},
		{"only powers of ten", tableHeader + "A.b avgt 5 ≈ 10⁻⁵ s/op", "line 2: A.b (avgt): left out the score, which is given only as a power", true},
		{"only a failure", logHeader("A.b") + "Iteration   1: <failure>", "the benchmark failed", true},
		{"only iterations", "Iteration   1: 2.000 ns/op", `no "# Benchmark:" line`, true},
		{"LaTeX", `\begin{tabular}{|l|rcl|l|}`, "-rf json", true},
		{"open comma", csvHeader + `A.b,avgt,1,5,12,1,ns/op` + "\n" + `A.c,avgt,1,5,"1,234",1,ns/op`, "line 3: 1,234 may mean 1.234 or 1234", false},
		{"open point", scsvHeader + `A.b;avgt;1;5;1.234;1;ns/op`, "line 2: 1.234 may mean 1.234 or 1234", false},
		{"misread by a spreadsheet", scsvHeader + `A.b;avgt;1;5;27.518.365;0.017595;ns/op`, "line 2: 27518365 is grouped", false},
		{"unquoted decimal commas", csvHeader + `A.b,avgt,1,5,1,500000,0,250000,ns/op`, "line 2: the row's cells do not line up", false},
		{"open quote", csvHeader + `A.b,avgt,1,5,1.5,0.1,"ns/op`, "line 2: a quotation mark is never closed", false},
		{"short JSON", "[\n" + jsonResultText + ",\n" + jsonResultText[:40], "line 3: the JSON is cut short", false},
		{"unclosed JSON", "[" + jsonResultText, "the JSON is cut short", false},
		{"broken JSON", "[\n" + jsonResultText + ",\n" + `{"benchmark": 5}]`, "line 3: this is not JMH's JSON", false},
		{"bad JSON syntax", "[\n" + jsonResultText + ",\n{\n\"mode\": 1,\n\"score\": NaN,\n\"x\": 1}]", "line 5: this is not JMH's JSON", false},
		{"missing column", "Benchmark,Mode,Score\nA.b,avgt,1.5", "line 1: left out a table that has no Unit column", true},
	} {
		_, err := read(strings.NewReader(c.in), "in")
		if err == nil || !strings.HasPrefix(err.Error(), "in: ") || !strings.Contains(err.Error(), c.want) || errors.Is(err, errNoScores) != c.noScores {
			t.Errorf("%s: got error %v, want %q (errNoScores: %v)", c.name, err, c.want, c.noScores)
		}
	}
}

func TestEveryUnit(t *testing.T) {
	var examples []example
	for unit, ns := range map[string]float64{"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "min": 6e10, "hr": 3.6e12, "day": 8.64e13} {
		examples = append(examples, example{
			name: unit,
			in:   tableHeader + "A.b avgt 4.000 " + unit + "/op\nA.b thrpt 4.000 ops/" + unit,
			want: "A.b avgt 1: " + plain(ns*4) + " ns/op\nA.b thrpt 1: " + plain(ns/4) + " ns/op",
		})
	}
	checkExamples(t, examples)
}

func TestWrite(t *testing.T) {
	in := logHeader("p.A.b") + "Iteration   1: 2.000 us/op\nIteration   2: 3.000 us/op\n" + tableHeader + "B.c thrpt 4.000 ops/us"
	im, err := read(strings.NewReader(in), "a\nb\x1b[0m")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := im.Write(&out); err != nil {
		t.Fatal(err)
	}
	const want = `source: a%0Ab%1B[0m
jvm: JDK 21, Server VM, 21+35
jmh-mode: avgt
jmh-threads: 2
jmh-run: 1

BenchmarkA.b 1 2000 ns/op
BenchmarkA.b 1 3000 ns/op

jvm:
jmh-mode: thrpt
jmh-threads:

BenchmarkB.c 1 250 ns/op
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}
