// Trials plants changes of known size in three benchmarks, and counts how often `fencebench compare`
// and benchstat judge them rightly. It prints the table of docs/compare.md. Run it from the module's root.
//
// Each trial is added to a log in -dir as it ends, so a later run goes on where an earlier one stopped.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/fencebench/fencebench/internal/measure/child"
)

var (
	dir       = flag.String("dir", "build/trials", "keep the programs and the log in this `directory`")
	count     = flag.Int("trials", 20, "trials for each cell of the table")
	stopAfter = flag.Duration("for", 24*time.Hour, "start no trial after this long")
	only      = flag.String("only", "", "take only the loops that match this `regexp`")
	alone     = flag.String("alone", "SetUp|Pause|Ten", "leave benchstat out for the loops that match this `regexp`")
	benchtime = flag.Duration("benchtime", time.Second, "the length of each of benchstat's 10 samples a side")
)

// A plant is a change, and the limit in percent above which a tool should raise the alarm.
type plant struct {
	title      string
	percent    int
	limit      float64
	benchmarks []string
}

var (
	plain  = []string{"Throughput", "Latency", "Allocating"}
	plants = []plant{
		{"None: false alarms at 1%", 0, 1, plain},
		{"5% slower: caught at 3%", 5, 3, plain},
		{"1% slower, with cycles: called slower", 1, 0, []string{"ThroughputCycles", "LatencyCycles"}},
		{"2× slower: caught at 30%", 100, 30, []string{"SetUp", "Pause", "PauseCycles"}},
		{"None: not passed at 5%", 0, 5, []string{harmless}},
	}
)

// harmless is the benchmark for which being undecided is an alarm too.
const harmless = "Ten"

// A cell is one change in one benchmark.
type cell struct {
	Percent   int
	Benchmark string
}

// A trial is one line of the log. It holds both tools, so that they always share their conditions.
type trial struct {
	cell
	Tools map[string]outcome
}

type outcome struct {
	Alarm          bool
	Ratio, Seconds float64
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("trials: ", err)
	}
}

func run() error {
	if err := build(); err != nil {
		return err
	}
	path := filepath.Join(*dir, "log.jsonl")
	done, err := readLog(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	// Round by round, so that every cell meets the same moods of the machine.
	start := child.Awake()
	for round := range *count {
		for _, p := range plants {
			for _, benchmark := range p.benchmarks {
				c := cell{p.percent, benchmark}
				if !matches(*only, benchmark) || len(done[c]) > round || child.Awake()-start >= *stopAfter {
					continue
				}
				t, err := try(p, c)
				if err == nil {
					err = json.NewEncoder(io.MultiWriter(file, os.Stderr)).Encode(t)
				}
				if err != nil {
					return err
				}
				done[c] = append(done[c], t)
			}
		}
	}
	fmt.Print(table(done))
	return nil
}

func readLog(path string) (map[cell][]trial, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	done := map[cell][]trial{}
	for line := range bytes.Lines(data) {
		var t trial
		if err := json.Unmarshal(line, &t); err != nil {
			return nil, fmt.Errorf("%s is damaged (%w); remove its last line, or choose another -dir", path, err)
		}
		done[t.cell] = append(done[t.cell], t)
	}
	return done, nil
}

func matches(pattern, name string) bool { return regexp.MustCompile(pattern).MatchString(name) }

func try(p plant, c cell) (trial, error) {
	t := trial{c, map[string]outcome{}}
	for _, i := range rand.Perm(len(tools)) {
		if i > 0 && matches(*alone, c.Benchmark) {
			continue
		}
		start := child.Awake()
		alarm, ratio, err := tools[i].judge(p, c.Benchmark)
		if err != nil {
			return t, err
		}
		t.Tools[tools[i].name] = outcome{alarm, ratio, (child.Awake() - start).Seconds()}
	}
	return t, nil
}
