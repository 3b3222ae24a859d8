package page

import (
	"context"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/results"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "25")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const markup = `"><img/src=x/onerror=alert(1)></svg></pre><script>alert(1)</script>`

func render(t rapid.TB, saved *evidence.File, files ...string) string {
	var runs []*results.Run
	for _, file := range files {
		more, err := results.Read(strings.NewReader(file), markup)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, more...)
	}
	var out strings.Builder
	err := Write(&out, report.Build(bench.Experiments(), runs), map[string]*evidence.File{markup: saved})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// hostilePage has markup wherever a result or evidence file can put text.
func hostilePage(t *testing.T) string {
	file := fmt.Sprintf("cpu: %s\ncaches: 32768 524288 33554432\nBenchmark%[1]s 1 1 ns/op 1 %[1]s\n# warning: %[1]s\n# version: %[1]s\n", markup)
	for i, c := range lab.AllCases(bench.Experiments()) {
		if strings.Contains(c.Name, "fence=mfence") {
			file += "# skipped Benchmark" + c.Name + ": " + markup + "\n"
			continue
		}
		for round := range results.MinSamples {
			file += fmt.Sprintf("Benchmark%s 1 %d ns/op 5 GB/s\n", c.Name, 10+i%7+round)
		}
	}
	saved := &evidence.File{Lessons: []evidence.Lesson{{
		Experiment: "store", Code: []lesson.Code{{File: markup, Source: markup}}, Missing: []string{markup},
		Profile: &perfasm.Analysis{Subject: markup, Regions: []perfasm.Region{{Function: markup, Instructions: []perfasm.Instruction{{Text: markup}}}}},
		Litmus:  []litmus.Result{{Test: markup, Counts: litmus.Counts{Conclusion: markup, Outcomes: []litmus.Outcome{{Registers: markup, Count: 1, Class: markup}}}}},
	}}}
	return render(t, saved, file, file)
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
		for _, part := range []string{"?</h2>", "The code", "What to expect", "Verdicts", "Exercise"} {
			if !strings.Contains(text, part) {
				t.Errorf("%.20s lacks %q", text, part)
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
		if page := render(t, nil, file.String()); strings.Contains(page, "NaN") || strings.Contains(page, "+Inf") {
			t.Fatal("the page holds a number that is not one")
		}
	})
}

// The page's content security policy turns any request or script into a console error.
func TestBrowserLoadsThePageQuietly(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium on PATH, and no -short")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	if err := os.WriteFile(path, []byte(hostilePage(t)), 0o666); err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + dir, "--enable-logging=stderr", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, browser, append(args, "file://"+path)...)
	var log strings.Builder
	cmd.Stderr = &log
	dom, err := cmd.Output()
	if err != nil || strings.Contains(log.String(), ":CONSOLE") {
		t.Errorf("%v\n%s", err, log.String())
	}
	if !strings.Contains(string(dom), `id="refmap"`) || !svgElement.Match(dom) {
		t.Error("the browser did not reach the last lesson")
	}
}
