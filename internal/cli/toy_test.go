package cli

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
)

var turns float64

// reports makes a case whose time is fixed, so that scripts do not depend on the machine.
func reports(name string, ns float64) lab.Case {
	turn := sync.OnceValue(func() float64 { turns++; return turns })
	return lab.Case{Name: name, Run: func(b *testing.B) {
		b.ReportMetric(turn(), "turn")
		time.Sleep(2 * time.Millisecond)
		fmt.Println("a case may print")
		b.ReportMetric(ns, "ns/op")
		b.ReportMetric(float64(os.Getpid()%100000), "pid")
	}}
}

var toyExperiments = []lab.Experiment{{
	Name: "sound", Title: "Cases that work", Lesson: "# Why?\n\nBecause.\n\n## What to expect\n\nThis.\n\n## Exercise\n\nThat.\n",
	Code:   []lab.Excerpt{{File: "internal/cli/toy_test.go", Names: []string{"reports"}}},
	Facts:  []lab.Fact{{Key: "toy-kernel", Value: "wooden"}},
	Quoted: "-- internal/cli/toy_test.go --\nfunc reports(name string, ns float64) lab.Case {}\n",
	Cases: []lab.Case{
		reports("Toy/n=1", 10), reports("Toy/n=2", 30),
		{Name: "Toy/n=3", Skip: "needs a third hand"},
		{Name: "Toy/n=4", Full: true, Run: reports("", 40).Run},
	},
	Claims: []lab.Claim{
		{Statement: "Two is slower", Slow: []string{"Toy/n=2"}, Fast: []string{"Toy/n=1"}, Because: "It is more."},
		{Statement: "One is slower", Slow: []string{"Toy/n=1"}, Fast: []string{"Toy/n=2"}, Otherwise: "It is less."},
		{Statement: "Three is slower", Slow: []string{"Toy/n=3"}, Fast: []string{"Toy/n=1"}},
	},
	Plots: []lab.Plot{{Title: "Toys", Cases: "^Toy/", X: "n"}},
}, {
	Name: "broken", Title: "Cases that do not",
	Cases: []lab.Case{
		{Name: "Broken/by=panic", Run: func(*testing.B) { panic("out of order") }},
		{Name: "Broken/by=hang", Run: func(*testing.B) { time.Sleep(time.Hour) }},
		{Name: "Broken/by=exit", Run: func(*testing.B) { os.Exit(3) }},
		{Name: "Broken/by=fatal", Run: func(b *testing.B) { b.Fatal("no") }},
		reports("Broken/by=nothing", 5),
	},
}}
