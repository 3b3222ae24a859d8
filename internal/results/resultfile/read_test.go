package resultfile

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/results"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	flag.Parse()
	os.Exit(m.Run())
}

const goTestOutput = `goos: linux
cpu: Some CPU   
# skipped BenchmarkB/impl=wide: no such instruction
BenchmarkA/size=1-4   	     100	        12.5 ns/op	      3.00 GB/s
BenchmarkA/size=1-4   	     100	        13.5 ns/op	      2.00 GB/s
--- FAIL: BenchmarkC/x=1-4
PASS
`

func mustRead(t *testing.T, text string) []*results.Run {
	t.Helper()
	runs, err := Read(strings.NewReader(text), "f.txt")
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestReadsGoTestOutput(t *testing.T) {
	run := mustRead(t, goTestOutput)[0]
	if got := run.Times("A/size=1"); !slices.Equal(got, []float64{12.5, 13.5}) {
		t.Errorf("times are %v", got)
	}
	got := []string{run.Label, run.Fact(results.KeyCPU), run.Fact(results.KeyGOMAXPROCS), run.Note(results.Skipped, "B/impl=wide"), run.Note(results.Failed, "C/x=1")}
	if want := []string{"f.txt", "Some CPU", "4", "no such instruction", "go test reported a failure"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavedFormsReadLikeTheCleanOne(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(goTestOutput, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := mustRead(t, goTestOutput)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + goTestOutput, "PowerShell": utf16, "CRLF": strings.ReplaceAll(goTestOutput, "\n", "\r\n"),
		"CR": strings.ReplaceAll(goTestOutput, "\n", "\r"), "web page": strings.ReplaceAll(goTestOutput, " ", "\u00a0"),
		"colour":   strings.ReplaceAll(goTestOutput, "Benchmark", "\x1b[1;32mBenchmark\x1b[0m"),
		"indented": "    " + strings.ReplaceAll(goTestOutput, "\n", "\n    "), "fenced": "My results:\n```\n" + goTestOutput + "```",
	} {
		if got := mustRead(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got[0], want[0])
		}
	}
}

func TestDifferentConfigurationsAreNotPooled(t *testing.T) {
	var labels []string
	for _, run := range mustRead(t, "go: 1\nBenchmarkA 1 1 ns/op\nBenchmarkA-2 1 2 ns/op\ngo: 2\nBenchmarkA 1 3 ns/op\ngo: 1\nBenchmarkA 1 4 ns/op\n") {
		labels = append(labels, fmt.Sprint(run.Label, run.Times("A")))
	}
	want := []string{"f.txt (go=1, gomaxprocs=1)[1 4]", "f.txt (go=1, gomaxprocs=2)[2]", "f.txt (go=2, gomaxprocs=1)[3]"}
	if !slices.Equal(labels, want) {
		t.Errorf("got %q", labels)
	}
}

func TestUnusableLinesAreNamedAndTheRestKept(t *testing.T) {
	run := mustRead(t, "BenchmarkA 1 NaN ns/op\nBenchmarkA 1 -1 ns/op\nBenchmarkA 1 1,5 ns/op\nBenchmarkA 1 2 ns/op +Inf x\nBenchmarkA 1 3")[0]
	if len(run.Notes) != 5 || !strings.Contains(run.Notes[2].Text, "line 3") || !slices.Equal(run.Times("A"), []float64{2}) || len(run.Case("A").Units) != 1 {
		t.Errorf("notes %v, series %+v", run.Notes, run.Case("A"))
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		" \n":              "f.txt is empty; make a result file",
		"a shopping list":  "holds no Go benchmark results and no JMH scores; make",
		"\x00\x01\xff\xfe": "holds no Go benchmark results",
		"fencebench-format: 2\nBenchmarkA 1 1 ns/op":           "install a newer fencebench",
		strings.Repeat("BenchmarkA 1 1 ns/op\n", maxSamples+1): "more than 10000 samples of A",
	} {
		if _, err := Read(strings.NewReader(text), "f.txt"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[A-Z][a-z]{0,5}(/[a-z]{1,3}=[a-z0-9]{1,3}){0,3}`).Draw(t, "name")
		reason, procs := rapid.String().Draw(t, "reason"), rapid.IntRange(1, 64).Draw(t, "procs")
		var file bytes.Buffer
		err := errors.Join(results.WriteHeader(&file, []results.Fact{{Key: results.KeyCPU, Value: "x\nBenchmarkForged 1 1 ns/op"}}),
			results.WriteNotes(&file, results.Note{Kind: results.Skipped, Case: "Other0", Text: "a" + reason + "\nBenchmarkForged 1 1 ns/op"}))
		var want []float64
		for _, n := range rapid.SliceOfN(rapid.IntRange(1, 999999), 0, 9).Draw(t, "times") {
			want = append(want, float64(n)/1000)
			err = errors.Join(err, results.WriteSamples(&file, results.Sample{Case: name, Procs: procs, Iters: 1, Metrics: map[string]float64{results.TimeUnit: float64(n) / 1000, "B/op": 0}}))
		}
		runs, readErr := Read(&file, "f")
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		if len(runs) != 1 || len(runs[0].Series) > 1 || !slices.Equal(runs[0].Times(name), want) || runs[0].Note(results.Skipped, "Other0") == "" {
			t.Fatalf("read back %+v", runs[0])
		}
	})
}
