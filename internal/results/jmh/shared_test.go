package jmh

import (
	"errors"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// sharedPath returns the path of other people's JMH output, which is kept beside the repository.
func sharedPath(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the reference files are not beside the repository: %v", err)
	}
	return path
}

func readPath(t *testing.T, path string) (*Import, error) {
	t.Helper()
	in, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	return read(in, filepath.Base(path))
}

func mustReadPath(t *testing.T, path string) *Import {
	t.Helper()
	im, err := readPath(t, path)
	if err != nil {
		t.Fatal(err)
	}
	return im
}

// A series names the samples that may be pooled.
type series struct{ name, mode, run string }

func times(im *Import) map[series][]float64 {
	all := map[series][]float64{}
	for _, r := range reread(im) {
		if v := r.Values[0]; v.OrigUnit == "ns/op" {
			s := series{string(r.Name), r.GetConfig(KeyMode), r.GetConfig(KeyRun)}
			all[s] = append(all[s], v.OrigValue)
		}
	}
	return all
}

// jmhMean averages times as JMH averaged the scores, which for throughput are their reciprocals.
func jmhMean(mode string, ns []float64) float64 {
	var sum, rates float64
	for _, v := range ns {
		sum, rates = sum+v, rates+1/v
	}
	if mode == "thrpt" {
		return float64(len(ns)) / rates
	}
	return sum / float64(len(ns))
}

func TestExpectedScores(t *testing.T) {
	table, err := os.ReadFile(sharedPath(t, "jmh/expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		file, name, mode := cells[0], cells[1], cells[3]
		if cells[2] != "-" {
			name += "/" + strings.ReplaceAll(cells[2], ",", "/")
		}
		score, _ := strconv.ParseFloat(cells[4], 64)
		want, _ := strconv.ParseFloat(cells[6], 64)
		found := false
		for s, ns := range times(mustReadPath(t, sharedPath(t, "jmh/"+file))) {
			tolerance := 1e-9
			if len(ns) > 1 && mode == "sample" {
				tolerance = 0.01 // JMH weights each iteration by how many calls it timed
			} else if len(ns) > 1 && strings.HasSuffix(file, ".txt") {
				tolerance += 0.001 / score // a log rounds the iterations and their mean
			}
			plain, _ := url.PathUnescape(s.name)
			found = found || plain == name && s.mode == mode && math.Abs(jmhMean(mode, ns)/want-1) <= tolerance
		}
		if !found {
			t.Errorf("%s: no run of %s (%s) takes %v ns/op", file, name, mode, want)
		}
	}
}

func TestSharedCounts(t *testing.T) {
	for file, want := range map[string]struct{ series, samples, warnings int }{
		"listings/daxpy-alignment.txt":                   {10, 100, 10},
		"listings/perfmark-link.txt":                     {2, 10, 2},
		"jmh/log-sbt-info-prefix.txt":                    {5, 20, 0},
		"jmh/log-latin1-plusminus.txt":                   {5, 50, 0},
		"jmh/log-decimal-comma-approx-two-modes.txt":     {4, 40, 8},
		"jmh/log-failures-interleaved-output.txt":        {2, 30, 2},
		"jmh/log-old-samples-score-error.txt":            {15, 150, 0},
		"jmh/table-question-mark-decimal-comma.txt":      {8, 8, 0},
		"jmh/table-three-headers-params-with-spaces.txt": {24, 24, 0},
		"jmh/table-gc-approx.txt":                        {4, 4, 6},
		"jmh/table-na-param-stack-nan.txt":               {24, 24, 24},
		"jmh/table-then-log-perfasm-secondary.txt":       {6, 15, 1},
		"jmh/table-group-aux.txt":                        {2, 2, 0},
		"jmh/table-all-modes-no-cnt.txt":                 {6, 6, 30},
		"jmh/csv-empty-params-two-modes.csv":             {12, 12, 0},
		"jmh/json-sample-histogram.json":                 {2, 30, 0},
		"jmh/json-perfasm-nan.json":                      {1, 10, 1},
	} {
		im := mustReadPath(t, sharedPath(t, file))
		all, samples := times(im), 0
		for _, ns := range all {
			samples += len(ns)
		}
		if len(all) != want.series || samples != want.samples || len(im.Warnings) != want.warnings {
			t.Errorf("%s: %d series, %d samples and warnings %q; want %+v", file, len(all), samples, im.Warnings, want)
		}
	}
}

func TestListingsWithoutScores(t *testing.T) {
	for _, name := range []string{"store-ops.txt", "spsc-offer.txt", "refmap-constructor.txt"} {
		if _, err := readPath(t, sharedPath(t, "listings/"+name)); !errors.Is(err, errNoScores) {
			t.Errorf("%s: got %v, want errNoScores", name, err)
		}
	}
}
