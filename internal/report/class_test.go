package report

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
)

func TestAClassHasARowForEachClaim(t *testing.T) {
	files := slices.Repeat([]string{machine("A", results.CyclesUnit, 1, 18, 2)}, mostSideBySide)
	if build(t, append(files, steady("Foreign", 1))...).Class() != nil {
		t.Error("a few runs are a class")
	}
	odd := machine("A", results.CyclesUnit, 1, 1, 2) + "# planned: 9 rounds\n"
	r := build(t, append(files, odd, machine("B", results.CyclesUnit, 1, 5, 2), steady("Foreign", 1))...)
	wantWords(t, r.Document(), "A: A (5 of the runs) - B: B (1 of the runs)", "judge no claim: file6", "Crowds are slow 6 - -", "Slow is slow 5 1 18.0× 5.00×",
		"stand out - file4: 1.00×, where A has 18.0×, in “Slow is slow”. - Warning: Cut short (file4)")
}

// The class is as unruly as it can be: many kinds of CPU, runs that disagree, and a warning of its own in each.
func TestThirtyRunsFitInTwoScreens(t *testing.T) {
	experiments := bench.Experiments()
	var runs []*results.Run
	for n := range 30 {
		var file strings.Builder
		fmt.Fprintf(&file, "cpu: 12th Gen Intel(R) Core(TM) i7-12%d00H\ncpu-model: family 6 model %d\n# warning: Number %[1]d.\n", n, n%6)
		for i, c := range lab.AllCases(experiments) {
			if !c.Full {
				file.WriteString(steady(c.Name, float64(1+(i*n)%7)))
			}
		}
		runs = append(runs, read(t, fmt.Sprintf("class/student%d/go.txt", n), file.String())...)
	}
	if text := Build(experiments, runs).Document().Text(false); strings.Count(text, "\n") > 120 {
		t.Errorf("%d lines:\n%s", strings.Count(text, "\n"), text)
	}
}

func TestCSVHasARowForEachRunAndCaseAndNoFormula(t *testing.T) {
	runs := append(read(t, "a", machine("A", results.CyclesUnit, 1, 18, 2)+"# skipped BenchmarkPut/mode=fast/threads=all: one CPU\n"),
		read(t, " =1+1", "cpu: @SUM(1);=2\nBenchmarkX 1 2 ns/op -3 B/op\n")...)
	var out strings.Builder
	if err := Build(ladder, runs).WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || len(rows) != 5 {
		t.Fatalf("%v in\n%s", err, &out)
	}
	for i, want := range map[int]string{
		1: "a|A||ladder|Put/mode=fast/threads=all|0|||||||||||skipped: one CPU",
		3: "a|A||ladder|Put/mode=slow/threads=1|6|9|9|9|18|18|18|||||",
		4: "'=1+1|'@SUM(1),=2|||X|1|2|||||||||'-3 B/op|",
	} {
		if got := strings.Join(rows[i], "|"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
