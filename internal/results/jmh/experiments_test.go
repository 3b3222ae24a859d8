package jmh

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab"
)

func TestPublishedFiguresAgreeWithListings(t *testing.T) {
	listings := map[string]string{"daxpy": "daxpy-alignment.txt", "marks": "perfmark-link.txt"}
	for _, e := range bench.Experiments() {
		if listings[e.Name] == "" {
			if len(e.Java.Scores) > 0 {
				t.Errorf("%s has Java scores, though its listing has none", e.Name)
			}
			continue
		}
		imported := times(mustReadPath(t, sharedPath(t, "listings/"+listings[e.Name])))
		if len(e.Java.Scores) != len(imported) {
			t.Errorf("%s has %d scores and its listing %d", e.Name, len(e.Java.Scores), len(imported))
		}
		for _, score := range e.Java.Scores {
			run := "1"
			if strings.Contains(score.Row, "Graal") {
				run = "2"
			}
			var means []float64
			for s, ns := range imported {
				if s.run == run && matches(s.name, score.Cases[0]) {
					means = append(means, jmhMean(s.mode, ns))
				}
			}
			if len(means) != 1 || math.Abs(means[0]/score.Nanos()-1) > 0.001/score.Value {
				t.Errorf("%s, %s: %v ns/op, but the listing has %v", e.Name, score.Row, score.Nanos(), means)
			}
		}
	}
}

var (
	javaMethod = regexp.MustCompile(`(?s)@Benchmark\s.*?public \S.*? (\w+)\((\w*)`)
	javaParam  = regexp.MustCompile(`@Param\(\{"(.*)"\}\)\s+\w+ (\w+);`)
)

func TestEveryJavaBenchmarkHasAGoCase(t *testing.T) {
	var cases []lab.Case
	for _, e := range bench.Experiments() {
		cases = append(cases, e.Cases...)
	}
	checked := 0
	for _, dir := range []string{"fencebench", "io/perfmark/java9"} {
		paths, _ := filepath.Glob("../../../bench/java/src/main/java/" + dir + "/*Benchmark.java")
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range javaNames(strings.TrimSuffix(filepath.Base(path), ".java"), string(source)) {
				checked++
				// The sweep of delays is too long for a default run.
				if !slices.ContainsFunc(cases, func(c lab.Case) bool {
					return matches(name, c.Name) && (!c.Full || strings.HasSuffix(name, ".queueDelay"))
				}) {
					t.Errorf("%s matches no default Go case", name)
				}
			}
		}
	}
	if checked < 33 {
		t.Errorf("found %d Java benchmarks, want at least 33", checked)
	}
}

// javaNames returns the names that a benchmark class imports as.
// The parameters of a method that takes a state are those of the state's class.
func javaNames(class, source string) (all []string) {
	for _, m := range javaMethod.FindAllStringSubmatch(source, -1) {
		names, scope := []string{class + "." + m[1]}, source
		if _, state, ok := strings.Cut(source, "class "+m[2]+" "); ok {
			scope, _, _ = strings.Cut(state, "\n  }")
		}
		for _, p := range javaParam.FindAllStringSubmatch(scope, -1) {
			var longer []string
			for value := range strings.SplitSeq(p[1], `", "`) {
				for _, name := range names {
					longer = append(longer, name+"/"+p[2]+"="+value)
				}
			}
			names = longer
		}
		all = append(all, names...)
	}
	return all
}
