package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

func read(t *testing.T, name, text string) []*results.Run {
	t.Helper()
	runs, err := resultfile.Read(strings.NewReader(text), name)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func samples(name string, times ...float64) string {
	var out strings.Builder
	for _, ns := range times {
		fmt.Fprintf(&out, "Benchmark%s 1 %v ns/op\n", name, ns)
	}
	return out.String()
}

func steady(name string, ns float64) string { return samples(name, ns, ns, ns, ns, ns, ns) }

func TestVerdicts(t *testing.T) {
	slower := lab.Claim{Slow: []string{"A"}, Fast: []string{"B"}}
	within := lab.Claim{Slow: []string{"A"}, Fast: []string{"B"}, Bound: lab.AtMost, Threshold: 1.2}
	flat := lab.Claim{Slow: []string{"A", "B"}, Bound: lab.Flat, Threshold: 1.15}
	each := lab.Claim{Slow: []string{"A", "C"}, Fast: []string{"B"}, Bound: lab.AllAtLeast}
	for _, c := range []struct {
		claim  lab.Claim
		file   string
		want   Verdict
		reason string
	}{
		{slower, steady("A", 111), Reproduced, ""},
		{slower, steady("A", 109), NotReproduced, ""},
		{slower, samples("A", 90, 100, 110, 120, 130, 140), Inconclusive, ""},
		{within, steady("A", 119), Reproduced, ""},
		{within, steady("A", 121), NotReproduced, ""},
		{flat, steady("A", 90), Reproduced, ""},
		{flat, steady("A", 80), NotReproduced, ""},
		{each, steady("A", 900) + steady("C", 100), NotReproduced, ""},
		{slower, samples("A", 200, 200, 200, 200, 200), NoVerdict, "5 of the 6"},
		{slower, "# skipped BenchmarkA: no AVX\n", Skipped, "no AVX"},
		{slower, samples("A", 200) + "# failed BenchmarkA: panic\n", Skipped, "A failed"},
		{slower, "order: interleaved\n" + steady("A", 200) + samples("B", 100) + "# failed BenchmarkA: panic\n", Reproduced, ""},
		{slower, "", Skipped, "lacks A"},
		{slower, steady("A", 100) + "# disturbed BenchmarkB: waited\n", Inconclusive, "idle machine"},
	} {
		if got := judge(c.claim, read(t, "f", c.file+steady("B", 100))[0]); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("bound %d on\n%sgives %q (%s), want %q", c.claim.Bound, c.file, got.Verdict, got.Reason, c.want)
		}
	}
}

// Copies of one case differ by noise alone, with drift from round to round and the odd outlier.
func TestCopiesOfOneCaseShowNoEffect(t *testing.T) {
	const trials = 100
	if testing.Short() {
		t.Skip("makes hundreds of bootstraps")
	}
	names := strings.Fields("A B C D E F G H I J")
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		noise   float64
		allowed int // false verdicts; an interval may miss on one side 2.5% of the time
	}{{0.02, 0}, {0.1, 0}, {0.4, 3}} {
		effects, slopes := 0, 0
		for range trials {
			file := "order: interleaved\n"
			for range 10 {
				drift := math.Exp(0.2 * rng.NormFloat64())
				for _, name := range names {
					file += samples(name, 100*drift*math.Exp(c.noise*rng.NormFloat64())*float64(1+rng.IntN(20)/19))
				}
			}
			run := read(t, "f", file)[0]
			if judge(lab.Claim{Slow: names[:1], Fast: names[1:2]}, run).Verdict == Reproduced {
				effects++
			}
			if judge(lab.Claim{Slow: names, Bound: lab.Flat, Threshold: 1.15}, run).Verdict == NotReproduced {
				slopes++
			}
		}
		if effects > c.allowed || slopes > c.allowed {
			t.Errorf("noise %v: %d effects and %d slopes in %d trials", c.noise, effects, slopes, trials)
		}
	}
}

