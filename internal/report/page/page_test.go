package page

import (
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "15")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const markup = `"><img/src=x/onerror=alert(1)></svg></pre><script>alert(1)</script>`

// render makes the page of the files, each of which has the saved evidence.
func render(t rapid.TB, saved *evidence.File, label string, files ...string) string {
	var runs []*results.Run
	for _, file := range files {
		more, err := resultfile.Read(strings.NewReader(file), label)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, more...)
	}
	r, byRun := report.Build(bench.Experiments(), runs), map[string]*evidence.File{}
	for _, run := range runs {
		byRun[run.Label] = saved
	}
	var out strings.Builder
	if err := Write(&out, r, byRun); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// madeUpRun has every default case, at costs of up to five digits.
func madeUpRun(cpu string, scale float64) string {
	var file strings.Builder
	fmt.Fprintf(&file, "cpu: %s\ncaches: 32768 524288 33554432\n", cpu)
	for i, c := range lab.AllCases(bench.Experiments()) {
		for round := 0; round < results.MinSamples && !c.Full; round++ {
			ns := scale * []float64{0.159, 2.61, 1259, 33.3, 10400}[i%5] * (1 + float64(round)/50)
			fmt.Fprintf(&file, "Benchmark%s 1 %g ns/op %g GB/s 1024 B/op 98 allocs/op", c.Name, ns, 100/ns)
			if c.Timing == lab.Cycles {
				fmt.Fprintf(&file, " %g cycles/op", 3*ns)
			}
			file.WriteString("\n")
		}
	}
	return file.String()
}

// hostilePage has markup wherever a result or evidence file can put text.
func hostilePage(t *testing.T) string {
	notes := fmt.Sprintf("Benchmark%[1]s 1 1 ns/op 1 %[1]s\n# warning: %[1]s\n# version: %[1]s\n# failed BenchmarkStoreFence/fence=none: %[1]s\n", markup)
	saved := &evidence.File{Lessons: []evidence.Lesson{{
		Experiment: "store", Code: []lesson.Code{{File: markup, Source: markup}}, Missing: []string{markup},
		Profile: &perfasm.Analysis{Subject: markup, Regions: []perfasm.Region{{Function: markup, Instructions: []perfasm.Instruction{{Text: markup, Share: perfasm.Share{Samples: 1}}}}}},
		Litmus:  []litmus.Result{{Test: markup, Counts: litmus.Counts{Conclusion: markup, Outcomes: []litmus.Outcome{{Registers: markup, Count: 1, Class: markup}}}}},
	}}}
	return render(t, saved, markup, madeUpRun(markup, 1)+notes, madeUpRun(markup+"2", 2)+notes)
}

var (
	svgElement = regexp.MustCompile(`(?s)<svg.*?</svg>`)
	reference  = regexp.MustCompile(`(?:href|src)="[^#d][^"]*"|url\(|@import`)
)

func TestPageIsWholeAndTextStaysText(t *testing.T) {
	page := hostilePage(t)
	if strings.Contains(page, "<img") || strings.Contains(page, "<script") || strings.Count(page, "&lt;script&gt;") < 20 {
		t.Error("markup from a file was obeyed or lost")
	}
	if found := reference.FindString(page); found != "" {
		t.Errorf("the page refers outside itself: %s", found)
	}
	lessons := strings.Split(page, `<section class="lesson"`)[1:]
	if len(lessons) != len(bench.Experiments()) {
		t.Fatalf("%d lessons", len(lessons))
	}
	for _, text := range lessons {
		rest, found := text, false
		for _, part := range []string{"?</h2>", `class="claim"`, "<svg", "What to expect", "The code</h3>", "Exercise</h3>", "Every case"} {
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Fatalf("%.20s lacks %q, or has it too early", text, part)
			}
		}
	}
	plots := svgElement.FindAllString(page, -1)
	if len(plots) < 2*len(lessons) {
		t.Errorf("only %d plots", len(plots))
	}
	for _, svg := range plots {
		var err error
		for d := xml.NewDecoder(strings.NewReader(svg)); err == nil; {
			_, err = d.Token()
		}
		if !errors.Is(err, io.EOF) || !strings.Contains(svg, "currentColor") {
			t.Fatalf("a plot is malformed or ignores the page's colours: %v", err)
		}
	}
}

func TestThePageSaysWhoseCPUItShows(t *testing.T) {
	const store, foreign = "BenchmarkStore/mode=plain/linger=0 1 1 ns/op\n", "BenchmarkX 1 1 ns/op\n"
	for want, files := range map[string][]string{
		"<strong>A and B</strong>":                    {"cpu: A\n" + store, "cpu: B\n" + store},
		"<strong>A</strong>":                          {"cpu: A\n" + store, "cpu: A\n" + store},
		`<p class="machine">B</p>`:                    {"cpu: A\n" + foreign, "cpu: B\n" + store},
		"B has no evidence for this lesson":           {"cpu: A\n" + store, "cpu: B\n" + store},
		"<h1>Benchmarks measured on an unnamed CPU</": {foreign},
	} {
		if !strings.Contains(render(t, nil, "f", files...), want) {
			t.Errorf("the page of %q lacks %s", files, want)
		}
	}
}

func TestManyWarningsAreFolded(t *testing.T) {
	file := "BenchmarkX 1 1 ns/op\n"
	for i := range 20 {
		file += fmt.Sprintf("# warning: number %d\n", i)
	}
	open, folded, _ := strings.Cut(render(t, nil, "f", file), "More warnings")
	if strings.Count(open, "Warning: ") != openCautions || strings.Count(open+folded, "Warning: number") != 20 {
		t.Errorf("the page shows %d warnings and folds %d", strings.Count(open, "Warning: "), strings.Count(folded, "Warning: "))
	}
}

// A filtered run leaves plots with single points, equal values and no intervals.
func TestAnySubsetOfCasesCanBeDrawn(t *testing.T) {
	cases := lab.AllCases(bench.Experiments())
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		for _, c := range rapid.SliceOfN(rapid.SampledFrom(cases), 1, 12).Draw(t, "cases") {
			for _, ns := range rapid.SliceOfN(rapid.SampledFrom([]float64{1e-20, 0.3, 1, 7, 1e20}), 1, 7).Draw(t, "times") {
				fmt.Fprintf(&file, "Benchmark%s 1 %g ns/op %g GB/s\n", c.Name, ns, ns-1)
			}
		}
		if page := render(t, nil, "f", file.String(), "cpu: another\n"+strings.SplitAfter(file.String(), "\n")[0]); strings.Contains(page, "NaN") || strings.Contains(page, "+Inf") {
			t.Fatal("the page holds a number that is not one")
		}
	})
}

func classPage(t *testing.T, cpu string, runs int) string {
	files := make([]string, runs)
	for i := range files {
		files[i] = madeUpRun(fmt.Sprint(cpu, i%3), float64(1+i))
	}
	return render(t, nil, cpu, files...)
}

func TestAClassIsSmallAndItsTextStaysText(t *testing.T) {
	const runs = 30
	page, claims := classPage(t, markup, runs), 0
	for _, e := range bench.Experiments() {
		claims += len(e.Claims)
	}
	if strings.Contains(page, "<img") || strings.Contains(page, "<script") || strings.Contains(page, "Zgotmpl") || strings.Contains(page, "NaN") {
		t.Error("markup from a file was obeyed, or a mark has no place")
	}
	if marks := strings.Count(page, "<i class="); marks != runs*claims || len(page) > 2<<20 {
		t.Errorf("%d marks for %d claims, in %d bytes", marks, claims, len(page))
	}
}
