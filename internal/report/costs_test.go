package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

var ladder = []lab.Experiment{{
	Name: "ladder",
	Cases: []lab.Case{
		{Name: "Put/mode=fast/threads=all", Timing: lab.Turns}, {Name: "Put/mode=fast/threads=1"}, {Name: "Put/mode=slow/threads=1"},
	},
	Claims: []lab.Claim{
		{Statement: "Crowds are slow", Slow: []string{"Put/mode=fast/threads=all"}, Fast: []string{"Put/mode=fast/threads=1"}},
		{Statement: "Slow is slow", Slow: []string{"Put/mode=slow/threads=1"}, Fast: []string{"Put/mode=fast/threads=1"}},
	},
	Parts: []lab.Part{{Label: "the wait", Case: "Put/mode=slow/threads=1", Minus: "Put/mode=fast/threads=1"}},
	Plots: []lab.Plot{{Cases: "threads=1"}, {Cases: "mode=fast"}},
	Java:  lab.Listing{Source: "someone", Headline: "thrice as slow"},
	Choices: lab.Choices{By: "threads", Rows: []lab.Choice{
		{Label: "fast", Case: "Put/mode=fast", When: "Always."}, {Label: "slow", Case: "Put/mode=slow", When: "Never."},
	}},
}}

// machine has the lone cases in the unit, at so many cycles and gigahertz.
func machine(cpu, unit string, fast, slow, ghz float64) string {
	line := func(mode string, cycles float64) string {
		return strings.Repeat(fmt.Sprintf("BenchmarkPut/mode=%s/threads=1 1 %g ns/op %g %s\n", mode, cycles/ghz, cycles, unit), results.MinSamples)
	}
	return "cpu: " + cpu + "\norder: interleaved\n" + line("fast", fast) + line("slow", slow)
}

func build(t *testing.T, files ...string) *Report {
	var runs []*results.Run
	for i, file := range files {
		runs = append(runs, read(t, fmt.Sprint("file", i), file)...)
	}
	return Build(ladder, runs)
}

func wantWords(t *testing.T, d document.Document, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(strings.ReplaceAll(d.Markdown(), "|", "")), " "), phrase) {
			t.Errorf("no %q in\n%s", phrase, d.Markdown())
		}
	}
}

func TestUnitsAndTheirReasons(t *testing.T) {
	exact, shared := machine("A", results.CyclesUnit, 1, 18, 2), machine("B", results.SharedCyclesUnit, 1, 18, 2)
	for _, c := range []struct {
		files        []string
		plot         int
		unit, remark string
		last         string
	}{
		{[]string{exact}, 0, results.CyclesUnit, "", "18.0 = 9.00 ns"},
		{[]string{exact}, 2, results.CyclesUnit, "", "17.0 = 8.50 ns"},
		{[]string{shared}, 0, results.SharedCyclesUnit, "shared the core throughout", "18.0 = 9.00 ns"},
		{[]string{exact, shared}, 0, results.TimeUnit, "shared the core on B", "9.00"},
		{[]string{exact, machine("C", "other/op", 1, 18, 2)}, 0, results.TimeUnit, "in the run on C", "9.00"},
		{[]string{exact + steady("Put/mode=fast/threads=all", 40)}, 1, results.TimeUnit, "several threads", "0.500"},
	} {
		r := build(t, c.files...)
		f := r.Figures(r.Experiments[0])[c.plot]
		bars := f.Panels[0].Bars
		if f.Unit != c.unit || !strings.Contains(f.Remark, c.remark) || (f.Remark == "") != (c.remark == "") || bars[len(bars)-1].Short() != c.last {
			t.Errorf("got %+v, want %s, %q and %s", f, c.unit, c.remark, c.last)
		}
	}
	wantWords(t, build(t, exact).Document(), "Put cycles/op 95% interval ns/op", "mode=slow/threads=1 18.0 18.0–18.0 9.00")
	wantWords(t, build(t, shared).Document(), "include its load. (Put)")
}

