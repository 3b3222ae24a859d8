package jmh

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/fencebench/fencebench/internal/results"
)

// The file configuration keys of imported results. Results that differ in any of them must not be pooled.
const (
	KeySource  = "source"
	KeyJVM     = "jvm"
	KeyMode    = results.KeyJMHMode
	KeyThreads = "jmh-threads"
	KeyBatch   = "jmh-batch"
	KeyRun     = "jmh-run"
)

// An Import holds what was read from files.
type Import struct {
	Benchmarks []Benchmark
	Warnings   []string // what was left out or needs care
}

// Timed reports whether any benchmark has a usable primary score.
func (im *Import) Timed() bool {
	return slices.ContainsFunc(im.Benchmarks, func(b Benchmark) bool { return b.Metrics[0].Unit == results.TimeUnit })
}

// A Benchmark holds the samples of one name under one configuration.
type Benchmark struct {
	Name    string
	Config  *Config
	Metrics []Metric // ns/op comes first, unless the primary score was unusable
}

// A Metric has one value for each iteration, which is NaN where the iteration has none.
type Metric struct {
	Unit   string
	Values []float64
}

// A Config says how benchmarks were run. JVM and Threads are zero where the file does not tell.
type Config struct {
	Source, JVM, Mode string
	Threads, Run      int
	Batch             int // calls in one operation, or 0 if that is 1 or unknown
}

// Lines returns each key with its value, which is empty if it is unknown.
func (c Config) Lines() [6][2]string {
	count := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	return [...][2]string{{KeySource, c.Source}, {KeyJVM, c.JVM}, {KeyMode, c.Mode}, {KeyThreads, count(c.Threads)}, {KeyBatch, count(c.Batch)}, {KeyRun, strconv.Itoa(c.Run)}}
}

// Write writes the results in Go's benchmark format, one line for each iteration.
func (im *Import) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps its first error for Flush
	var config Config
	for _, b := range im.Benchmarks {
		if *b.Config != config {
			writeConfig(out, config, *b.Config)
			config = *b.Config
		}
		for i, more := 0, true; more; i++ {
			line := append(append(append(out.AvailableBuffer(), "Benchmark"...), b.Name...), " 1"...)
			bare := len(line)
			more = false
			for _, m := range b.Metrics {
				if more = more || i+1 < len(m.Values); i < len(m.Values) && !math.IsNaN(m.Values[i]) {
					line = strconv.AppendFloat(append(line, ' '), m.Values[i], 'g', -1, 64)
					line = append(append(line, ' '), m.Unit...)
				}
			}
			if len(line) > bare {
				_, _ = out.Write(append(line, '\n'))
			}
		}
	}
	return out.Flush()
}

// writeConfig writes the keys that change. A new source states all of its keys, so that it reads like a file of its own.
func writeConfig(out io.Writer, old, next Config) {
	var before [6][2]string
	if old != (Config{}) {
		before = old.Lines()
		fmt.Fprintln(out)
	}
	for i, line := range next.Lines() {
		if key, value := line[0], line[1]; value == "" && before[i][1] != "" {
			fmt.Fprintf(out, "%s:\n", key)
		} else if value != "" && (value != before[i][1] || old.Source != next.Source) {
			fmt.Fprintf(out, "%s: %s\n", key, value)
		}
	}
	fmt.Fprintln(out)
}
