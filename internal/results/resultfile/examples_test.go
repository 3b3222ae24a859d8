package resultfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fencebench/fencebench/internal/results"
)

// brief shows each run on a line: its values of the keys, its cases, and the cases that failed.
func brief(runs []*results.Run, keys ...string) string {
	var lines []string
	for _, run := range runs {
		var words []string
		for _, key := range keys {
			if value := run.Fact(key); value != "" {
				words = append(words, key+"="+value)
			}
		}
		for _, s := range run.Series {
			for _, unit := range s.Units {
				words = append(words, fmt.Sprint(s.Name, s.Values[unit], strings.TrimPrefix(unit, results.TimeUnit)))
			}
		}
		for _, n := range run.Notes {
			if n.Kind == results.Failed {
				words = append(words, n.Case+" failed")
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}

func warnings(runs []*results.Run) (texts []string) {
	for _, run := range runs {
		for _, n := range run.Notes {
			if n.Kind == results.Warning {
				texts = append(texts, n.Text)
			}
		}
	}
	return texts
}

func header(pkg string) string { return "goos: linux\ngoarch: amd64\npkg: " + pkg + "\ncpu: C\n" }

const (
	p        = "pkg=p cpu=C gomaxprocs=2 " // the configuration of header("p"), as brief shows it
	imported = "source: j\njmh-mode: avgt\njmh-run: 1\n\nBenchmarkJ.j 1 7 ns/op\n"
	saved    = "fencebench-format: 1\ngoos: linux\ncpu: C\norder: interleaved\nBenchmarkS-2\t9\t5 ns/op\n"
	table    = "Benchmark  Mode  Cnt  Score  Error  Units\nJ.j  avgt  7.000  ns/op\n"
	one, two = "BenchmarkA-2\t9\t1 ns/op\n", "BenchmarkB-2\t9\t2 ns/op\n"
)

var examples = []struct{ name, in, want, warning string }{
	{"Go then a table", header("p") + one + table, p + "A[1]\njmh-mode=avgt J.j[7]", ""},
	{"a table then Go", table + header("p") + one, p + "A[1]\njmh-mode=avgt J.j[7]", ""},
	{"Go then an import", header("p") + one + imported, p + "A[1]\njmh-mode=avgt J.j[7]", ""},
	{"go test -v then an import", header("p") + "BenchmarkA\n" + one + imported, p + "A[1]\njmh-mode=avgt J.j[7]", ""},
	{"an import then Go", imported + header("p") + one, "jmh-mode=avgt J.j[7]\n" + p + "A[1]", ""},
	{"an import then bare Go", imported + one, "jmh-mode=avgt J.j[7]\ngomaxprocs=2 A[1]", ""},
	{"a run then go test", saved + header("p") + one, "cpu=C gomaxprocs=2 order=interleaved S[5]\n" + p + "A[1]", ""},
	{"no line break between parts", header("p") + strings.TrimSpace(one) + header("q") + two, p + "A[1]\npkg=q cpu=C gomaxprocs=2 B[2]", ""},
	{"two indents", "Mine:\n\t" + one + "Hers:\n> > " + two, "gomaxprocs=2 A[1] B[2]", ""},
	{"an unknown wrapper with no header", one + "web | " + two, "gomaxprocs=2 A[1]", "other text before it"},
	{
		"two programs with no wrapper", header("p") + header("q") + one + "ok  \tq\t1s\n" + two + "ok  \tp\t1s\n",
		"pkg=q cpu=C gomaxprocs=2 A[1]\npkg=p gomaxprocs=2 B[2]", "package p was still running",
	},
	{
		"events", `{"Action":"output","Package":"p","Output":"goos: linux\n"}` + "\n" +
			`{"Action":"output","Package":"p","Output":"BenchmarkA-2\t"}` + "\n" +
			`{"Action":"output","Package":"q","Output":"BenchmarkA-2\t9\t3 ns/op\n"}` + "\n" +
			`{"Action":"output","Package":"p","Output":"9\t1 ns/op\n"}`, "pkg=p gomaxprocs=2 A[1]\npkg=q gomaxprocs=2 A[3]", "",
	},

	{"a log before the figures", header("p") + "BenchmarkA-2  \tready\n5 rows\n       9\t1 ns/op\n", p + "A[1]", ""},
	{"output with no line break", header("p") + "n=1BenchmarkA-2  \tn=9\nn=99       9\t1 ns/op\n", p + "A[1]", ""},
	{"a tag with no line break", header("p") + "[db] BenchmarkA-2  \t[db] open\n[db]        9\t1 ns/op\n", p + "A[1]", ""},
	{"a long line", header("p") + "BenchmarkA-2  \t" + strings.Repeat("x", 3<<20) + "\n       9\t1 ns/op\n" + two, p + "A[1] B[2]", ""},
	{"figures that never come", header("p") + "BenchmarkA-2  \tready\n" + two, p + "B[2]", "left out BenchmarkA-2"},
	{"figures with no name", header("p") + "       9\t1 ns/op\n" + two, p + "B[2]", "no benchmark's name"},
	{"a printed key", header("p") + "rows: 1\nBenchmarkA-2\trows: 9\n       9\t1 ns/op\nrows: 2\n" + one, p + "A[1 1]", `"rows:" is read as`},
	{"a printed cpu", header("p") + two + "cpu: 1%\nBenchmarkA-2\tcpu: 9%\n       9\t1 ns/op\n", p + "B[2] A[1]", `"cpu:" is read as`},
	{"a key that may be printed", header("p") + "rows: 1\n" + one + "rows: 2\n" + one, p + "A[1]\n" + p + "A[1]", `"rows:" changes`},
	{"another cpu", header("p") + one + "cpu: D\n" + one, p + "A[1]\npkg=p cpu=D gomaxprocs=2 A[1]", ""},

	{
		"a failure in one package", header("p") + one + "--- FAIL: BenchmarkB-2\nFAIL\nFAIL\tp\t1s\n" + header("q") + two,
		p + "A[1] B failed\npkg=q cpu=C gomaxprocs=2 B[2]", "",
	},
	{
		"a failure before the header", header("p") + two + "PASS\nok  \tp\t1s\n--- FAIL: BenchmarkB\n" + header("q") + one,
		p + "B[2]\npkg=q cpu=C gomaxprocs=2 A[1] B failed", "",
	},
	{"no pkg lines", one + "PASS\nok  \tp\t1s\n" + one + "PASS\nok  \tq\t1s\n", "pkg=p gomaxprocs=2 A[1]\npkg=q gomaxprocs=2 A[1]", ""},

	{"-cpu 1", "BenchmarkF/n-8\t9\t1 ns/op\nBenchmarkG\t9\t2 ns/op\n", "gomaxprocs=1 F/n-8[1] G[2]", ""},
	{
		"-cpu 1 with only such names", header("p") + "BenchmarkF/n-8\t9\t1 ns/op\nBenchmarkF/n-16\t9\t2 ns/op\n",
		"pkg=p cpu=C gomaxprocs=8 F/n[1]\npkg=p cpu=C gomaxprocs=16 F/n[2]", "F/n-8 is read as GOMAXPROCS",
	},
	{"-cpu 1,2", "BenchmarkF/n-2\t9\t1 ns/op\nBenchmarkF/n-2-2\t9\t2 ns/op\nBenchmarkG\t9\t3 ns/op\nBenchmarkG-2\t9\t4 ns/op\n",
		"gomaxprocs=1 F/n-2[1] G[3]\ngomaxprocs=2 F/n-2[2] G[4]", ""},
	{"func Benchmark", "Benchmark\t9\t1 ns/op\nBenchmark-2\t9\t2 ns/op\n", "gomaxprocs=1 Benchmark[1]\ngomaxprocs=2 Benchmark[2]", ""},
	{"only a custom metric", "BenchmarkA-2\t9\t3 hits/op\n", "gomaxprocs=2 A[3]hits/op", ""},
	{"a file that ends in a unit", one + "BenchmarkA-2\t9\t2 ns/op\t8 B", "gomaxprocs=2 A[1 2]", "ends within its unit"},
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		runs := mustRead(t, e.in)
		if got := brief(runs, "pkg", "cpu", "gomaxprocs", "order", "jmh-mode"); got != e.want {
			t.Errorf("%s: got\n%s\nwant\n%s", e.name, got, e.want)
		}
		if got := warnings(runs); len(got) != min(len(e.warning), 1) || !strings.Contains(strings.Join(got, ""), e.warning) {
			t.Errorf("%s: got warnings %q, want %q", e.name, got, e.warning)
		}
	}
}

func TestAWholeRunDoesNotHideOneThatWasCutShort(t *testing.T) {
	short := strings.Replace(saved, "Benchmark", "# planned: 2 rounds\nBenchmark", 1)
	whole := short + "# finished: 2 rounds\n"
	for in, want := range map[string]string{whole + whole: "2 rounds", whole + short: "", short + whole: ""} {
		if got := mustRead(t, in)[0].Note(results.Finished, ""); got != want {
			t.Errorf("finished %q, want %q in\n%s", got, want, in)
		}
	}
}

func TestImportNamesTheGoResultsThatItLeavesOut(t *testing.T) {
	im, err := Import(strings.NewReader(one+table), "f")
	if err != nil || len(im.Benchmarks) != 1 || len(im.Warnings) != 1 || !strings.Contains(im.Warnings[0], "left out BenchmarkA") {
		t.Errorf("got %+v, %v", im, err)
	}
}

func TestReadingStopsAtALimit(t *testing.T) {
	for want, line := range map[string]string{
		"10000 cases":        "BenchmarkA%d 1 1 ns/op\n",
		"200 metrics":        "BenchmarkA 1 1 unit%d\n",
		"100 configurations": "key: %d\nBenchmarkA 1 1 ns/op\n",
		"different prefixes": "[job%d] BenchmarkA 1 1 ns/op\n--- FAIL: BenchmarkB\n",
	} {
		var in strings.Builder
		for i := range 2 * maxCases {
			fmt.Fprintf(&in, line, i)
		}
		_, err := Read(io.MultiReader(strings.NewReader(in.String()), iotest.ErrReader(errors.New("read too far"))), "f")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSharedFiles(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "..", "shared", "result-files")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("the reference files are not beside the repository: %v", err)
	}
	const p = "goos=linux pkg=example.com/p "
	for file, want := range map[string]string{
		"go-then-jmh.txt":                 p + "A[10]\nDemo.a[12] Demo.a[0.5]error-ns/op",
		"two-indents.txt":                 "A[10] B[20]",
		"title-then-indented.txt":         "A[10]",
		"ci-timestamps.txt":               p + "A[10]",
		"test-json.jsonl":                 p + "A[10]",
		"log-between-name-and-result.txt": p + "Open[23.5]",
		"custom-metric-only.txt":          p + "A[3]hits/op",
		"failure-in-other-package.txt":    p + "A[10] B failed\ngoos=linux pkg=example.com/q B[20]",
		"no-pkg-lines.txt":                "pkg=p A[10]\npkg=q A[90]",
		"printed-key-value.txt":           p + "A[11 12 13 14 15 16]",
		"one-cpu-dash-number.txt":         p + "Fill/len-10[12] Fill/len-100[80] Sum[5]",
	} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			t.Fatal(err)
		}
		runs := mustRead(t, string(text))
		unexpected := slices.DeleteFunc(warnings(runs), func(w string) bool { return strings.Contains(w, `"rows:"`) })
		if got := brief(runs, "goos", "pkg"); got != want || len(unexpected) > 0 {
			t.Errorf("%s: got %q and warnings %q, want %q", file, got, unexpected, want)
		}
	}
}
