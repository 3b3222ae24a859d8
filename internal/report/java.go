package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/jmh"
)

// A JavaMatch holds the cases of a Go run that are ports of a Java run's.
type JavaMatch struct {
	GoRun   string `json:"go_run"`
	JavaRun string `json:"java_run"`
	Pairs   []Pair `json:"pairs"`
	// Means has a pair for each port that was matched with several values of the Java parameters.
	Means []Pair `json:"geometric_means,omitempty"`
	// Caveat says why the speeds may favour one side.
	Caveat string `json:"caveat,omitempty"`
	// Unlike says why cases that match by name have no pairs.
	Unlike string `json:"unlike,omitempty"`
}

const freeCoreCaveat = "Go's cases in cycles were timed only while the core was free, and Java's at any time. On a shared " +
	"machine that favours Go. To time both alike, measure Go with FENCEBENCH_CYCLES=0."

// A Pair is a Go case and its Java original.
type Pair struct {
	Go        string  `json:"go"`
	Java      string  `json:"java"`
	GoNanos   float64 `json:"go_ns_per_op"`
	JavaNanos float64 `json:"java_ns_per_op"`
	// Speed is Java's time over Go's: above 1, Go is faster.
	Speed results.Estimate `json:"speed"`
}

// matches collects the samples behind a pair.
type matches struct {
	goName, javaName   string
	goTimes, javaTimes [][]float64
}

func (m matches) pair() Pair {
	return Pair{
		Go: m.goName, Java: m.javaName, GoNanos: results.MeanMedian(m.goTimes), JavaNanos: results.MeanMedian(m.javaTimes),
		Speed: results.Ratio(m.javaTimes, m.goTimes, false),
	}
}

func matchJava(runs []*results.Run) []JavaMatch {
	var out []JavaMatch
	for _, goRun := range goRuns(runs) {
		ports := new(jmh.Ports)
		for _, s := range goRun.Series {
			ports.Add(s.Name, "")
		}
		for _, javaRun := range runs {
			if !javaRun.Java() {
				continue
			}
			if c := matchRuns(goRun, javaRun, ports); c.Pairs != nil || c.Unlike != "" {
				out = append(out, c)
			}
		}
	}
	return out
}

func matchRuns(goRun, javaRun *results.Run, ports *jmh.Ports) JavaMatch {
	c := JavaMatch{GoRun: goRun.Label, JavaRun: javaRun.Label}
	var order [][2]string
	groups := map[[2]string]matches{}
	for _, java := range javaRun.Series {
		names := ports.Of(java.Name)
		if goRun.Case(java.Name) != nil { // imported with --match, so it bears its port's name
			names = []string{java.Name}
		}
		for _, port := range names {
			goTimes, javaTimes := goRun.Times(port), javaRun.Times(java.Name)
			if goTimes == nil || javaTimes == nil { // one of them has only other metrics
				continue
			}
			if c.Unlike = unlike(javaRun); c.Unlike != "" {
				return c
			}
			if goRun.Values(port, results.CyclesUnit) != nil {
				c.Caveat = freeCoreCaveat
			}
			c.Pairs = append(c.Pairs, matches{port, java.Name, [][]float64{goTimes}, [][]float64{javaTimes}}.pair())
			key := [2]string{withoutKeysOf(port, java.Name), lab.Family(java.Name)}
			g, known := groups[key]
			if !known && java.Name != port {
				order = append(order, key)
			}
			groups[key] = matches{key[0], key[1], append(g.goTimes, goTimes), append(g.javaTimes, javaTimes)}
		}
	}
	for _, key := range order {
		if g := groups[key]; len(g.goTimes) > 1 {
			c.Means = append(c.Means, g.pair())
		}
	}
	return c
}

// unlike says why one of the run's operations may not be one of Go's, or "".
func unlike(java *results.Run) string {
	if batch := java.Fact(jmh.KeyBatch); batch != "" {
		return "one of Java's operations is a batch of " + batch + " calls. Run JMH with a batch size of 1"
	}
	if threads := java.Fact(jmh.KeyThreads); threads != "" && threads != "1" {
		return "Java ran " + threads + " threads, and a Go result does not say how many it ran or whose operations it counts. Run JMH with one thread"
	}
	return ""
}

func withoutKeysOf(name, other string) string {
	for _, part := range strings.Split(other, "/")[1:] {
		key, _, _ := strings.Cut(part, "=")
		name, _, _ = lab.Cut(name, key)
	}
	return name
}

// mixed reports whether there are both Go and Java runs.
func (r *Report) mixed() bool {
	return slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Java != r.Runs[0].Java })
}

// AgainstJava lays out Go against Java, if there are runs of both.
func (r *Report) AgainstJava() document.Document {
	var d document.Document
	if !r.mixed() {
		return d
	}
	d.Heading(2, "Go and Java")
	if r.GoAndJava == nil {
		d.Paragraphf("No Go case matches a Java benchmark. Name a port after the Java method, with each Java " +
			"parameter as a part: Parser.parse with size 10 is BenchmarkParse/size=10.")
	}
	for _, c := range r.GoAndJava {
		if c.Unlike != "" {
			d.Paragraphf("There is no ratio of %s to %s, because %s.", c.GoRun, c.JavaRun, c.Unlike)
			continue
		}
		d.Paragraphf("Go is %s, and Java is %s. Speed is Java's time over Go's: above 1, Go is faster.", c.GoRun, c.JavaRun)
		t := document.NewTable("Go case", "Go ns/op", "Java ns/op", "Speed (95%)")
		rivals := map[string]int{}
		for _, p := range slices.Concat(c.Pairs, c.Means) {
			rivals[p.Go]++
		}
		add := func(p Pair, suffix string) {
			if rivals[p.Go] > 1 {
				suffix += fmt.Sprintf(" against %s", p.Java)
			}
			t.Add(p.Go+suffix, number(p.GoNanos), number(p.JavaNanos), bracketed(times(p.Speed.Value), p.Speed))
		}
		for _, p := range c.Pairs {
			add(p, "")
		}
		for _, p := range c.Means {
			add(p, ", geometric mean")
		}
		d.Table(t)
		if c.Caveat != "" {
			d.List("Warning: " + c.Caveat)
		}
	}
	d.List(prefixed("Warning: ", r.Warnings)...)
	return d
}

func prefixed(prefix string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix + line
	}
	return out
}