var toy = []lab.Experiment{{
	Name: "toy", Cases: []lab.Case{{Name: "Sum/impl=a/size=1"}, {Name: "Sum/impl=a/size=2"}},
	Parts: []lab.Part{{Label: "the second", Case: "Sum/impl=a/size=2", Minus: "Sum/impl=a/size=1"}},
	Plots: []lab.Plot{{Cases: "^Sum/", X: "size", BytesPerX: 16}},
	Java: lab.Listing{Source: "someone", Columns: []string{"a"}, Scores: []lab.Score{
		{Row: "one", Value: 5, Unit: "ops/us", Cases: []string{"Sum/impl=a/size=1"}},
		{Row: "two", Value: 10, Unit: "ops/us", Cases: []string{"Sum/impl=a/size=2"}},
	}},
}}

var toyFile = "cpu: X\ncaches: 32768 0 0\n" + steady("Sum/impl=a/size=1", 10) + steady("Sum/impl=a/size=2", 30)

func wantText(t *testing.T, r *Report, phrases ...string) {
	t.Helper()
	text := r.Document().Text(false)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("no %q in\n%s", phrase, text)
		}
	}
}

func TestShapesPartsAndFigures(t *testing.T) {
	r := Build(toy, read(t, "f", toyFile+steady("Mine", 7)))
	wantText(t, r, "one 5.000 ± 0.000 200 2.00× 10.0 1.00×", "two 10.000 ± 0.000 100 1.00× 30.0 3.00×",
		"the second 20.0 (20.0–20.0)", "Other benchmarks", "Mine 7.00", "not interleaved")
	f := r.Figures(r.Experiments[0])[0].Panels[0]
	if len(f.Lines) != 1 || f.Lines[0].Y[1].Value != 30 || len(f.Marks) != 1 || f.Marks[0] != (Mark{"L1", 2048}) {
		t.Errorf("figure %+v", f)
	}
}

func TestGoBesideJava(t *testing.T) {
	log := ""
	for size, ns := range []int{20, 240} {
		log += fmt.Sprintf("# Benchmark mode: Average time, time/op\n# Benchmark: a.Loops.sum\n# Parameters: (size = %d)\n# Fork: 1 of 1\n", size+1)
		for i := range 5 {
			log += fmt.Sprintf("Iteration %d: %d.000 ns/op\n", i+1, ns)
		}
	}
	r := Build(toy, append(read(t, "go.txt", toyFile), read(t, "jmh.log", log)...))
	wantText(t, r, "Sum/impl=a/size=1 10.0 20.0 2.00× (2.00–2.00)", "Sum/impl=a, geometric mean 17.3 69.3 4.00×", "CPU is unknown for jmh.log")
}

func TestSeveralFiles(t *testing.T) {
	other := strings.Replace(toyFile, "cpu: X", "cpu: X\ncpu-model: 2", 1)
	r := Build(toy, append(read(t, "f", "cpu-model: 1\n"+toyFile), read(t, "f", other)...))
	wantText(t, r, "different CPUs (1; 2)", "ns/op (95%) X 1 X 2")
	if same := Build(toy, append(read(t, "a", toyFile), read(t, "b", toyFile)...)); same.Warnings != nil {
		t.Errorf("one CPU gives %v", same.Warnings)
	}
}

func TestNoRatioToJavaUnlessBothCountOneOperation(t *testing.T) {
	for header, want := range map[string]string{
		"# Threads: 4 threads, will synchronize iterations\n":      "Java ran 4 threads",
		"# Measurement: 1 iterations, 1 s each, 10 calls per op\n": "a batch of 10 calls",
	} {
		log := header + "# Benchmark mode: Average time, time/op\n# Benchmark: a.Loops.sum\n# Parameters: (size = 1)\n# Fork: 1 of 1\nIteration 1: 20.000 ns/op\n"
		r := Build(toy, append(read(t, "go.txt", toyFile), read(t, "jmh.log", log)...))
		if text := r.AgainstJava().Markdown(); !strings.Contains(text, want) || strings.Contains(text, "×") || r.GoAndJava[0].Pairs != nil {
			t.Errorf("want %q and no ratio in\n%s", want, text)
		}
	}
}
