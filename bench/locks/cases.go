package locks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/lab"
)

// everyCPU is the number of threads that a name spells "all", so that it is the same on every machine.
const everyCPU = 0

func name(family, by string, threads int) string {
	label := strconv.Itoa(threads)
	if threads == everyCPU {
		label = "all"
	}
	return family + "/by=" + by + "/threads=" + label
}

func counting(by string, threads int) string { return name("Counter", by, threads) }

// cases measures one thread, two and every CPU by default, and no number of threads under two names.
func cases(cpus int) []lab.Case {
	numbered := []int{1, 2, 4, 8, 16, 32}
	alone := countingCase("release", countByRelease, 1)
	alone.Skip = needs.NativeRelease()
	list := []lab.Case{alone}
	for _, way := range []struct {
		by    string
		count func(*counter, int)
	}{
		{"add", countByAdd}, {"cas", countByCAS}, {"mutex", countByMutex},
		{"rwmutex", countByRWMutex}, {"channel", countByChannel}, {"shards", countByAdd},
	} {
		for _, threads := range append(numbered, everyCPU) {
			c := countingCase(way.by, way.count, threads)
			switch {
			case threads == everyCPU && cpus > 1 && slices.Contains(numbered, cpus):
				c.Full, c.Skip = true, fmt.Sprintf("on %d CPUs this is the case with threads=%[1]d", cpus)
			case threads > 2:
				c.Full = threads != cpus
			}
			list = append(list, c)
		}
	}
	for _, threads := range []int{1, 2} {
		list = append(list, readingCase("load", readByLoad, threads), readingCase("rwmutex", readByRWMutex, threads))
	}
	return list
}

// onThreads returns a case whose workload is opened for so many threads.
func onThreads(name string, threads int, open func(threads int) lab.Workload) lab.Case {
	c := lab.Case{
		Name: name,
		Open: func() lab.Workload { return open(cmp.Or(threads, needs.UsableCPUs())) },
	}
	if threads != 1 {
		c.Timing, c.Skip = lab.Turns, needs.CPUs(max(threads, 2))
	}
	return c
}

func countingCase(by string, count func(*counter, int), threads int) lab.Case {
	return onThreads(counting(by, threads), threads, func(threads int) lab.Workload {
		counters := []*counter{newCounter()}
		for by == "shards" && len(counters) < threads {
			counters = append(counters, newCounter())
		}
		var want uint64
		return team.Workload(threads, func(thread, n int) { count(counters[thread%len(counters)], n) }, func(ops int) {
			want += uint64(ops) * uint64(threads)
			var got uint64
			for _, c := range counters {
				got += c.total()
			}
			check(got, want)
		})
	})
}

func readingCase(by string, read func(*counter, int) uint64, threads int) lab.Case {
	c := onThreads(name("CounterRead", by, threads), threads, func(threads int) lab.Workload {
		c := newCounter()
		countByAdd(c, 1)
		countByRWMutex(c, 1)
		return team.Workload(threads, func(_, n int) { check(read(c, n), uint64(n)) }, func(int) {})
	})
	c.Full, c.Timing = true, lab.Turns // a lone reader too, so that it meets the same neighbours as two
	return c
}

func check(got, want uint64) {
	if got != want {
		panic(fmt.Sprintf("locks: counted %d, want %d", got, want))
	}
}
