package compare

import (
	"math"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

func compareTexts(t *testing.T, texts ...string) *Report {
	t.Helper()
	var files [2][]*results.Run
	for side, text := range texts {
		var err error
		if files[side], err = resultfile.Read(strings.NewReader(text), string(Sides[side])); err != nil {
			t.Fatal(err)
		}
	}
	r := new(Report)
	if err := Saved(r, files, func(string) bool { return true }); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSavedPairsGiveTheSameAnswerAgain(t *testing.T) {
	for _, layouts := range []int{1, 10} {
		m, p := newMachine(0.02), Pairs{Name: Name{Benchmark: "BenchmarkA"}, Layouts: layouts}
		var files [2]strings.Builder
		for range 77 {
			p.All = append(p.All, m.pair(1.1))
		}
		for side := range files {
			_ = WriteHeader(&files[side], []results.Fact{{Key: results.KeyCPU, Value: "Z"}}, "id", layouts)
			for _, pair := range p.All {
				_ = results.WriteSamples(&files[side], results.Sample{Case: "A", Procs: 1, Iters: 1, Metrics: pair[side]})
			}
		}
		r, want := compareTexts(t, files[0].String(), files[1].String()), p.Compare(1)[0]
		if got := r.Comparisons[0]; r.Warnings != nil || got.Verdict != Slower || math.Abs(got.Ratio.Interval.Low-want.Ratio.Interval.Low) > 1e-3 {
			t.Errorf("%d layouts: got %+v, want %+v; warnings %q", layouts, got.Ratio.Interval, want.Ratio.Interval, r.Warnings)
		}
		other := compareTexts(t, files[0].String(), strings.Replace(files[1].String(), "pairing: id", "pairing: other", 1))
		if !strings.Contains(strings.Join(other.Warnings, ""), "not interleaved") {
			t.Errorf("sides of different comparisons were paired: %q", other.Warnings)
		}
	}
}

func TestWarningsOfSavedFiles(t *testing.T) {
	const head, sample = "goos: linux\ncpu: Z\n", "BenchmarkA-2 1 5 ns/op\n"
	five := strings.Repeat(sample, 5)
	for want, after := range map[string]string{
		"different CPUs (Z; Y)":         "goos: linux\ncpu: Y\n" + five,
		"does not name its CPU":         five,
		"GOMAXPROCS was 2 before and 8": head + strings.ReplaceAll(five, "-2", "-8"),
		"An interval needs 5 samples":   head + sample,
	} {
		if r := compareTexts(t, head+five, after); len(r.Warnings) != 2 || len(r.Comparisons) != 1 || !strings.Contains(strings.Join(r.Warnings, ""), want) {
			t.Errorf("want a comparison and %q, got %+v", want, r)
		}
	}
}

func TestUnpairedIntervalsCoverTheTruth(t *testing.T) {
	m, missed := newMachine(0.05), 0
	for range 2000 {
		var before, after []float64
		for range 10 {
			before, after = append(before, m.pair(1)[0][results.TimeUnit]), append(after, m.pair(1.2)[1][results.TimeUnit])
		}
		if !holds(Comparison{}.withLogRatio(results.UnpairedShift(logs(before), logs(after), 0.05)), 1.2) {
			missed++
		}
	}
	if missed < 60 || missed > 130 {
		t.Errorf("%d intervals of 2000 missed, want about 100", missed)
	}
}
