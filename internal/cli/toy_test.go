package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
)

var turns float64

// reports makes a case whose time is fixed, so that scripts do not depend on the machine.
func reports(name string, ns float64) lab.Case {
	turn := sync.OnceValue(func() float64 { turns++; return turns })
	return lab.Case{Name: name, Timing: lab.Turns, Open: func() lab.Workload {
		fmt.Println("a case may print")
		metrics := map[string]float64{"turn": turn(), "ns/op": ns, "pid": float64(os.Getpid() % 100000)}
		return lab.Workload{
			Step:    func(int) { time.Sleep(time.Millisecond) },
			Metrics: func(int, float64) map[string]float64 { return metrics },
		}
	}}
}

// breaks makes a case that shares a batch with the others that are measured in cycles.
func breaks(how string, w lab.Workload) lab.Case {
	return lab.Case{Name: "Broken/by=" + how, Open: func() lab.Workload { return w }}
}

var toyExperiments = []lab.Experiment{{
	Name: "sound", Title: "Cases that work", Lesson: "# Why?\n\nBecause.\n\n## What to expect\n\nThis.\n\n## Exercise\n\nThat.\n",
	Code:   []lab.Excerpt{{File: "internal/cli/toy_test.go", Names: []string{"reports"}}},
	Facts:  []lab.Fact{{Key: "toy-kernel", Value: "wooden"}},
	Quoted: "-- internal/cli/toy_test.go --\nfunc reports(name string, ns float64) lab.Case {}\n",
	Cases: []lab.Case{
		reports("Toy/n=1", 10), reports("Toy/n=2", 30),
		{Name: "Toy/n=3", Skip: "needs a third hand"},
		{Name: "Toy/n=4", Full: true, Timing: lab.Turns, Open: reports("", 40).Open},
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
		breaks("panic", lab.Workload{Step: func(int) { panic("out of order") }}),
		breaks("hang", lab.Workload{Step: func(int) { time.Sleep(time.Hour) }}),
		breaks("exit", lab.Workload{Step: func(int) { os.Exit(3) }}),
		breaks("check", lab.Workload{Step: func(int) {}, Close: func() { panic("a wrong sum") }}),
		reports("Broken/by=nothing", 5),
	},
}}