func TestExactCyclesAreNeverDisturbed(t *testing.T) {
	for unit, want := range map[string]int{results.CyclesUnit: 0, results.SharedCyclesUnit: 4} {
		r := build(t, machine("A", unit, 1, 18, 2)+"# disturbed BenchmarkPut/mode=slow/threads=1: it waited\n")
		e := r.Experiments[0]
		text := r.Sides(e, 1).Markdown() + r.CaseTables(e.Cases).Markdown() + r.ChoicesTable(e).Markdown() + fmt.Sprint(r.Figures(e)[0].Stars())
		if strings.Count(text, "disturbed") != want {
			t.Errorf("want %d marks in\n%s", want, text)
		}
	}
}

// The slow store takes about as long on both machines, though its ratio to the fast one differs twofold.
func TestTwoMachinesAreReconciled(t *testing.T) {
	r := build(t, machine("Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz", results.CyclesUnit, 1, 18, 2),
		machine("AMD EPYC 9B45 128-Core Processor", results.CyclesUnit, 0.5, 20, 4))
	wantWords(t, r.Sides(r.Experiments[0], 1), "AMD EPYC 9B45 ÷ Intel Xeon Gold 6148, in cycles",
		"mode=slow 18.0 (18.0–18.0) = 9.00 ns 20.0 (20.0–20.0) = 5.00 ns 1.11× 0.556×", "= 0.125 ns 0.500× 0.250×")
	const want = "AMD EPYC 9B45 pays more than Intel Xeon Gold 6148 for “mode=slow”: 20.0 against 18.0 cycles/op, or 1.11× as much. " +
		"In time, which includes the speed of the clock, it pays 0.556× as much."
	if got := r.Dearer(r.Experiments[0]); got != want {
		t.Error(got)
	}
	r = build(t, machine("A", results.CyclesUnit, 1, 18, 2), machine("B", results.CyclesUnit, 1, 18.1, 2))
	if got := r.Dearer(r.Experiments[0]); !strings.HasPrefix(got, "These runs do not show") {
		t.Error(got)
	}
}

func TestMachinesHaveDifferentNames(t *testing.T) {
	for want, headers := range map[string][]string{
		"A":                   {"cpu: A"},
		"file0|B|C":           {"cpu: unknown", "cpu: B", "cpu: C"},
		"file0|file1":         {"cpu: A", "cpu: A"},
		"A 1|A 2":             {"cpu: A\ncpu-model: 1", "cpu: A\ncpu-model: 2"},
		"A, file0|A, file1|B": {"cpu: A", "cpu: A", "cpu: B"},
	} {
		var files, got []string
		for _, header := range headers {
			files = append(files, header+"\n"+steady("X", 1))
		}
		for _, run := range build(t, files...).Runs {
			got = append(got, run.Name)
		}
		if !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestSummaryAndChoices(t *testing.T) {
	lone := machine("A", results.CyclesUnit, 1, 18, 2)
	r := build(t, lone+steady("Put/mode=fast/threads=all", 40)+"# failed BenchmarkLost: it panicked\n")
	wantWords(t, r.Summary("", ""), "1. ladder Crowds are slow reproduced 80.0× (80.0–80.0): 40.0 against 0.500 ns published Java run: thrice as slow",
		"Cases measured: 3, of which 2 in cycles. Claims: 2 reproduced.", "Failed: it panicked (Lost)")
	wantWords(t, r.ChoicesTable(r.Experiments[0]), "Cost in ns/op threads=1 threads=all", "fast 0.500 40.0 Always. slow 9.00 - Never.")
	// Java's figure belongs to the first claim alone.
	wantWords(t, build(t, lone).Summary("", ""), "1. ladder Slow is slow reproduced 18.0× (18.0–18.0): 18.0 against 1.00 cycles, 9.00 against 0.500 ns Cases measured")
}

func TestOnlyATimeFromAFreeCoreIsSaidToFavourGo(t *testing.T) {
	const java = "jmh-mode: avgt\nBenchmarkMap.put/mode=fast 1 5 ns/op\n"
	wantWords(t, build(t, machine("A", results.CyclesUnit, 1, 2, 1), java).AgainstJava(), "5.00×", "favours Go")
	shared := build(t, machine("A", results.SharedCyclesUnit, 1, 2, 1), java).AgainstJava()
	if wantWords(t, shared, "5.00×"); strings.Contains(shared.Markdown(), "favours Go") {
		t.Error("a time from all slices is warned of:", shared.Markdown())
	}
}
