package page

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/testkit/browser"
)

//go:embed testdata/clipped.js
var clipped string

// A tab drives the browser for one test.
type tab struct {
	*testing.T
	ctx context.Context
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func evaluate[T any](t tab, format string, args ...any) T {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func (t tab) visible(selector string) bool {
	return evaluate[bool](t, `document.querySelector(%q).checkVisibility()`, selector)
}

func (t tab) open(page string, width int64, medium string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium}); err != nil {
		t.Fatal(err)
	}
	t.do(chromedp.EmulateViewport(width, 720), chromedp.Navigate("file://"+path))
}

// someEvidence is a real run's, with made-up heat maps and the code of this release.
func someEvidence(t *testing.T) *evidence.File {
	file, err := os.Open("../../cli/testdata/v1/evidence.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	saved, err := evidence.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range bench.Experiments() {
		if saved.Lesson(e.Name) == nil {
			saved.Lessons = append(saved.Lessons, evidence.Lesson{Experiment: e.Name})
		}
		l := saved.Lesson(e.Name)
		l.Code = lesson.Quoted(e.Quoted)
		for _, s := range e.Sweeps {
			m := evidence.HeatMap{Name: s.Subjects[0].Name}
			for i := range s.Cells() {
				m.Cycles = append(m.Cycles, float64(200+3*i))
			}
			l.Sweeps = append(l.Sweeps, evidence.Sweep{Grid: s.Grid, Maps: []evidence.HeatMap{m}})
		}
	}
	return saved
}

func TestInChromium(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	ctx, stop, err := browser.New(ctx)
	if err != nil || testing.Short() {
		t.Skip("needs chromium on PATH, and no -short")
	}
	defer stop()
	intel, amd := madeUpRun("Intel(R) Xeon(R) Platinum 8175M CPU @ 2.50GHz", 1), madeUpRun("AMD Ryzen Threadripper PRO 7995WX 96-Cores", 0.7)
	one, two := render(t, someEvidence(t), "f", intel), render(t, someEvidence(t), "f", intel, amd)
	run := func(name string, test func(tab)) { t.Run(name, func(t *testing.T) { test(tab{t, ctx}) }) }

	run("quiet", func(t tab) { testLoadsQuietly(t, hostilePage(t.T)) })
	run("answers", func(t tab) { testAnswers(t, one) })
	for _, width := range []int64{320, 1280} {
		run(fmt.Sprint("navigation/", width), func(t tab) { testNavigation(t, one, width) })
		run(fmt.Sprint("trace/", width), func(t tab) { testTrace(t, one, width) })
	}
	for machines, page := range []string{one, two, classPage(t, "Intel Xeon", 6)} {
		run(fmt.Sprint("phone/", machines+1), func(t tab) { testNothingIsClipped(t, page, 320, "screen", 9) })
		run(fmt.Sprint("projector/", machines+1), func(t tab) { testNothingIsClipped(t, page, 1280, "screen", 16) })
		// A4 is 718 px wide within margins of 10 mm.
		run(fmt.Sprint("print/", machines+1), func(t tab) { testNothingIsClipped(t, page, 718, "print", 9) })
	}
}

// The page's content security policy turns any request or script into a console message.
func testLoadsQuietly(t tab, page string) {
	t.do()
	messages := chromedp.Console(t.ctx)
	t.open(page, 1000, "screen")
	t.do(chromedp.Evaluate[chromedp.Void](`console.log("loaded")`))
	for first, err := range messages {
		if err != nil || first.Text != "loaded" {
			t.Errorf("the console says %q (%v)", first.Text, err)
		}
		break
	}
}

func testNavigation(t tab, page string, width int64) {
	t.open(page, width, "screen")
	for i, e := range bench.Experiments() {
		for _, menu := range []string{"nav", ".contents"} {
			t.do(chromedp.Click(chromedp.CSS(`nav a[href="#top"]`)), chromedp.Click(chromedp.CSS(menu+` a[href="#`+e.Name+`"]`)))
			got := evaluate[string](t, `{
				const nav = document.querySelector('nav').getBoundingClientRect(), title = document.querySelector(':target .kicker'), top = title.getBoundingClientRect().top
				nav.top == 0 && nav.bottom <= top && top < 200 ? title.innerText : 'the menu is at ' + nav.top + ', and the title at ' + top
			}`)
			if !strings.HasPrefix(got, fmt.Sprintf("Lesson %d (%s)", i+1, e.Name)) {
				t.Errorf("the link to %s in %s leads to: %s", e.Name, menu, got)
			}
		}
	}
}

func testAnswers(t tab, page string) {
	t.open(page, 1000, "screen")
	for _, e := range bench.Experiments() {
		fold := "#" + e.Name + " .answer"
		before := t.visible(fold + " p")
		t.do(chromedp.Click(chromedp.CSS(fold + " summary")))
		clicked := t.visible(fold + " p")
		t.do(chromedp.KeyEvent(kb.Enter))
		if before || !clicked || t.visible(fold+" p") {
			t.Errorf("%s: the answer should be hidden, open on a click and close on Enter", e.Name)
		}
	}
}

func testTrace(t tab, page string, width int64) {
	trace := "#store-trace0"
	want := func(action, state string) {
		t.Helper()
		got := evaluate[string](t, `[...document.querySelectorAll('%s .step')].filter(e => e.checkVisibility()).map(e => e.innerText).join().replace(/\s+/g, ' ')`, trace)
		if !strings.HasPrefix(got, action) || !strings.Contains(got, state) || strings.Count(got, "Step") != 1 {
			t.Fatalf("the trace shows %q, want %q and %q", got, action, state)
		}
	}
	click := func(what string) chromedp.Action[chromedp.Void] { return chromedp.Click(chromedp.CSS(trace + what)) }
	const next, back = " :checked + label + .step .next", " :checked + label + .step .back"
	t.open(page, width, "screen")
	want("Step 0", "Thread 0's store buffer nothing Thread 1's store buffer nothing Memory, which both threads see x=0 y=0")
	t.do(click(next))
	want("Step 1: Thread 0 puts x=1", "Thread 0's store buffer x=1 Thread 1's store buffer nothing Memory, which both threads see x=0 y=0")
	t.do(chromedp.KeyEvent(kb.ArrowRight), click(next))
	want("Step 3: Thread 0 loads y=0", "r0 = y.LoadAcquire() Loaded: r0=0")
	t.do(click(back))
	want("Step 2", "Thread 0's store buffer x=1 Thread 1's store buffer y=1")

	trace = "#store-trace1"
	want("Step 0", "x.Store(1)")
	t.do(click(` > label[for$="-5"]`), click(next))
	want("Step 6", "r1 = x.Load() Loaded: r1=1")

	t.open(page, 718, "print")
	if t.visible(".trace") || !t.visible(".paper table") {
		t.Error("paper should have the whole trace as a table")
	}
}

func testNothingIsClipped(t tab, page string, width int64, medium string, smallestPlotText int) {
	t.open(page, width, medium)
	if faults := evaluate[[]string](t, "(%s)(%d, %q)", clipped, smallestPlotText, medium); len(faults) > 0 {
		t.Errorf("%d faults, among them:\n%s", len(faults), strings.Join(faults[:min(len(faults), 10)], "\n"))
	}
}
